"""A placed pattern, ticking."""
