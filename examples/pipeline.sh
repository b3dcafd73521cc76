#!/bin/sh
# Fires the gun for 60 generations, changes the rule for 30 more, and describes what is left.
# Each stage hands on the grid, the rule and the generation along with the cells.
set -eu
lifebatch run "$(dirname "$0")/gun.rle" -n 60 |
    lifebatch run - -n 30 --rule HighLife --to rle |
    lifebatch info --json -
