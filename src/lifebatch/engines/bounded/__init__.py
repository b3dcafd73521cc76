"""Engines for a grid with edges."""
