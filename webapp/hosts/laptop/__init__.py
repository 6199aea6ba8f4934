"""A computer that serves several phones. Threads, subprocesses and addresses belong here."""
