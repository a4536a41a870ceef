"""What the user made: corrections and lists."""
