"""Qt models over what the core has already filtered and sorted."""
