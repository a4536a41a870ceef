"""What the benchmark makes up to work on."""
