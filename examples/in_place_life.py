"""Life on a wrapped board, with a bug. Usage: in_place_life.py BOARD GENERATIONS

``step`` writes each cell's fate into the board that it is still reading.
"""

import sys
from pathlib import Path


def step(board):
    height = len(board)
    width = len(board[0])
    for y in range(height):
        for x in range(width):
            block = [
                board[(y + dy) % height][(x + dx) % width] for dy in (-1, 0, 1) for dx in (-1, 0, 1)
            ]
            neighbours = block.count(True) - int(board[y][x])
            board[y][x] = neighbours == 3 or (neighbours == 2 and board[y][x])
    return board


def show(board, generation):
    rim = "+" + "--" * len(board[0]) + "-+"
    print(f"*** Life, turn {generation} ***", rim, sep="\n")
    for row in board:
        print("|", *("#" if is_live else " " for is_live in row), "|")
    print(rim)


if __name__ == "__main__":
    board = [[mark == "O" for mark in row] for row in Path(sys.argv[1]).read_text().split()]
    for generation in range(int(sys.argv[2]) + 1):
        show(board, generation)
        board = step(board)
