"""The logic that steps many cells at once, for the two-state engines.

A cell is a bit, so one bitwise operation serves a whole word or vector of cells. ``circuit``
compiles a rule into such operations. The loops that run them are written once, in the *_body.h
files, and each kernel_*.c builds them for one vector set. Start with kernel.h, for the bit layout.
"""
