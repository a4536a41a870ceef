"""A library at one moment, and the changes that lead to the next."""
