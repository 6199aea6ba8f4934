"""What an evening comes to, and the actions that change it. No Flask, and no translated text."""
