"""Engines for the unbounded plane, where empty space should cost nothing.

Two are in C. ``sparse`` keeps small patches where there are cells, and lets settled ones sleep.
``hashlife`` remembers the future of each square that it has met, which wins on regular patterns and
loses on chaos. ``switching`` moves the cells between the two, as ``engine_costs`` advises.

Under Generations and Larger than Life, or without the C, ``growing_grid`` runs a bounded engine in
a frame that is redrawn before the cells reach its edge. If most of the frame would be empty, it
runs a ``mosaic`` of the ``blocks`` that are not.

Where there is no HashLife, ``repeats`` leaps ahead for whatever repeats.
"""
