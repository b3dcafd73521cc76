"""Sets of live cells. ``Grid`` answers the questions; each other module is a way to store one."""

from lifebatch.grids.base import Grid, Runs

__all__ = ["Grid", "Runs"]
