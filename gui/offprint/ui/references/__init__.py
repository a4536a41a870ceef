"""Find each reference of a pasted or dropped list."""
