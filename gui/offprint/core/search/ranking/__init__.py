"""How well rows fit the typed words."""
