"""What a run is expected to give, as the options say."""

from typing import NamedTuple

from lifebatch.core import PLANE, Topology
from lifebatch.core.cells import NO_CELLS
from lifebatch.errors import LifebatchError
from lifebatch.formats import format_named
from lifebatch.formats.writing import encode
from lifebatch.patterns import Pattern, Rule


class Golden(NamedTuple):
    """A file of expected cells."""

    path: str
    has_each_generation: bool = False  # It is for --expect-each, and not only for the last.
    is_read: bool = True
    update_as: str | None = None  # the format in which the last generation is written to it

    def check_can_update(self, topology: Topology, rule: Rule) -> None:
        """Refuses a file that could not hold such a grid, or would fail its own check."""
        if not self.update_as:
            return
        encode(
            Pattern(grid=NO_CELLS, topology=topology, rule=rule),
            self.update_as,
            warn=lambda _: None,
        )
        format = format_named(self.update_as)
        if format.holds_only_cells and format.is_cropped and topology == PLANE:
            raise LifebatchError(
                f"{format.name} cannot say where cells lie on the plane; keep the golden file as "
                ".rle"
            )


class Expectations(NamedTuple):
    goldens: tuple[Golden, ...] = ()
    populations: tuple[int, ...] = ()
    periods: tuple[int, ...] = ()
    sets_the_length: bool = False  # The run goes to the generation that its golden files state.

    def __bool__(self) -> bool:
        return bool(self.goldens or self.populations or self.periods)

    @property
    def has_each_generation(self) -> bool:
        return any(golden.has_each_generation for golden in self.goldens)
