"""Holds what a program printed to the generations that it should have printed.

The output is read in up to two ways, each against a run of its own. If either finds every board
right, the program passes. Otherwise the reading that got further says what is wrong, and only then
is the file read once more, to look for the cause.
"""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, suppress
from functools import cached_property, lru_cache, partial
from itertools import chain, count, islice, starmap
from typing import IO, NamedTuple

import numpy as np

from lifebatch import formats
from lifebatch.checking.printed import Printed, finding, sections
from lifebatch.checking.printed.layouts import Board, Misfit
from lifebatch.core.box import Box
from lifebatch.core.cells.bit_store import BitStore
from lifebatch.core.cells.grid import Grid
from lifebatch.core.topology import Topology
from lifebatch.engines import Resources
from lifebatch.engines.run import Run
from lifebatch.errors import CAUSE, LifebatchError, Warn, naming, printable
from lifebatch.files import decoding
from lifebatch.formats.source import ReadOptions
from lifebatch.limits import MAX_FILE_BYTES
from lifebatch.patterns.pattern import Form, Hint, Pattern
from lifebatch.run.recipe import Schedule
from lifebatch.run.seed import Seed
from lifebatch.run.timeline import Timeline

MOST_REMEMBERED = 1 << 20  # cells times boards, of a run that is kept for the next file
LEAST_CELLS = 1 << 10  # what a board counts as towards that, however small it is
_SIDE = rb"([1-9]\d{0,9})"
_OWN_TORUS = re.compile(
    rb"\s*+! generation \d++, rule \S*:T%s,%s\s" % (_SIDE, _SIDE)
    + rb'|\s*+\{[^\n\[]*"width": ?%s, ?"height": ?%s, ?"edges": ?"wrap"' % (_SIDE, _SIDE)
)


class Section(NamedTuple):
    """A part of the output that was read as a seed would be."""

    line: int
    pattern: Pattern


Shown = Board | Misfit | Section
Reading = Callable[[], Iterator[Shown]]  # It starts from the top of the file each time.


class Expected:
    """A generation that the program should have printed."""

    def __init__(self, pattern: Pattern) -> None:
        self.pattern = pattern

    @cached_property
    def cells(self) -> bytes:
        """As a ``Board`` has them."""
        return self.pattern.grid.packed(self.pattern.box).tobytes()


class _ShortRun(NamedTuple):
    start: Pattern
    generations: tuple[int, ...]

    def __hash__(self) -> int:
        return hash(self.generations)  # A pattern has no hash, but can be compared.


@lru_cache(maxsize=1)
def _remembered(run: _ShortRun) -> list[Expected]:
    """Every file in a folder of outputs is held to the same run."""
    return list(map(Expected, Run(run.start, Resources()).snapshots(run.generations)))


class Verdict(NamedTuple):
    right_boards: int
    mismatch: str | None = None
    is_wrong_size: bool = False  # The first wrong board is not the size of the grid.


class Attempt(NamedTuple):
    """One way to read the file, and what came of it."""

    reading: Reading
    verdict: Verdict


class TraceCheck:
    """One file. Making it opens the file, so that a missing one is known before any run."""

    def __init__(self, seed: Seed, path: str, warn: Warn, purpose: ReadOptions) -> None:
        self._name = "stdin" if path == "-" else path
        self._warn = warn
        self._purpose = purpose
        self._cleanup = ExitStack()
        with naming(self._name):
            self._printed = Printed(self._name, self._cleanup.enter_context(_opened(seed, path)))

    def close(self) -> None:
        self._cleanup.close()

    def stated_torus(self) -> Topology | None:
        """The grid that our own text or JSON states at its start."""
        found = _OWN_TORUS.match(self._opening())
        if not found:
            return None
        width, height = (int(side) for side in found.groups() if side)
        return Topology("wrap", width, height)

    def opens_with(self, timeline: Timeline, resources: Resources) -> bool:
        """Whether its first board is the timeline's."""
        first = timeline.schedule.first
        self._hold_to(timeline._replace(schedule=Schedule(first, first)), resources.quiet)
        try:
            return self._best_attempt().verdict.right_boards > 0
        except LifebatchError:
            return False

    def _hold_to(self, timeline: Timeline, resources: Resources) -> None:
        self._timeline = timeline
        self._resources = resources
        self._wanted = self._what_to_look_for()
        if self._wanted:
            self._printed.keep_more(finding.SAMPLED_BOARDS * self._wanted.most_bytes)

    def mismatch(self, timeline: Timeline, resources: Resources) -> str | None:
        self._hold_to(timeline, resources)
        if timeline.start.rule.family.carried_text and self._opens_like(sections.OUR_OWN):
            self._wanted = None  # Each generation has the table with it, which is no board.
        reading, verdict = self._best_attempt()
        if not verdict.mismatch:
            return None
        cause = self._cause(reading)
        return f"{verdict.mismatch}\n{CAUSE}{cause}" if cause else verdict.mismatch

    def _expected(self, resources: Resources) -> Iterator[Expected]:
        start = self._timeline.start
        schedule = self._timeline.schedule
        board = self._timeline.board
        cells = max(board.width * board.height, LEAST_CELLS) if board else None
        is_short = cells and cells * schedule.count <= MOST_REMEMBERED
        if is_short:
            return iter(_remembered(_ShortRun(start, tuple(schedule))))
        return map(Expected, self._timeline.run(resources).snapshots(schedule))

    def _what_to_look_for(self) -> finding.Wanted | None:
        """None where the run gives no size of board, or its cells need more than two marks."""
        grid = self._timeline.board
        has_two_states = self._timeline.start.rule.states == 2
        if not (grid and has_two_states) or grid.width * grid.height > finding.MOST_CELLS:
            return None
        first = islice(self._expected(Resources()), finding.SAMPLED_BOARDS)
        boards = [expected.cells for expected in first]
        return finding.Wanted(grid.width, grid.height, boards, self._purpose.live_mark)

    def _best_attempt(self) -> Attempt:
        found = self._by_finding()
        if found and (self._printed.is_spent or not found.verdict.mismatch):
            return found
        warnings: list[str] = []
        try:
            verdict = self._verdict(self._sections(warnings.append), reads_on=True)
        except LifebatchError:
            if found and (found.verdict.right_boards or not self._opens_like(sections.OUR_OWN)):
                return found
            if not self._wanted or self._opens_like(sections.A_FORMAT):
                raise
            raise self._no_board(self._wanted) from None
        if found and _is_better(found.verdict, verdict):
            return found
        for warning in warnings:
            self._warn(warning)
        return Attempt(lambda: self._sections(lambda _: None), verdict)

    def _by_finding(self) -> Attempt | None:
        wanted = self._wanted
        if not wanted:
            return None
        with naming(self._name):
            best: Attempt | None = None
            for style in finding.find_styles(self._printed, wanted):
                reading = partial(style.boards, self._printed, wanted)
                verdict = self._verdict(reading(), reads_on=False)
                if not verdict.mismatch or self._printed.is_spent:
                    return Attempt(reading, verdict)
                if not best or verdict.right_boards > best.verdict.right_boards:
                    best = Attempt(reading, verdict)
            return best

    def _sections(self, warn: Warn) -> Iterator[Shown]:
        most_bytes = self._wanted.most_bytes if self._wanted else MAX_FILE_BYTES
        found = sections.generations_in(self._printed, most_bytes, warn, self._purpose)
        return starmap(Section, found)

    def _opens_like(self, pattern: bytes) -> bool:
        return not self._printed.is_spent and bool(re.match(pattern, self._opening()))

    def _opening(self) -> bytes:
        with naming(self._name):
            return next(self._printed.blocks(MAX_FILE_BYTES), b"")

    def _no_board(self, wanted: finding.Wanted) -> LifebatchError:
        """This replaces the error from reading the file as a seed, which it was not meant to be."""
        what = "the file is empty" if self._opens_like(rb"\s*+\Z") else "no board was found"
        size = f"{wanted.width}x{wanted.height}"
        return LifebatchError(
            f"{self._name}: {what}; a {size} board is {wanted.height} lines of {wanted.width} cells"
        )

    def _verdict(self, boards: Iterator[Shown], *, reads_on: bool) -> Verdict:
        """With ``reads_on``, a fault later in the file is an error even after a mismatch."""
        name = printable(self._name)
        right_boards = 0
        for expected in self._expected(self._resources):
            actual = expected.pattern
            shown = next(boards, None)
            if shown is None:
                ending = f"{name} ends before generation {actual.generation}; check -n"
                return Verdict(right_boards, ending)
            if how := _difference(expected, shown):
                if reads_on:
                    for _ in islice(boards, self._timeline.schedule.count - right_boards):
                        pass
                place = f"generation {actual.generation} differs from {name}:{shown.line}"
                return Verdict(right_boards, f"{place}: {how}", _is_wrong_size(actual, shown))
            right_boards += 1
        extra = next(boards, None)
        if extra is None:
            return Verdict(right_boards)
        going_on = f"{name} goes on after generation {actual.generation}"
        if isinstance(extra, Misfit):
            return Verdict(right_boards, f"{going_on}, with {extra.what} at line {extra.line}")
        return Verdict(right_boards, f"{going_on}; check -n")

    def _cause(self, reading: Reading) -> str | None:
        """Nothing is said of a file that is too long to be tried whole."""
        from lifebatch.checking import common_bugs

        if self._printed.is_spent:
            return None
        seed = self._timeline.start
        schedule = self._timeline.schedule
        generations: list[int] = []
        boards: list[Pattern] = []
        going_on = chain(schedule, count(schedule.last + schedule.every, schedule.every))
        with suppress(LifebatchError):
            for shown, generation in zip(reading(), going_on, strict=False):
                if isinstance(shown, Misfit) or not common_bugs.can_afford(seed, generation):
                    return None
                generations.append(generation)
                boards.append(_pattern_of(shown))
            return common_bugs.likely_cause(common_bugs.Case(seed, generations, boards))
        return None


def _opened(seed: Seed, path: str) -> AbstractContextManager[IO[bytes]]:
    if seed.carries(path) or formats.is_name(path):
        return io.BytesIO(seed.fetch(path))
    return decoding.opened(path)


def _is_better(found: Verdict, in_sections: Verdict) -> bool:
    if not in_sections.mismatch:
        return False
    if found.right_boards != in_sections.right_boards:
        return found.right_boards > in_sections.right_boards
    return in_sections.is_wrong_size and not found.is_wrong_size


def _pattern_of(shown: Board | Section) -> Pattern:
    if isinstance(shown, Section):
        return shown.pattern
    box = Box(0, 0, shown.width, shown.height)
    words = np.frombuffer(shown.cells, np.uint64).reshape(shown.height, -1)
    return Pattern(grid=Grid(BitStore(words, box)), hint=Hint(Form.BOARD, box))


def _is_wrong_size(actual: Pattern, shown: Shown) -> bool:
    if isinstance(shown, Misfit):
        return True
    stated = _pattern_of(shown).stated_topology
    return bool(stated and stated.box != actual.box)


def _difference(expected: Expected, shown: Shown) -> str | None:
    actual = expected.pattern
    grid = actual.box
    if isinstance(shown, Misfit):
        return f"it has {shown.what}, where a board is {grid.width}x{grid.height}"
    if isinstance(shown, Board):
        is_right_size = shown.width == grid.width and shown.height == grid.height
        if is_right_size and shown.cells == expected.cells:
            return None
    from lifebatch.checking.differences import difference

    return difference(actual, _pattern_of(shown), in_place=True)
