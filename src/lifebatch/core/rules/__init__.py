"""What a cell does next, from any spelling of a rule."""
