"""The stored facts of an evening, as plain values. The store and the game both speak in these."""
