"""A set of live cells, which never changes, and the three ways of storing one.

A ``Grid`` holds a ``Store``, and no caller need know which. A ``BitStore`` has a bit for each cell
of a box, and suits a crowd. A ``RunStore`` lists runs of live cells, and suits a few that lie far
apart. A ``TreeStore`` is a ``quadtree`` that shares equal squares, and suits what is too large to
list. ``set_operations`` picks the store in which to combine two, and ``turns`` rotates one.

With more than two states, further stores each hold one bit of every cell's state: see ``states``.
"""
