"""Check a bibliography or a list of references, and fix a copy."""
