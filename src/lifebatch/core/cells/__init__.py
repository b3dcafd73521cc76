"""A grid of cells, and the stores that can hold one."""
