#!/bin/sh
# Guards a folder of patterns. Add --update to accept new results, or --report junit.xml for CI.
here=$(dirname "$0")
exec lifebatch run "$here/patterns" -n 60 --expect "$here/golden/{stem}.rle" "$@"
