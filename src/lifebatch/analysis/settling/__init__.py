"""Patterns that settle."""
