"""Publications and people as frozen values, and the rules for their names, keys, order and merging."""
