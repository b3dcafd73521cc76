"""JSON, in each shape that people give it."""
