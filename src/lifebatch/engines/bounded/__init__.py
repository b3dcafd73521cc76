"""Engines for two states on a grid with edges, which hold a bit for each cell.

``dense`` is the one in C. It cuts the grid into tiles that fit the cache (tile.h), steps each many
generations at a time on several threads (threads.h), and skips the quiet ones. ``numpy_grid`` steps
the whole grid a generation at a time. ``twisted_edges`` tells both what lies past a twisted or
shifted edge, and ``vector_choice`` times the processor's vector sets during a long run.
"""
