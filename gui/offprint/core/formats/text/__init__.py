"""From the bytes of a file to text that is safe to parse."""
