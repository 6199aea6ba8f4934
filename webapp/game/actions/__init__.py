"""Every change that a player can make. Each is a function under `webapp.game.action.action`."""
