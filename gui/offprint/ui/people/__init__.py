"""The pages of people and venues."""
