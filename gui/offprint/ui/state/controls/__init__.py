"""Controls that remember the choice made in them."""
