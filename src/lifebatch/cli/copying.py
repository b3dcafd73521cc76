"""What ``convert`` and ``compose`` share: they read patterns and write one, and run nothing."""

from lifebatch import formats, option_values
from lifebatch.cli.console import Console
from lifebatch.errors import LifebatchError, naming
from lifebatch.files.staging import Outputs
from lifebatch.formats import Format, format_named
from lifebatch.formats.source import ReadOptions
from lifebatch.formats.writing import file_at
from lifebatch.patterns.pattern import Form, Pattern


class Copier:
    """Reads and writes as the command's ``reading_options`` say."""

    def __init__(
        self, *, live_mark: str | None, is_row_first: bool, quiet: bool, strict: bool
    ) -> None:
        self.warn = Console(quiet, strict).warn
        self._purpose = ReadOptions(live_mark=live_mark, is_row_first=is_row_first)

    def read(self, path: str) -> Pattern:
        pattern, _ = formats.read(path, self.warn, self._purpose)
        if option_values.could_be_a_code(
            path
        ):  # Nothing else needs the engines, which are slow to load.
            from lifebatch.run.seed import warn_of_a_false_code

            warn_of_a_false_code(path, pattern.grid, pattern.rule, self.warn)
        if pattern.hint_or_default.form is Form.BOARD:
            from lifebatch.sizing.typed_patterns import as_pattern_if_known

            return as_pattern_if_known(pattern)
        return pattern

    def check_may_replace(self, path: str, format: Format) -> None:
        from lifebatch.formats.overwriting import check_may_replace

        check_may_replace(path, format, self._purpose)

    def write(self, path: str, pattern: Pattern, format: Format) -> None:
        with Outputs() as outputs:
            outputs.write(path, file_at(path, pattern, format.name, self.warn))


def format_for(path: str, name: str) -> Format:
    """The format of that name or extension, in which a pattern is to be written to a path."""
    with naming(path):
        try:
            return format_named(name)
        except LifebatchError:
            from lifebatch.cli.option_hints import picture_flag

            flag = picture_flag(path)
            if not flag:
                raise
            raise LifebatchError(f"pictures are made by 'lifebatch run' with {flag}") from None
