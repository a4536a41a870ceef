"""The benchmark: `./run bench --help`."""
