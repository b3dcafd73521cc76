"""What a pattern does on the plane: settle, oscillate, travel or die."""

import zlib
from dataclasses import dataclass

from lifebatch.grids.grid import Grid
from lifebatch.running.run import Run


@dataclass(frozen=True)
class Behaviour:
    kind: str
    period: int | None = None
    displacement: tuple[int, int] | None = None
    since: int | None = None


def classify(run: Run, generations: int) -> Behaviour:
    """Looks for the first shape that comes again, anywhere, within so many generations."""
    start = run.snapshot()
    seen: dict[tuple[int, ...], list[int]] = {}
    for elapsed in range(generations + 1):
        run.advance(min(elapsed, 1))
        grid = run.snapshot().grid
        if not grid.population:
            return Behaviour("dies", since=run.generation)
        suspects = seen.setdefault(_shape_key(grid), [])
        for earlier in suspects:
            replay = Run(start, run.resources)
            replay.advance(earlier)
            before = replay.snapshot().grid
            move = grid.bounds.x - before.bounds.x, grid.bounds.y - before.bounds.y
            if before.moved(*move) == grid:
                period = elapsed - earlier
                kind = "spaceship" if any(move) else "oscillator" if period > 1 else "still life"
                return Behaviour(kind, period, move, replay.generation)
        suspects.append(elapsed)
    return Behaviour("unknown")


def _shape_key(grid: Grid) -> tuple[int, ...]:
    """Equal for equal shapes, wherever they lie."""
    box, columns, rows, lengths = grid.bounds, 0, 0, 0
    for runs in grid.runs():
        columns = zlib.crc32((runs.x - box.x).tobytes(), columns)
        rows = zlib.crc32((runs.y - box.y).tobytes(), rows)
        lengths = zlib.crc32(runs.length.tobytes(), lengths)
    return columns, rows, lengths
