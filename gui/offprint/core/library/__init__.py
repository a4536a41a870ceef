"""The library folder: its sources, how it changes, and what the user made."""
