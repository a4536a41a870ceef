"""Read what a manuscript cites and loads, in each syntax."""
