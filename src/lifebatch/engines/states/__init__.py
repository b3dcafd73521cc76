"""Engines for more states or a wider range."""
