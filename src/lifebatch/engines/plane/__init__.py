"""Engines for the unbounded plane."""
