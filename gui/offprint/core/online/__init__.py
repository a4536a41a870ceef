"""dblp's services and SPARQL endpoints. Nothing else in Offprint uses the network."""
