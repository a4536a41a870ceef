"""Change the sources or the corrections, and carry the user's work along."""
