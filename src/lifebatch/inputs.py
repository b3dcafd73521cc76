"""Where a run's files come from: the disk, or what was read ahead and carried to a worker."""

import io
import os
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, suppress
from functools import partial
from typing import IO, NamedTuple

from lifebatch import formats
from lifebatch.errors import LifebatchError, Warn, public_errors, python_warning
from lifebatch.files import decoding
from lifebatch.formats.source import ReadOptions
from lifebatch.patterns import Pattern
from lifebatch.rulefiles import RuleFiles

# The bytes of each file by its path, or why it could not be read.
Carried = Mapping[str, bytes | LifebatchError]


class Inputs(NamedTuple):
    carried: Carried | None = None
    rule_files: RuleFiles | None = None  # If these were carried, the disk is not searched for more.

    def load(self, path: str) -> bytes:
        if not self.carried or path not in self.carried:
            return formats.load(path)
        data = self.carried[path]
        if isinstance(data, LifebatchError):
            raise data
        return data

    def open(self, path: str) -> AbstractContextManager[IO[bytes]]:
        if path in (self.carried or ()) or formats.is_name(path):
            return io.BytesIO(self.load(path))
        return decoding.opened(path)

    def read(
        self, path: str, options: ReadOptions, warn: Warn, rule_name: str = ""
    ) -> tuple[Pattern, formats.Format]:
        name = decoding.input_name(path)
        fetch = partial(self.load, path)
        return formats.decode(
            name, fetch, warn, options, rule_name=rule_name, rule_files=self.rule_files
        )

    def carrying(self, paths: Iterable[str]) -> "Inputs":
        """With those files read now."""
        carried = dict(self.carried or {})
        for path in set(paths) - carried.keys():
            try:
                carried[path] = formats.load(path)
            except LifebatchError as error:
                carried[path] = error
        return self._replace(carried=carried)

    def carrying_rules(self, seed_path: str, rule_name: str) -> "Inputs":
        """With the rule files that the seed or the name may mean."""
        beside = RuleFiles.beside(seed_path)
        files = beside._replace(carried={})
        if seed_path and beside.names():
            with suppress(LifebatchError):  # Its own run will say what is wrong.
                text = decoding.plain_text(decoding.gunzipped(self.load(seed_path)))
                files = beside.read_ahead(os.fsencode(rule_name) or text)
        return self._replace(rule_files=files)


DISK = Inputs()


@public_errors()
def read(source: str | os.PathLike[str] | bytes | IO[bytes]) -> Pattern:
    """Reads a path, a ``:NAME``, bytes or a binary stream, in the format that it shows."""
    if isinstance(source, str | os.PathLike):
        name = os.fspath(source)
        load = partial(formats.load, name)
    elif isinstance(source, bytes):
        name = "bytes"
        load = partial(bytes, source)
    else:
        name = str(getattr(source, "name", "stream"))
        load = partial(decoding.read_all, source)
    pattern, _ = formats.decode(name, load, python_warning, ReadOptions())
    return pattern
