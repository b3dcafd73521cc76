"""From the options of ``lifebatch run`` to a recipe."""

import os
import re
from collections.abc import Sequence

from lifebatch import exporters
from lifebatch.cli import option_warnings
from lifebatch.cli.options import RunOptions, check_options_agree
from lifebatch.core.rules import TABLE_NAME, is_rule_file
from lifebatch.core.topology import parse_suffix
from lifebatch.engines import Resources
from lifebatch.errors import LifebatchError, Warn, naming
from lifebatch.formats import format_named
from lifebatch.formats.source import check_mark
from lifebatch.limits import DEFAULT_MAX_MEMORY
from lifebatch.patterns.placement import Layout, rule_and_suffix
from lifebatch.patterns.rule import Rule, fixed_rule
from lifebatch.run.recipe import DEFAULT_DENSITY, Goal, Recipe, Request, Until, duration_for


def recipe_from(options: RunOptions, *, several: bool, threads: int, warn: Warn) -> Recipe:
    goal = _goal(options)
    layout = _layout(options, goal)
    check_options_agree(options)

    outputs = _outputs(options)
    is_checked = bool(
        options.expect or options.expect_each or options.expect_population or options.expect_period
    )
    if options.names_no_output and not (is_checked or several):
        outputs = [_final_state()]
    reports = report_paths(options, several=several)
    requests = _with_their_options(outputs, [*reports, *options.census], options, warn)
    if options.seconds is not None:
        duration = duration_for(options.seconds, requests, options.looks.get("fps"))
        goal = goal._replace(duration=duration)
    is_census_alone = options.census and several and not (outputs or is_checked or options.report)
    recipe = Recipe(
        goal=goal,
        layout=layout,
        rule_name=_rule_name(options),
        live_mark=options.live_mark,
        is_row_first=options.is_row_first,
        density=DEFAULT_DENSITY if options.density is None else options.density,
        symmetry=_symmetry(options, layout),
        resources=Resources(threads, options.max_memory or DEFAULT_MAX_MEMORY),
        requests=tuple(requests),
        censuses=options.census,
        runs_to_goldens=options.generations == "expected",
        expected_populations=options.expect_population,
        expected_periods=options.expect_period,
        wants_last=not is_census_alone,
        wants_rows=bool(reports),
        is_strict=options.strict,
        advises=options.strict or not options.quiet,
    )
    if options.expect or options.expect_each:
        from lifebatch.cli.goldens import with_goldens

        recipe = with_goldens(recipe, options)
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


def _final_state() -> Request:
    """The output of a run that names none."""
    if not os.isatty(1):
        return Request("final", "-", is_flag=True)
    from lifebatch.exporters.terminal_preview import GlanceExporter

    return Request("final", "-", is_flag=True, exporter=GlanceExporter)


def _symmetry(options: RunOptions, layout: Layout) -> str | None:
    if options.symmetry is None:
        return None
    from lifebatch.patterns.soup import symmetry_named
    from lifebatch.run.soup_grid import soup_size

    return symmetry_named(options.symmetry, soup_size(layout))


def _goal(options: RunOptions) -> Goal:
    length = options.generations if isinstance(options.generations, int) else None
    return Goal(_until(options), length, options.every or 1, options.first, options.pad)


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


def _layout(options: RunOptions, goal: Goal) -> Layout:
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
    return Layout(options.size, options.margin, options.at, edges, rule, suffix)


def _outputs(options: RunOptions) -> list[Request]:
    outputs = [_request(name, path, options, is_flag=True) for name, path in options.flagged]
    if options.play:
        outputs.append(Request("play", "-", is_flag=True))
    return outputs + [_request(name, path, options, is_flag=False) for name, path in options.export]


def _request(name: str, path: str, options: RunOptions, *, is_flag: bool) -> Request:
    if name == "stats" and options.makes_json_lines(path):
        from lifebatch.exporters.stats import JsonStatsExporter

        return Request(name, path, is_flag=is_flag, exporter=JsonStatsExporter)
    return Request(name, path, is_flag=is_flag)


def _with_their_options(
    outputs: list[Request], tables: Sequence[str], options: RunOptions, warn: Warn
) -> list[Request]:
    """A flag such as --scale is for every output that has the option. --set is for one.

    ``tables`` are the paths of the reports and the censuses.
    """
    names = {output.name for output in outputs}
    given: dict[Request, dict[str, object]] = {output: {} for output in outputs}
    stats_paths = [output.path for output in outputs if output.name == "stats"]
    used_elsewhere = _used_elsewhere([*tables, *stats_paths], options)
    overridden = {(name, exporters.spelled(key)) for name, key, _ in options.set}
    for key, value in options.looks.items():
        takers = [output for output in outputs if key in exporters.options_of(output.exporter)]
        if _passes_over_final(key, names, options):
            takers = [output for output in takers if output.name != "final"]
        for output in takers:
            given[output][key] = value
            if (output.name, key) not in overridden:
                _check_flag(key, value, output)
        if takers or key in used_elsewhere:
            continue
        if key == "to" and options.asks_for_json_lines:
            warn(
                "--to jsonl has no effect on these outputs, since it is for a --report, a --census "
                "or --stats on standard output; --jsonl writes generations"
            )
        else:
            warn(f"--{key} has no effect on these outputs")
    for name, key, value in options.set:
        for output in outputs:
            if output.name == name:
                given[output][exporters.spelled(key)] = value
        if name not in names:
            exporters.settings_for(name, exporters.load(name), {key: value})  # A typo is an error.
            warn(f"--set {name}.{key} has no effect, since {name!r} is not among the outputs")
    return [output.with_options(given[output]) for output in outputs]


def _passes_over_final(key: str, output_names: set[str], options: RunOptions) -> bool:
    if key == "to":
        return options.asks_for_json_lines  # That format is for tables.
    # Marks are meant for a listing, so a state that is saved beside one keeps its own.
    return "text" in output_names


def _used_elsewhere(tables: Sequence[str], options: RunOptions) -> set[str]:
    """The flags that have an effect even if no exporter takes them."""
    used = set()
    if options.seconds is not None:
        used.add("fps")
    formats_goldens = options.update and not options.asks_for_json_lines
    if formats_goldens or any(map(options.makes_json_lines, tables)):
        used.add("to")
    return used


def _check_flag(key: str, value: object, output: Request) -> None:
    """Tries a flag's value here, where an error can still call it by the flag."""
    flag = f"--{key}"
    text = exporters.parsed(exporters.options_of(output.exporter)[key], value, flag)
    if not output.is_built_in:
        return
    # These options take any text, and would be refused only when the output is checked.
    with naming(flag):
        if key == "to":
            format_named(text)
        elif key in ("alive", "dead"):
            check_mark(text)
