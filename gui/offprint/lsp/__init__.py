"""The language server: positions and protocol. All that it knows of manuscripts and papers comes from the session."""
