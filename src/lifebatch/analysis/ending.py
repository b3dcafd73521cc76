"""How a pattern's life ends, and what it leaves."""

from collections.abc import Callable
from dataclasses import dataclass

from lifebatch.analysis.ash import Ash
from lifebatch.analysis.census import UNSETTLED, codes_in
from lifebatch.analysis.surveyor import surveyor_for
from lifebatch.analysis.unsettled import Unsettled
from lifebatch.core.grid import Grid
from lifebatch.core.pattern import Pattern
from lifebatch.core.rules import Rule, family_of
from lifebatch.engines import Resources
from lifebatch.engines.run import Run
from lifebatch.errors import LifebatchError, Warn


@dataclass(frozen=True)
class Ending:
    generation: int  # the lifespan, or else where the search was given up
    ash: Ash | None  # none if it was not shown to settle

    def codes(self) -> list[str]:
        return codes_in(self.ash) if self.ash else [UNSETTLED]


def check_can_settle(rule: Rule) -> None:
    if not family_of(rule).has_objects:
        raise LifebatchError(
            f"objects are told apart only with two states on the 3x3 neighbourhood, so {rule} "
            "has no --until-settled or --census; use --until-stable, --loop or a plain -n"
        )


def ending_of(
    start: Pattern, limit: int, resources: Resources, warn: Warn, *, is_soup: bool = False
) -> Ending:
    return _ending(start, limit, resources, warn, is_soup, wants_lifespan=True)


def census_of(
    start: Pattern, limit: int, resources: Resources, warn: Warn, *, is_soup: bool = False
) -> list[str]:
    return _ending(start, limit, resources, warn, is_soup, wants_lifespan=False).codes()


def quick_census(blank: Pattern, resources: Resources) -> Callable[[Grid, int], list[str] | None]:
    check_can_settle(blank.rule)
    return surveyor_for(Run(blank, resources)).quick_codes


def _ending(
    start: Pattern,
    limit: int,
    resources: Resources,
    warn: Warn,
    is_soup: bool,
    wants_lifespan: bool,
) -> Ending:
    check_can_settle(start.rule)
    run = Run(start, resources)
    last = start.generation + limit
    settler = surveyor_for(run).for_soups if is_soup else surveyor_for(run).for_files
    fate = settler.settle(run, start.grid, limit)
    if isinstance(fate, Ash):
        if not wants_lifespan and fate.generation <= last:
            return Ending(fate.generation, fate)
        lifespan = fate.lifespan(run, start.grid, start.generation)
        if lifespan <= last:
            return Ending(lifespan, fate)
        fate = Unsettled(last)
    if fate.why:
        warn(f"given up as unsettled at generation {fate.generation}: {fate.why}")
    else:
        warn(f"it has not settled within {limit} generations; raise -n to look further")
    return Ending(fate.generation, None)
