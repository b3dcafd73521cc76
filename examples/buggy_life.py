"""Life on a wrapped board, with a bug. Usage: buggy_life.py BOARD GENERATIONS

Python's negative indices wrap the top and left edges for nothing, so it is easy to forget the
other two. This line finds the first generation that is wrong:

    python buggy_life.py board.txt 20 | lifebatch run board.txt -n 20 --expect-each -
"""

import sys
from pathlib import Path


def lives(board, x, y):
    block = [
        board[row][column]
        for row in (y - 1, y, y + 1)
        for column in (x - 1, x, x + 1)
        if row < len(board) and column < len(board[0])  # the bug: these should wrap
    ]
    return block.count("O") == 3 or (block.count("O") == 4 and board[y][x] == "O")


board = Path(sys.argv[1]).read_text().split()
for generation in range(int(sys.argv[2]) + 1):
    print(f"Generation {generation}:", *board, sep="\n")
    board = [
        "".join(".O"[lives(board, x, y)] for x in range(len(row))) for y, row in enumerate(board)
    ]
