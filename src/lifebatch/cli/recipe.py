"""From the options of ``lifebatch run`` to a recipe."""

import os
import re
from collections.abc import Sequence

from lifebatch.checking.expectations import Expectations, Golden
from lifebatch.cli import option_warnings
from lifebatch.cli.options import RunOptions, check_options_agree
from lifebatch.cli.outputs import named_outputs, recorded_outputs, with_their_options
from lifebatch.core.rules import TABLE_NAME, is_rule_file
from lifebatch.core.topology import parse_suffix
from lifebatch.engines import Resources
from lifebatch.errors import LifebatchError, Warn
from lifebatch.exporters.text import TerminalPreview
from lifebatch.files import extension_of
from lifebatch.formats import PATTERN_EXTENSIONS
from lifebatch.limits import DEFAULT_MAX_MEMORY
from lifebatch.patterns import Rule
from lifebatch.patterns.placement import PlacementOptions, rule_and_suffix
from lifebatch.patterns.rule import fixed_rule
from lifebatch.patterns.soup import symmetry_named
from lifebatch.run.length_and_frames import Goal, Until, duration_for
from lifebatch.run.recipe import DEFAULT_DENSITY, Output, Recipe
from lifebatch.run.soup_grid import soup_size


def recipe_from(options: RunOptions, *, several: bool, threads: int, warn: Warn) -> Recipe:
    length = options.generations if isinstance(options.generations, int) else None
    goal = Goal(_until(options), length, options.every or 1, options.first, options.pad)
    layout = _layout(options, goal)
    check_options_agree(options)

    outputs = named_outputs(options)
    expectations = _expectations(options)
    if options.names_no_output and not (expectations or several):
        preview = TerminalPreview if os.isatty(1) else None
        outputs = [Output("final", "-", is_flag=True, kind=preview)]
    reports = report_paths(options, several=several)
    outputs = with_their_options(outputs, [*reports, *options.census], options, warn)
    if options.seconds is not None:
        exports = [output.export for output in outputs]
        goal = goal._replace(
            duration=duration_for(options.seconds, exports, options.looks.get("fps"))
        )
    symmetry = options.symmetry
    recipe = Recipe(
        goal=goal,
        layout=layout,
        rule_name=_rule_name(options),
        live_mark=options.live_mark,
        columns=options.columns,
        is_row_first=options.is_row_first,
        density=DEFAULT_DENSITY if options.density is None else options.density,
        symmetry=None if symmetry is None else symmetry_named(symmetry, soup_size(layout)),
        resources=Resources(threads, options.max_memory or DEFAULT_MAX_MEMORY),
        outputs=(*outputs, *recorded_outputs(options)),
        censuses=options.census,
        expectations=expectations,
        has_report=bool(reports),
        is_strict=options.strict,
        is_quiet=options.quiet and not options.strict,
    )
    for warning in [
        *option_warnings.labels_given_as_keys(options.soup),
        *option_warnings.misleading_names(recipe, options.report),
        *option_warnings.idle_choices_of_frames(recipe),
        *option_warnings.idle_marks(recipe, options.looks),
    ]:
        warn(warning)
    if idle := option_warnings.idle_pad(recipe):
        warn(idle)
        # It is dropped, so that no seed on a bounded grid warns of it again.
        return recipe._replace(goal=goal._replace(pad=None))
    return recipe


def report_paths(options: RunOptions, *, several: bool) -> Sequence[str]:
    return ["-"] if several and options.names_no_output else options.report


def _until(options: RunOptions) -> Until | None:
    flags = [
        ("--cycle", options.cycle, Until.CYCLE),
        ("--until-stable", options.until_stable, Until.STABLE),
        ("--expect-period", options.expect_period, Until.STABLE),
        ("--loop", options.loop, Until.LOOP),
        ("--until-settled", options.until_settled, Until.SETTLED),
        ("--census", options.census, Until.SETTLED),
    ]
    given = {flag: until for flag, value, until in flags if value}
    ends = set(given.values())
    if Until.CYCLE in ends:
        ends.discard(Until.STABLE)  # A search for a cycle finds where the run becomes stable too.
    if len(ends) > 1:
        raise LifebatchError(f"{' and '.join(given)} end a run in different ways; give only one")
    return ends.pop() if ends else None


def _rule_name(options: RunOptions) -> str:
    """The name in --rule, if it may mean a table that is looked up for each seed."""
    name, _ = rule_and_suffix(options.rule or "")
    is_name = re.fullmatch(TABLE_NAME, name.strip()) and not is_rule_file(name)
    return name.strip() if is_name else ""


def _rule(options: RunOptions) -> Rule | None:
    """The rule of --rule, if that can be known before any seed is read."""
    if options.rule is None:
        return None
    text, _ = rule_and_suffix(options.rule)
    if options.soup or not _rule_name(options):
        return Rule(text)
    return fixed_rule(text)


def _layout(options: RunOptions, goal: Goal) -> PlacementOptions:
    rule = _rule(options)
    _, suffix_text = rule_and_suffix(options.rule or "")
    suffix = parse_suffix(suffix_text)
    edges = options.edges
    if goal.until and goal.needs_plane:
        has_grid = suffix or options.margin is not None or (options.size and not options.soup)
        if has_grid or edges not in (None, "none"):
            flag = "--census" if options.census else goal.until.value
            raise LifebatchError(
                f"{flag} runs on the unbounded plane, so it takes no other --edges, no --margin, "
                "and --size only for a --soup; on a bounded grid, use --until-stable or --cycle"
            )
        edges = "none"
    return PlacementOptions(options.size, options.margin, options.at, edges, rule, suffix)


def _expectations(options: RunOptions) -> Expectations:
    return Expectations(
        _goldens(options),
        options.expect_population,
        options.expect_period,
        sets_the_length=options.generations == "expected",
    )


def _goldens(options: RunOptions) -> tuple[Golden, ...]:
    is_compared = not options.update
    finals = [
        Golden(
            path,
            is_read=is_compared or options.generations == "expected",
            update_as=None if is_compared else _golden_format(path, options),
        )
        for path in options.expect
    ]
    # When a folder is graded, each file has a run of its own, in which it takes this one's place.
    paths = ["each file"] if options.is_grading else options.expect_each
    printed = [Golden(path, has_each_generation=True, is_read=is_compared) for path in paths]
    return (*finals, *printed)


def _golden_format(path: str, options: RunOptions) -> str:
    extension = extension_of(path)
    if extension in PATTERN_EXTENSIONS:
        return extension
    asked = None if options.asks_for_json_lines else options.looks.get("to")
    return str(asked or extension or "text")
