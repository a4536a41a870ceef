"""What the features of one window share."""
