"""Cells that come again."""
