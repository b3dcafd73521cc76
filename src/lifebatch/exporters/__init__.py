"""What writes generations: a module for each exporter, and the loop that feeds them."""
