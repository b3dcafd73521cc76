"""What is run: a pattern, its grid, and how the one is put on the other."""
