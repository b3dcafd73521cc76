"""Facts about a pattern. Each function makes its own engine, and returns a frozen value."""
