"""dblp's XML."""
