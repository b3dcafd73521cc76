"""Exit statuses. A signal gives 128 plus its number."""

DONE = 0
MISMATCH = 1
ERROR = 2
CLOSED_PIPE = 141
