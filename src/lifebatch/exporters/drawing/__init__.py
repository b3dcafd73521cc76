"""What the pictures share: cells to pixels."""
