"""Keeps phones in step through Nostr relays. The page signs, encrypts and connects: see `shell/relays.js`."""
