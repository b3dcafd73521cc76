"""One seed, from its input to its staged files.

    seed -> placed pattern -> chosen grid -> timeline -> framing -> export loop -> staged files

``one_seed.run_seed`` takes those steps, each of which has a module here. A step takes values and
gives a value. One that needs later generations runs an engine of its own, so none depends on where
another stopped, and all that an exporter needs is settled before it is made.

A ``Recipe`` says what is to be done, and is the same for every seed of a command. ``rows`` turns
whatever came of a seed, a failure included, into a row for a report.
"""
