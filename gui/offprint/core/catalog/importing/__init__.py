"""Read sources into stores, and build the index from them."""
