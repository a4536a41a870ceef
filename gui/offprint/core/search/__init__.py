"""Answer searches: the query language, the engine, result rows and facets."""
