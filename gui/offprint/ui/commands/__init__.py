"""What the menus, keys and buttons do."""
