"""Holds a run to what was expected of it."""
