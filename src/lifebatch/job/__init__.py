"""One seed, from its file to its outputs."""
