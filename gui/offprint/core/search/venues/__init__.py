"""Areas, and the page of a venue or an edition."""
