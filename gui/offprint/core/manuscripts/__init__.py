"""Read what a manuscript cites, and supply the entries that its bibliography lacks. Nothing in it is run."""
