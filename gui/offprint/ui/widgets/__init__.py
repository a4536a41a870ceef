"""The theme, icons, and widgets that know no feature."""
