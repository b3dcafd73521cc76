"""Seeds, each run by one recipe, here or on a pool of workers."""
