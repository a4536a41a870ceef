"""Copy, drag and export citations."""
