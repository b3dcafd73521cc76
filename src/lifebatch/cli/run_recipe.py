"""From the options of ``lifebatch run`` to a recipe."""

from collections.abc import Sequence
from dataclasses import replace

from lifebatch.cli.run_options import RunOptions
from lifebatch.core.placement import Layout, split_rule
from lifebatch.engines import Resources
from lifebatch.errors import LifebatchError, Warn
from lifebatch.exporters import registry
from lifebatch.formats import PATTERN_EXTENSIONS
from lifebatch.job.course import Goal, Until
from lifebatch.job.recipe import Golden, Recipe, Request
from lifebatch.limits import DEFAULT_MAX_MEMORY
from lifebatch.paths import extension_of


def names_no_output(options: RunOptions) -> bool:
    return not _outputs(options) and not (options.report or options.census)


def recipe_from(options: RunOptions, *, several: bool, threads: int, warn: Warn) -> Recipe:
    length = options.generations if isinstance(options.generations, int) else None
    goal = Goal(_until(options), length, options.every or 1, options.first, options.pad)
    goldens = (
        *(_golden(path, options) for path in options.expect),
        *(_trace(path, options) for path in options.expect_each),
    )
    layout = _layout(options, goal)
    if options.soup and not layout.chosen_size:
        raise LifebatchError("--soup needs a --size to fill")
    if options.density is not None and not options.soup:
        raise LifebatchError("--density is for --soup, which was not given")
    if options.generations == "expected" and not options.expect:
        raise LifebatchError("-n expected needs --expect FILE, which states the generation")
    if options.update and not goldens:
        raise LifebatchError("--update needs --expect FILE, the file to write")
    if "" in (*options.expect, *options.expect_each, *options.report, options.scheduler):
        raise LifebatchError("--expect, --report and --scheduler cannot be empty")
    outputs = _outputs(options)
    is_checked = goldens or options.expect_population or options.expect_period
    if names_no_output(options) and not (is_checked or several):
        outputs = [Request("final", "-", is_flag=True)]
    return Recipe(
        layout=layout,
        density=0.5 if options.density is None else options.density,
        goal=goal,
        censuses=options.census,
        wants_last=not (options.census and several)
        or bool(outputs or is_checked or options.report),
        requests=_requests(outputs, options, warn),
        goldens=goldens,
        runs_to_goldens=options.generations == "expected",
        populations=options.expect_population,
        periods=options.expect_period,
        live_mark=options.live_mark,
        advises=not options.quiet,
        wants_rows=bool(report_paths(options, several=several)),
        resources=Resources(threads, options.max_memory or DEFAULT_MAX_MEMORY),
    )


def report_paths(options: RunOptions, *, several: bool) -> Sequence[str]:
    return ["-"] if several and names_no_output(options) else options.report


def _outputs(options: RunOptions) -> list[Request]:
    flagged = [*options.flagged, *[("play", "-")] * options.play]
    return [
        *(Request(*pair, is_flag=True) for pair in flagged),
        *(Request(*pair) for pair in options.export),
    ]


def _golden(path: str, options: RunOptions) -> Golden:
    extension = extension_of(path)
    format = (
        extension
        if extension in PATTERN_EXTENSIONS
        else options.looks.get("to") or extension or "text"
    )
    return Golden(path, str(format) if options.update else None)


def _trace(path: str, options: RunOptions) -> Golden:
    is_json = extension_of(path) in (".jsonl", ".json") or options.looks.get("to") == "json"
    return Golden(path, ("jsonl" if is_json else "text") if options.update else None, is_trace=True)


def _requests(outputs: list[Request], options: RunOptions, warn: Warn) -> tuple[Request, ...]:
    given: list[dict[str, object]] = [{} for _ in outputs]
    names = {each.name for each in outputs}
    for key, look in options.looks.items():
        for output, own in zip(outputs, given, strict=True):
            # The marks are for the listing; a state saved beside it keeps its own.
            is_spared = output.name == "final" and "text" in names and key != "to"
            if key in registry.options_of(output.exporter) and not is_spared:
                own[key] = look
        if not any(key in own for own in given) and not (key == "to" and options.update):
            warn(f"--{key} has no effect on these outputs")
    for name, key, value in options.set:
        for output, own in zip(outputs, given, strict=True):
            if output.name == name:
                own[registry.spelled(key)] = value
        if name not in names:
            registry.settings_for(name, registry.load(name), {key: value})
            warn(f"--set {name}.{key} has no effect, since {name!r} is not among the outputs")
    return tuple(replace(output, given=own) for output, own in zip(outputs, given, strict=True))


def _until(options: RunOptions) -> Until | None:
    asked = {
        "--cycle": options.cycle and Until.CYCLE,
        "--until-stable": options.until_stable and Until.STABLE,
        "--expect-period": bool(options.expect_period) and Until.STABLE,
        "--loop": options.loop and Until.LOOP,
        "--until-settled": options.until_settled and Until.SETTLED,
        "--census": bool(options.census) and Until.SETTLED,
    }
    given = {flag: until for flag, until in asked.items() if until}
    if len({Until.STABLE if until is Until.CYCLE else until for until in given.values()}) > 1:
        raise LifebatchError(f"{' and '.join(given)} end a run in different ways; give only one")
    return next(iter(given.values()), None)


def _layout(options: RunOptions, goal: Goal) -> Layout:
    (rule, suffix), edges = split_rule(options.rule), options.edges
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
