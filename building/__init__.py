"""Builds the C: for an install, and for the wheels of other systems."""
