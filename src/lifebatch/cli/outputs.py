"""From the options of ``lifebatch run`` to its outputs, each with the options that it takes."""

from collections.abc import Sequence
from dataclasses import replace

from lifebatch import exporters
from lifebatch.cli.options import RunOptions
from lifebatch.errors import Warn, naming
from lifebatch.exporters import is_built_in
from lifebatch.exporters.settings import options_of, parsed, settings_for, spelled
from lifebatch.exporters.stats import JsonStatsExporter
from lifebatch.files import OutputPath, check_extension, extension_of, is_direct
from lifebatch.formats import format_named
from lifebatch.formats.source import check_mark
from lifebatch.run.recipe import Output


def named_outputs(options: RunOptions) -> list[Output]:
    outputs = [_by_extension(path) for path in options.output]
    outputs += [_output(name, path, options, is_flag=True) for name, path in options.flagged]
    if options.play:
        outputs.append(Output("play", "-", is_flag=True))
    return outputs + [_output(name, path, options, is_flag=False) for name, path in options.export]


def _by_extension(path: str) -> Output:
    extension = extension_of(path)
    # With a file for each generation, an array has one board, as --final writes it.
    is_one_board = extension == ".npy" and OutputPath(path).is_numbered
    if is_one_board or (not extension and is_direct(path)):
        return Output("final", path, is_flag=True)
    if name := exporters.built_in_for(extension):
        return Output(name, path, is_flag=True)
    with naming(path):
        return Output(exporters.plug_in_for(extension), path)


def _output(name: str, path: str, options: RunOptions, *, is_flag: bool) -> Output:
    is_json = name == "stats" and options.makes_json_lines(path)
    return Output(name, path, is_flag=is_flag, kind=JsonStatsExporter if is_json else None)


def with_their_options(
    outputs: list[Output], tables: Sequence[str], options: RunOptions, warn: Warn
) -> list[Output]:
    """A flag such as --scale is for every output that has the option. --set is for one.

    ``tables`` are the paths of the reports and the censuses.
    """
    names = {output.name for output in outputs}
    given: dict[Output, dict[str, object]] = {output: {} for output in outputs}
    stats_paths = [output.path for output in outputs if output.name == "stats"]
    used_elsewhere = _used_elsewhere([*tables, *stats_paths], options)
    overridden = {(name, spelled(key)) for name, key, _ in options.set}
    for key, value in options.looks.items():
        takers = [output for output in outputs if key in options_of(output.exporter)]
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
                given[output][spelled(key)] = value
        if name not in names:
            settings_for(name, exporters.load(name), {key: value})  # A typo is an error.
            warn(f"--set {name}.{key} has no effect, since {name!r} is not among the outputs")
    return [replace(output, given=given[output]) for output in outputs]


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


def _check_flag(key: str, value: object, output: Output) -> None:
    """Tries a flag's value here, where an error can still call it by the flag."""
    flag = f"--{key}"
    text = parsed(options_of(output.exporter)[key], value, flag)
    if not is_built_in(output.exporter):
        return
    # These options take any text, and would be refused only when the output is checked.
    with naming(flag):
        if key == "to":
            format_named(text)
        elif key in ("alive", "dead"):
            check_mark(text)


def recorded_outputs(options: RunOptions) -> list[Output]:
    """With --update, the file of --expect-each is written as --text, --jsonl or -o writes it."""
    outputs = []
    for path in options.expect_each if options.update else ():
        if extension_of(path) in (".jsonl", ".json") or options.looks.get("to") == "json":
            outputs.append(Output("jsonl", path, is_flag=True))
            continue
        if extension_of(path) == ".npy":
            outputs.append(Output("npy", path, is_flag=True))
            continue
        with naming(path):
            check_extension(path, ".txt", ".jsonl", ".cells")
        outputs.append(Output("text", path, is_flag=True))
    return outputs
