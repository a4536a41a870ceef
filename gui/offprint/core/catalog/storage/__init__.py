"""The two file formats of a library: mapped arrays, and compressed records."""
