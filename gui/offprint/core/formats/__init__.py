"""Each format's reader, beside its writer."""
