"""A book is a set of changes, and all else is derived from them. No Flask, no SQL and no translated text."""
