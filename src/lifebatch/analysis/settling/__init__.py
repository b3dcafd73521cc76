"""Patterns that settle: when they do, and what they leave.

An *island* is cells that keep apart from all others for a while. ``search`` runs a pattern until
each island is an orbit and no two paths meet, or until ``giving_up`` says to stop. Those orbits are
its ``ash``. ``lifespan`` works back to when that began, and ``objects`` splits and names the ash
for a census. ``until_settled`` is the way in. For rules with no census there is ``whole_repeat``.
"""
