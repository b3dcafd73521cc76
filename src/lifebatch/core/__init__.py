"""Values with no input or output: boxes, grids of cells, rules, patterns and their places."""
