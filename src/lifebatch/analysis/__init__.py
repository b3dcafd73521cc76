"""Questions about a pattern or a run."""
