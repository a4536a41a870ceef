"""What the user made: corrections, lists and notes."""
