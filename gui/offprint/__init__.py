"""Offprint: a desktop browser for dblp publication records."""

__version__ = "1.0.0"
