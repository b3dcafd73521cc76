"""Is this Life? The first board is the seed, and each later one must follow from the one before."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lifebatch.checking import common_bugs
from lifebatch.checking.any_boards import AnyBoards
from lifebatch.checking.case import Case, can_afford
from lifebatch.checking.differences import difference
from lifebatch.checking.printed import Printed
from lifebatch.checking.printed.layouts import Board, Misfit
from lifebatch.checking.printed.stepping import EDGES, following
from lifebatch.checking.printed.unknown_size import LEAST_HEIGHT, Clues
from lifebatch.checking.rule_coverage import RuleCoverage
from lifebatch.core import PLANE, Topology
from lifebatch.engines import Resources
from lifebatch.engines.run import Run
from lifebatch.errors import CAUSE
from lifebatch.patterns.pattern import Pattern
from lifebatch.patterns.rule import LIFE

IN_WORDS = {"wrap": "wrapped", "dead": "dead"}
MOST_KEPT_BYTES = 1 << 22  # of the boards that are kept, in case a cause is to be looked for


class Terms(NamedTuple):
    """What the user has said of the program."""

    clues: Clues
    edges: Sequence[str] = EDGES
    seed: Pattern | None = None
    generations: int | None = None


class Verdict(NamedTuple):
    """Its fields, but for ``details``, are the columns of a report."""

    file: str
    status: str  # "ok", "mismatch" or "error"
    boards: int | None = None
    size: str | None = None
    edges: str | None = None
    cause: str | None = None
    details: str = ""

    @property
    def test_name(self) -> str:
        return self.file


def no_verdict(file: str, why: str, boards: int | None = None, size: str | None = None) -> Verdict:
    return Verdict(file, "error", boards, size, cause=why, details=f"no verdict: {why}")


def verdict_on(printed: Printed, terms: Terms) -> Verdict:
    most_boards = None if terms.generations is None else terms.generations + 1
    source = AnyBoards(printed, terms.clues, most_boards)
    shown = iter(source)
    first = next(shown, None)
    if not first:
        return no_verdict(printed.name, "no board was found")
    if isinstance(first, Misfit):
        why = f"line {first.line} has {first.what}, so the boards cannot be told from the rest"
        return no_verdict(printed.name, why)
    if first.height < LEAST_HEIGHT and not terms.clues.size:
        return no_verdict(printed.name, f"no board of {LEAST_HEIGHT} rows or more was found")
    return _Judge(printed.name, terms, source, first).verdict(shown)


class _Judge:
    def __init__(self, name: str, terms: Terms, source: AnyBoards, first: Board) -> None:
        self._name = name
        self._terms = terms
        self._rule = terms.clues.rule
        self._source = source
        self._size = f"{first.width}x{first.height}"
        self._box = first.box
        self._edges = list(terms.edges)  # under which every board so far follows
        self._count = 1
        self._last = first
        self._kept = [first]
        self._coverage = RuleCoverage(self._rule)

    def verdict(self, later: Iterator[Board | Misfit]) -> Verdict:
        first = self._last
        width, height = self._terms.clues.size or (first.width, first.height)
        if (width, height) != (first.width, first.height):
            return self._mismatch(f"its boards are {self._size}, not {width}x{height}")
        if self._terms.seed and not self._starts_from(self._terms.seed):
            return self._mismatch("its first board is neither the seed nor its next generation")
        for shown in later:
            if isinstance(shown, Misfit):
                return self._mismatch(
                    f"line {shown.line} has {shown.what}, where a board is {self._size}"
                )
            if shown.box != self._box:
                return self._mismatch(f"the board at line {shown.line} is not {self._size}")
            edges = [each for each in self._edges if self._next(each) == shown.cells]
            if not edges:
                return self._wrong_board(shown, later)
            self._coverage.add(self._last, shown, edges[0])
            self._edges = edges
            self._last = shown
            self._count += 1
            if self._count * len(shown.cells) <= MOST_KEPT_BYTES:
                self._kept.append(shown)
        return self._all_followed()

    def _next(self, edges: str) -> bytes:
        return following(self._last, self._rule, edges)

    def _starts_from(self, seed: Pattern) -> bool:
        """A seed of the boards' size is compared in place, and any other by its shape."""
        first = self._pattern_of(self._last, self._edges[0])
        if (seed.box.width, seed.box.height) != (self._box.width, self._box.height):
            run = Run(Pattern(grid=seed.grid, rule=self._rule, topology=PLANE), Resources())
            shapes = (Pattern(grid=run.grid_at(age), rule=self._rule) for age in (0, 1))
            return any(not difference(first, shape) for shape in shapes)
        start = self._last._replace(cells=seed.grid.packed(seed.box).tobytes())
        if start.cells != self._last.cells:
            self._edges = [
                each
                for each in self._edges
                if following(start, self._rule, each) == self._last.cells
            ]
        return bool(self._edges)

    def _all_followed(self) -> Verdict:
        source = self._source
        count = self._count + source.repeats_first + source.repeats_last
        is_still = any(self._next(edges) == self._last.cells for edges in self._edges)
        if count < 2 or (self._count < 2 and not is_still):
            return no_verdict(self._name, "only one board was found", 1, self._size)
        events = self._coverage.seen()
        if not events - {"survival"}:
            return no_verdict(self._name, "nothing should change in any board", count, self._size)

        is_open = len(self._edges) > 1
        edges = "either" if is_open else IN_WORDS[self._edges[0]]
        rule = "Life" if self._rule == LIFE else str(self._rule)
        under = "; the edges never came into it" if is_open else f", with {edges} edges"
        lines = [f"{count:,} boards of {self._size} follow {rule}{under}"]
        if unseen := [event for event in self._coverage.kinds if event not in events]:
            lines.append(f"untested, since it never occurred: {', '.join(unseen)}")
        quirks = {
            "the first board is printed twice": source.repeats_first,
            "the last board is printed twice": source.repeats_last and not is_still,
            "the last board is cut off": source.is_cut_off,
        }
        lines += [f"passed over: {quirk}" for quirk, applies in quirks.items() if applies]
        return Verdict(self._name, "ok", count, self._size, edges, details="\n".join(lines))

    def _wrong_board(self, wrong: Board, later: Iterator[Board | Misfit]) -> Verdict:
        def wrong_cells(edges: str) -> int:
            return (int.from_bytes(self._next(edges)) ^ int.from_bytes(wrong.cells)).bit_count()

        edges = min(self._edges, key=wrong_cells)
        correct = self._pattern_of(wrong._replace(cells=self._next(edges)), edges)
        how = difference(
            correct,
            self._pattern_of(wrong, edges),
            in_place=True,
            ours="by the rule",
            theirs="in the output",
        )
        headline = (
            f"board {self._count + self._source.repeats_first + 1}, at line {wrong.line}, does not "
            f"follow from the one before it, on a {self._size} grid with {IN_WORDS[edges]} edges"
        )
        diagnosis = self._diagnosis(wrong, later, edges)
        verdict = self._mismatch(f"{headline}: {how}\n{diagnosis}".rstrip())
        cause = diagnosis.removeprefix(CAUSE) if diagnosis.startswith(CAUSE) else headline
        return verdict._replace(cause=cause)

    def _diagnosis(self, wrong: Board, later: Iterator[Board | Misfit], edges: str) -> str:
        """A cause is named only if it explains every board, so they must all be at hand."""
        seed = self._pattern_of(self._kept[0], edges)
        boards = [*self._kept[1:], wrong]
        is_whole = len(self._kept) == self._count
        self._count += 1
        for shown in later:
            if isinstance(shown, Misfit) or not can_afford(seed, self._count):
                is_whole = False
                break
            boards.append(shown)
            self._count += 1
        patterns = [self._pattern_of(board, edges) for board in boards]
        is_open = len(self._terms.edges) > 1
        if is_whole:
            case = Case(seed, range(1, len(boards) + 1), patterns, edges_are_open=is_open)
            return common_bugs.diagnosis(case)
        before = self._pattern_of(self._last, edges)
        return common_bugs.closer_look(Case(before, [1], [self._pattern_of(wrong, edges)]))

    def _mismatch(self, message: str) -> Verdict:
        count = self._count + self._source.repeats_first + self._source.repeats_last
        return Verdict(self._name, "mismatch", count, self._size, cause=message, details=message)

    def _pattern_of(self, board: Board, edges: str) -> Pattern:
        topology = Topology(edges, board.width, board.height)
        return Pattern(grid=board.grid, rule=self._rule, topology=topology)
