"""Cells drawn with marks."""
