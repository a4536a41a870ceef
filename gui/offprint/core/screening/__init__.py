"""Keeping track of a literature: what is new, and a backup of all that the user made."""
