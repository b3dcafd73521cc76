"""Patterns that grow for ever."""
