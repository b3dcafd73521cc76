"""The values that everything else is made of. Nothing here opens a file or runs a generation.

x grows to the right and y downwards. A ``box`` is a rectangle of cells, and a ``topology`` is the
size and the edges of a grid. ``cells`` says which cells live, and ``rules`` what a cell does next.
For a picture, a ``camera`` says which cells are seen, and ``painting`` gives their colours, or
``shading`` where a pixel covers several. ``png`` encodes it. A notebook shows a ``thumbnail``.
"""

from lifebatch.core.box import NOWHERE, Box
from lifebatch.core.camera import Camera
from lifebatch.core.schedule import Schedule
from lifebatch.core.topology import PLANE, Topology

__all__ = ["NOWHERE", "PLANE", "Box", "Camera", "Schedule", "Topology"]
