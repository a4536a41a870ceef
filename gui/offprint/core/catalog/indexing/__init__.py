"""Write an index."""
