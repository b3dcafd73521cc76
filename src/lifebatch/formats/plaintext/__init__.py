"""Text: cells drawn with marks, or given as numbers.

We write one form of text (``writing``), but people bring many, and none of them says which it is.
So a file is first parted into comments and rows (``lines``). Any other lines round a board are
taken off (``surroundings``), and ``reading`` reads the rest as the first form that applies.
"""
