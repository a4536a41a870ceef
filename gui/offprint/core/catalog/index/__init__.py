"""Read an index: its segments, words, people and venues."""
