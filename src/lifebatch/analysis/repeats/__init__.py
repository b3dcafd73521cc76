"""Cells that come again, which is what every other proof in ``analysis`` is made of.

``recurrence`` finds when cells return, in place or moved, and ``bitboards`` makes that quick for
tiny patterns. Cells that return are an *orbit* (``orbits``). An orbit keeps to a box that moves
steadily, its *path*, so ``paths`` can say whether two will ever meet without running them.
"""
