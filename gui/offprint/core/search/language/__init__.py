"""What is typed in the search box: its syntax, its meaning, and its completion."""
