"""Formatted references in CSL styles."""
