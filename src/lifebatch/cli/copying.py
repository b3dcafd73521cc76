"""What ``convert`` and ``compose`` share: they read patterns and write one, and run nothing."""

from typing import Any

from lifebatch.cli.console import Console
from lifebatch.cli.option_hints import is_made_by_a_run
from lifebatch.errors import LifebatchError, naming
from lifebatch.files.staging import StagedFiles
from lifebatch.formats import Format, format_named
from lifebatch.formats.source import ReadOptions
from lifebatch.formats.writing import file_at
from lifebatch.inputs import DISK
from lifebatch.patterns import Pattern
from lifebatch.run.placing import read_seed
from lifebatch.sizing.typed_patterns import as_pattern_if_known


class Copier:
    """Reads and writes as the command's ``reading_options`` say."""

    def __init__(self, *, quiet: bool, strict: bool, **reading: Any) -> None:
        self.warn = Console(quiet, strict).warn
        self.options = ReadOptions(**reading)

    def read(self, path: str) -> Pattern:
        pattern, _ = read_seed(path, self.options, DISK, self.warn)
        return as_pattern_if_known(pattern)

    def write(self, path: str, pattern: Pattern, format: Format) -> None:
        with StagedFiles() as staged:
            staged.write(path, file_at(path, pattern, format.name, self.warn))


def format_for(path: str, name: str) -> Format:
    """The format of that name or extension, in which a pattern is to be written to a path."""
    with naming(path):
        try:
            return format_named(name)
        except LifebatchError:
            if not is_made_by_a_run(path):
                raise
            raise LifebatchError("such a file is made by 'lifebatch run' with -o") from None
