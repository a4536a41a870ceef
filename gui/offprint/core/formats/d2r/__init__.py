"""The vocabulary and pages of L3S's D2R server."""
