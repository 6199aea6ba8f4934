"""The records of an evening and the actions that change them. No Flask, and no translated text."""
