"""Where outputs go, and how they arrive whole."""
