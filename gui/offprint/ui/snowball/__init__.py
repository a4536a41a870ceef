"""A paper's references, the papers that cite it, and its abstract, fetched on request."""
