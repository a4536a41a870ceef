"""Processes, the worker pool, atomic files and progress."""
