"""Add, download and remove sources."""
