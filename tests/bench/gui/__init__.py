"""The parts of the benchmark that time a window."""
