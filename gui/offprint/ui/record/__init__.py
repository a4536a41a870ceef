"""The selected record, and correcting it."""
