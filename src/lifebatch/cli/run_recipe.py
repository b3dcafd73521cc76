"""From the options of ``lifebatch run`` to a recipe."""

from collections.abc import Mapping
from typing import Any

from lifebatch.batch.recipe import Recipe, Request
from lifebatch.errors import LifebatchError, Warn
from lifebatch.exporters import registry
from lifebatch.formats import BY_EXTENSION, extension_of
from lifebatch.limits import DEFAULT_MAX_MEMORY
from lifebatch.model.placement import Layout, split_rule

OUTPUT_FLAGS = ("final", "text", "gif", "png", "video", "stats", "plot")
# Each sets the option of its name, in every exporter that has one.
SETTING_FLAGS = (
    "to",
    "alive",
    "dead",
    "scale",
    "fps",
    "alive-color",
    "dead-color",
    "grid-lines",
    "view",
)
CHECK_FLAGS = ("expect", "expect_population", "expect_period")
GENERATIONS, CYCLE_GENERATIONS = 100, 1_000_000


def names_no_output(given: Mapping[str, Any]) -> bool:
    return not _outputs(given) and given["report"] is None


def recipe_from(given: Mapping[str, Any], *, several: bool, threads: int, warn: Warn) -> Recipe:
    layout = Layout(
        given["size"], given["margin"], given["at"], given["edges"], *split_rule(given["rule"])
    )
    if given["soup"] and not layout.chosen_size:
        raise LifebatchError("--soup needs a --size to fill")
    if given["density"] is not None and not given["soup"]:
        raise LifebatchError("--density is for --soup, which was not given")
    if given["update"] and not given["expect"]:
        raise LifebatchError("--update needs --expect FILE, the file to write")
    if "" in (given["expect"], given["report"], given["scheduler"]):
        raise LifebatchError("--expect, --report and --scheduler cannot be empty")
    until_stable = given["until_stable"] or given["cycle"] or given["expect_period"] is not None
    default_generations = CYCLE_GENERATIONS if until_stable else GENERATIONS
    outputs = _outputs(given)
    is_checked = any(given[flag] is not None for flag in CHECK_FLAGS)
    if names_no_output(given) and not (is_checked or several):
        outputs = [("final", "-")]
    return Recipe(
        layout=layout,
        density=0.5 if given["density"] is None else given["density"],
        generations=default_generations if given["generations"] is None else given["generations"],
        every=given["every"],
        until_stable=until_stable,
        one_cycle=given["cycle"],
        requests=_requests(outputs, given, warn),
        expect=given["expect"],
        update_as=_golden_format(given) if given["update"] else None,
        expect_population=given["expect_population"],
        expect_period=given["expect_period"],
        wants_digest=bool(report_path(given, several=several)),
        threads=threads,
        max_memory=given["max_memory"] or DEFAULT_MAX_MEMORY,
    )


def report_path(given: Mapping[str, Any], *, several: bool) -> str | None:
    return "-" if several and names_no_output(given) else given["report"]


def _outputs(given: Mapping[str, Any]) -> list[tuple[str, str]]:
    flagged = [(name, path) for name in OUTPUT_FLAGS for path in given[name]]
    return [*flagged, *[("play", "-")] * given["play"], *given["export"]]


def _golden_format(given: Mapping[str, Any]) -> str:
    extension = extension_of(given["expect"])
    return extension if extension in BY_EXTENSION else given["to"] or extension or "text"


def _requests(
    outputs: list[tuple[str, str]], given: Mapping[str, Any], warn: Warn
) -> tuple[Request, ...]:
    options: dict[str, dict[str, str]] = {name: {} for name, _ in outputs}
    for key in SETTING_FLAGS:
        if (value := given[key.replace("-", "_")]) in (None, False):
            continue
        takers = [name for name in options if key in registry.options_of(registry.load(name))]
        if "text" in takers and "final" in takers:
            takers.remove("final")  # the marks are for the listing; the saved state keeps its own
        for name in takers:
            options[name][key] = str(value)
        if not takers and not (key == "to" and given["update"]):
            warn(f"--{key} has no effect on these outputs")
    for name, key, value in given["set"]:
        registry.settings_for(name, registry.load(name), {key: value})
        if name in options:
            options[name][registry.spelled(key)] = value
        else:
            warn(f"--set {name}.{key} has no effect, since {name!r} is not among the outputs")
    return tuple(Request(name, path, options[name]) for name, path in outputs)
