"""What the library knows of a person or a venue."""
