"""Holds what a program printed to the generations that it should have printed.

The output is read in each style that it may have, and then in sections, each time against a run of
its own. If any reading finds every board right, the program passes. Otherwise the one that got
furthest says what is wrong, and only then is the file read once more, to look for the cause.
"""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from itertools import chain, count, islice, starmap
from typing import IO, NamedTuple

from lifebatch.checking import common_bugs
from lifebatch.checking.case import LEAST_CELLS, Case, can_afford
from lifebatch.checking.differences import difference
from lifebatch.checking.printed import Printed, StalledError, arrays, known_size, sections
from lifebatch.checking.printed.layouts import Board, Misfit
from lifebatch.core import PLANE, Schedule, Topology
from lifebatch.engines import Resources
from lifebatch.engines.run import Run
from lifebatch.errors import LifebatchError, LimitError, Warn, naming, printable
from lifebatch.formats.source import ReadOptions
from lifebatch.limits import MAX_FILE_BYTES
from lifebatch.patterns import Form, Hint, Pattern
from lifebatch.sizing import Chosen

MOST_REMEMBERED = 1 << 20  # cells times boards, of a run that is kept for the next file
FIRST_PATIENCE = 1.0  # seconds of waiting on a pipe, before what has come is judged
MOST_PATIENCE = 8.0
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


class Outcome(NamedTuple):
    right_boards: int
    mismatch: str | None = None
    is_wrong_size: bool = False  # The first wrong board is not the size of the grid.
    line: int = 0  # of the first wrong board, if there is one


class Attempt(NamedTuple):
    """One way to read the file, and what came of it."""

    reading: Reading
    outcome: Outcome
    warnings: Sequence[str] = ()
    error: LifebatchError | None = None  # if the file cannot be read in this way


class PrintedCheck:
    """One file of --expect-each."""

    def __init__(self, name: str, stream: IO[bytes], options: ReadOptions, warn: Warn) -> None:
        self._printed = Printed(name, stream)
        self._options = options.without_tone()
        self._warn = warn

    def stated_torus(self) -> Topology | None:
        """The grid that our own text or JSON states at its start."""
        found = not self._printed.npy and _OWN_TORUS.match(self._printed.opening())
        if not found:
            return None
        width, height = (int(side) for side in found.groups() if side)
        return Topology("wrap", width, height)

    def opens_with(self, chosen: Chosen, generation: int) -> bool:
        """Whether its first board is that generation."""
        only_that = Schedule(generation, generation)
        comparison = _Comparison(self._printed, self._options, chosen, only_that, Resources())
        return comparison.best_attempt().outcome.right_boards > 0

    def mismatch(self, chosen: Chosen, schedule: Schedule, resources: Resources) -> str | None:
        """A slow program is judged now and then on what it has printed, in case it is wrong."""
        compare = partial(
            _Comparison,
            options=self._options,
            chosen=chosen,
            schedule=schedule,
            resources=resources,
        )
        if self._printed.npy:
            whole = compare(self._printed)
            return self._reported(whole, whole.best_attempt())
        patience = FIRST_PATIENCE
        while True:
            self._printed.patience = patience
            with suppress(StalledError):
                whole = compare(self._printed)
                return self._reported(whole, whole.best_attempt())
            so_far = self._printed.so_far()
            start = compare(Printed(self._printed.name, io.BytesIO(so_far)))
            if wrong := start.hopeless_attempt(so_far.count(b"\n")):
                return self._reported(start, wrong)
            patience = min(2 * patience, MOST_PATIENCE)

    def _reported(self, comparison: "_Comparison", best: Attempt) -> str | None:
        if best.error:
            raise best.error
        mismatch = best.outcome.mismatch
        diagnosis = mismatch and comparison.diagnosis(best.reading)
        for warning in best.warnings:
            self._warn(warning)
        return f"{mismatch}\n{diagnosis}" if diagnosis else mismatch


class _Comparison:
    """A program's output, and the run that it is held to."""

    def __init__(
        self,
        printed: Printed,
        options: ReadOptions,
        chosen: Chosen,
        schedule: Schedule,
        resources: Resources,
    ) -> None:
        self._printed = printed
        self._options = options
        self._chosen = chosen
        self._schedule = schedule
        self._resources = resources
        self._wanted = None if printed.npy else self._what_to_look_for()
        if self._wanted:
            printed.keep_more(known_size.SAMPLED_BOARDS * self._wanted.most_bytes)

    def best_attempt(self) -> Attempt:
        """The first reading that passes, or else the one that gets furthest."""
        attempts = self._attempts()
        last = attempts[-1]
        # The last reading is the strictest, and has the best message, so it wins a tie.
        return max([last, *attempts], key=_how_far) if last.outcome.mismatch else last

    def hopeless_attempt(self, lines: int) -> Attempt | None:
        """An attempt by which the ``lines`` so far are wrong, whatever may be printed next."""
        attempts = self._attempts()
        if not attempts[-1].outcome.mismatch:
            return None
        furthest = max(map(_how_far, attempts))
        leaders = (each for each in attempts if _how_far(each) == furthest)
        return next((each for each in leaders if self._is_hopeless(each, lines)), None)

    def _attempts(self) -> list[Attempt]:
        """Each way to read the file is tried in turn, until one passes."""
        if data := self._printed.npy:
            reading = partial(self._arrays, data)
            return [Attempt(reading, self._outcome(reading(), reads_on=True))]
        attempts = []
        for attempt in chain(self._in_each_style(), self._in_sections()):
            attempts.append(attempt)
            if not attempt.outcome.mismatch or self._printed.is_spent:
                break
        return attempts

    def _is_hopeless(self, attempt: Attempt, lines: int) -> bool:
        outcome = attempt.outcome
        if not outcome.line:
            return False
        if self._wanted and lines > outcome.line + self._wanted.sampled_lines:
            return True
        with suppress(LifebatchError):
            wrong, *later = islice(
                attempt.reading(), outcome.right_boards, outcome.right_boards + 3
            )
            if not outcome.right_boards:  # What seems a wrong first board may be a banner.
                return len(later) == 2
            return isinstance(wrong, Board) or bool(later)
        return False

    def _in_each_style(self) -> Iterator[Attempt]:
        if not self._wanted:
            return
        with naming(self._printed.name):
            for style in known_size.find_styles(self._printed, self._wanted):
                reading = partial(style.boards, self._printed, self._wanted.most_bytes)
                yield Attempt(reading, self._outcome(reading(), reads_on=False))

    def _in_sections(self) -> Iterator[Attempt]:
        warnings: list[str] = []
        reading = partial(self._sections, warnings.append)
        try:
            yield Attempt(reading, self._outcome(reading(), reads_on=True), tuple(warnings))
        except LifebatchError as error:
            # A fault in our own format matters more than a first board that is wrong in some style.
            right_boards = 0 if self._printed.opens_like(sections.OUR_OWN) else -1
            yield Attempt(reading, Outcome(right_boards, str(error)), error=self._reworded(error))

    def _expected(self, resources: Resources) -> Iterator[Expected]:
        start = self._chosen.start
        cells = max(start.box.area, LEAST_CELLS) * self._schedule.count
        if start.topology != PLANE and cells <= MOST_REMEMBERED:
            return iter(_remembered(_ShortRun(start, tuple(self._schedule))))
        run = Run(start, resources, stays_clear=self._chosen.stays_clear)
        return map(Expected, run.snapshots(self._schedule))

    def _what_to_look_for(self) -> known_size.Wanted | None:
        """None where the run gives no size of board, or its cells need more than two marks."""
        start = self._chosen.start
        if (
            start.topology == PLANE
            or start.rule.states > 2
            or start.box.area > known_size.MOST_CELLS
        ):
            return None
        if start.rule.family.carried_text and self._printed.opens_like(sections.OUR_OWN):
            return None  # Each generation has the table with it, which is no board.
        first = islice(self._expected(Resources()), known_size.SAMPLED_BOARDS)
        boards = [expected.cells for expected in first]
        return known_size.Wanted(start.box.width, start.box.height, boards, self._options.live_mark)

    def _sections(self, warn: Warn) -> Iterator[Shown]:
        most_bytes = self._wanted.most_bytes if self._wanted else MAX_FILE_BYTES
        found = sections.generations_in(self._printed, most_bytes, warn, self._options)
        return starmap(Section, found)

    def _arrays(self, data: bytes) -> Iterator[Shown]:
        return starmap(Section, arrays.generations_in(self._printed.name, data, self._options))

    def _reworded(self, error: LifebatchError) -> LifebatchError:
        """The error is from reading the file as a seed, which it may not be meant as."""
        wanted = self._wanted
        if not wanted or self._printed.opens_like(sections.A_FORMAT):
            return error
        is_empty = self._printed.opens_like(rb"\s*+\Z")
        if is_empty and isinstance(error, LimitError):  # It has only blank lines so far.
            return error
        what = "the file is empty" if is_empty else "no board was found"
        return LifebatchError(
            f"{self._printed.name}: {what}; a {wanted.width}x{wanted.height} board is "
            f"{wanted.height} lines of {wanted.width} cells"
        )

    def _outcome(self, boards: Iterator[Shown], *, reads_on: bool) -> Outcome:
        """With ``reads_on``, a fault later in the file is an error even after a mismatch."""
        name = printable(self._printed.name)
        right_boards = 0
        for expected in self._expected(self._resources):
            correct = expected.pattern
            shown = next(boards, None)
            if shown is None:
                ending = f"{name} ends before generation {correct.generation}; check -n"
                return Outcome(right_boards, ending)
            if how := _difference(expected, shown, name):
                if reads_on and not self._printed.is_spent:
                    for _ in islice(boards, self._schedule.count - right_boards):
                        pass
                place = f"generation {correct.generation} differs from {name}:{shown.line}"
                is_wrong_size = _is_wrong_size(correct, shown)
                return Outcome(right_boards, f"{place}: {how}", is_wrong_size, shown.line)
            right_boards += 1
        extra = next(boards, None)
        if extra is None:
            return Outcome(right_boards)
        going_on = f"{name} goes on after generation {correct.generation}"
        if isinstance(extra, Misfit):
            going_on += f", with {extra.what} at line {extra.line}"
        else:
            going_on += "; check -n"
        return Outcome(right_boards, going_on, line=extra.line)

    def diagnosis(self, reading: Reading) -> str | None:
        """Nothing is said of a file that is too long to be tried whole."""
        if self._printed.is_spent:
            return None
        seed = self._chosen.start
        schedule = self._schedule
        generations: list[int] = []
        boards: list[Pattern] = []
        going_on = chain(schedule, count(schedule.last + schedule.every, schedule.every))
        with suppress(LifebatchError):
            for shown, generation in zip(reading(), going_on, strict=False):
                if isinstance(shown, Misfit) or not can_afford(seed, generation):
                    return None
                generations.append(generation)
                boards.append(_pattern_of(shown))
            return common_bugs.diagnosis(Case(seed, generations, boards))
        return None


def _how_far(attempt: Attempt) -> tuple[int, bool]:
    return attempt.outcome.right_boards, not attempt.outcome.is_wrong_size


def _pattern_of(shown: Board | Section) -> Pattern:
    if isinstance(shown, Section):
        return shown.pattern
    return Pattern(grid=shown.grid, hint=Hint(Form.BOARD, shown.box))


def _is_wrong_size(correct: Pattern, shown: Shown) -> bool:
    if isinstance(shown, Misfit):
        return True
    stated = _pattern_of(shown).stated_topology
    return bool(stated and stated.box != correct.box)


def _difference(expected: Expected, shown: Shown, name: str) -> str | None:
    correct = expected.pattern
    grid = correct.box
    if isinstance(shown, Misfit):
        return f"it has {shown.what}, where a board is {grid.width}x{grid.height}"
    if isinstance(shown, Board):
        is_right_size = shown.width == grid.width and shown.height == grid.height
        if is_right_size and shown.cells == expected.cells:
            return None
    return difference(correct, _pattern_of(shown), in_place=True, theirs=f"in {name}")
