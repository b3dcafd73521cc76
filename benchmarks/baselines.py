"""What one would write in a few minutes with NumPy. As a script: SEED.npy FRAMES OUT.gif."""

import sys

import numpy as np


def tick(grid):
    rows = grid + np.roll(grid, 1, 0) + np.roll(grid, -1, 0)
    block = rows + np.roll(rows, 1, 1) + np.roll(rows, -1, 1)
    return ((block == 3) | ((block == 4) & (grid == 1))).view(np.uint8)


def evolve(grid, generations):
    for _ in range(generations):
        grid = tick(grid)
    return grid


def first_repeat(grid):
    seen = {}
    while (key := grid.tobytes()) not in seen:
        seen[key] = len(seen)
        grid = tick(grid)
    return seen[key], len(seen) - seen[key]


def animate(grid, count, path):
    import imageio.v3 as imageio

    frames = []
    for _ in range(count):
        frames.append((grid * 255).repeat(2, 0).repeat(2, 1))
        grid = tick(grid)
    imageio.imwrite(path, frames, duration=100, loop=0)


if __name__ == "__main__":
    animate(np.load(sys.argv[1]), int(sys.argv[2]), sys.argv[3])
