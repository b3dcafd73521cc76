"""What a file says about its cells: read into a pattern, and written from one."""

from contextlib import suppress
from enum import Enum

from lifebatch.core import Topology
from lifebatch.core.cells import Grid
from lifebatch.core.rules import is_history, parse_rule
from lifebatch.core.topology import TubeError, parse_suffix
from lifebatch.errors import LifebatchError, brief, printable
from lifebatch.formats import comments
from lifebatch.formats.source import SEVERAL, Source
from lifebatch.limits import check_generation, whole_number
from lifebatch.patterns import LIFE, Form, Hint, Pattern, Rule
from lifebatch.patterns.pattern import centring, check_fit
from lifebatch.patterns.rule import rule_from


class Origin(Enum):
    """Where a file's 0,0 lies on the grid that it states."""

    UNPLACED = "the file gives no position, so its box is centred"
    CENTRE = "Golly's coordinates"
    CORNER = "our own"


class Header:
    """A reader fills this in as it goes, and then asks it for the ``pattern``."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.rule: Rule | None = None
        self.rule_text = ""  # The rule as the file spells it.
        self.history = False  # Whether the rule is one of Golly's History rules.
        self.topology: Topology | None = None
        self.generation: int | None = None
        self.name = ""
        self.comments: list[str] = []
        self.is_opened = False
        self._remarks: list[tuple[int | None, str]] = []  # Comments, with their lines.

    @property
    def states(self) -> int:
        """How many states the cells may have. A two-state file's marks never stand for more."""
        options = self.source.options
        if self.rule and (self.rule.states == 2 or options.is_golden or not options.rule):
            return self.rule.states
        return (options.rule or LIFE).states

    def read_opening(self) -> None:
        """Notes the line that opens a pattern. A second such line means a second pattern."""
        if self.is_opened:
            raise LifebatchError(SEVERAL)
        self.is_opened = True

    def read_rule(self, text: str) -> None:
        rule, _, suffix = text.partition(":")
        self.rule_text = rule.strip()
        self.rule = self._rule_named(self.rule_text) or self.rule
        is_table = self.rule and self.rule.family.is_from_a_file
        self.history = is_history(rule) and not is_table
        try:
            self.topology = parse_suffix(suffix) or self.topology
        except TubeError:
            if not self.source.options.replaces_grid:
                raise

    def _rule_named(self, text: str) -> Rule | None:
        """A rule that is to be replaced need not be known, and no table is looked for."""
        running = self.source.options.rule
        if not running:
            return self.source.rule_for(text)
        if running.family.is_table_named(text):
            return running
        with suppress(LifebatchError):
            return rule_from(parse_rule(text))
        return None

    def read_noted_rule(self, text: str) -> None:
        """Reads a rule in a comment. Programs differ on which of two counts, so two must agree."""
        had_rule = bool(self.rule_text)
        before = (self.rule, self.topology)
        self.read_rule(text)
        has_changed = had_rule and before != (self.rule, self.topology)
        if has_changed and not self.source.options.rule:
            raise LifebatchError("a second rule, unlike the first; keep one, or give --rule")

    def read_generation(self, text: str) -> None:
        if not (text.isascii() and text.isdigit()):
            raise LifebatchError(f"the generation {brief(text)!r} is not a whole number")
        self.generation = check_generation(whole_number(text))

    def read_comment(self, text: str) -> None:
        """Plaintext's ``Name:`` is how a name travels through formats that have only comments."""
        label, colon, rest = text.partition(":")
        if colon and label.strip().lower() == "name" and not self.name:
            self.name = rest.strip()
        elif text.strip():
            self.comments.append(text.strip())
            self._remarks.append((self.source.line, text))

    def read_remarked_rules(self) -> None:
        """A comment such as ``Rule: B36/S23`` counts if the format's own place for one is empty."""
        if self.rule_text:
            return
        for line, comment in self._remarks:
            self.source.line = line
            if rule := comments.rule_in(comment, self.source):
                self.read_noted_rule(rule)

    def pattern(self, grid: Grid, hint: Hint, origin: Origin = Origin.UNPLACED) -> Pattern:
        """The cells with all that the header says, moved onto the grid if it states one."""
        self.source.line = None
        grid.bounds.check_reach()
        topology = self.topology
        if topology and topology.box:
            box = hint.drawn | grid.bounds
            dx, dy = {
                Origin.UNPLACED: centring(box, topology),
                Origin.CENTRE: (topology.width // 2, topology.height // 2),
                Origin.CORNER: (0, 0),
            }[origin]
            check_fit(grid, box, topology, dx, dy)
            grid = grid.moved(dx, dy)
            hint = hint._replace(drawn=hint.drawn.moved(dx, dy))
        rule = self.rule or LIFE
        if self.states > rule.states:
            # The cells may have states that only the rule that is to run allows.
            rule = self.source.options.rule or rule
        has_coordinates = hint.has_coordinates or hint.form is Form.CELL_LIST
        if self.history:
            self.source.left_out.append(f"the states of {brief(self.rule_text)}")
        hint = hint._replace(
            left_out=tuple(self.source.left_out),
            has_rule=self.rule is not None,
            has_generation=self.generation is not None,
            has_coordinates=has_coordinates,
            has_position=hint.has_position or has_coordinates,
        )
        return Pattern(
            grid=grid,
            hint=hint,
            topology=topology,
            rule=rule,
            generation=self.generation or 0,
            name=self.name,
            comments=tuple(self.comments),
        )


def rule_and_grid(pattern: Pattern) -> str:
    return f"{pattern.rule}{pattern.topology.suffix if pattern.topology else ''}"


def golly_origin(pattern: Pattern) -> tuple[int, int]:
    """The cell that Golly calls 0,0."""
    topology = pattern.topology
    return (topology.width // 2, topology.height // 2) if topology else (0, 0)


def comment_lines(pattern: Pattern) -> list[str]:
    """One line each, and free of what would make a reader call the file binary."""
    name = [f"Name: {' '.join(pattern.name.split())}"] if pattern.name else []
    lines = (line for comment in (*name, *pattern.comments) for line in comment.splitlines())
    return [printable(line.expandtabs(1)) for line in lines]
