"""The logic that steps many cells at once."""
