"""Output paths, and their ``{stem}``, ``{name}`` and ``{gen}``."""

import os
import re
from dataclasses import dataclass

from lifebatch.errors import LifebatchError, suggest
from lifebatch.job.staging import descriptor_of

FIELDS = ("stem", "name", "gen")
_FIELD = re.compile(r"\{(\w*)\}")
_TELLING = "apng cells csv gif jpeg jpg json lif life mc mp4 pdf png rle svg webm webp"


def extension_of(path: str) -> str:
    """In lower case, looking through ``.gz``."""
    return os.path.splitext(path.lower().removesuffix(".gz"))[1]


def check_extension(path: str, *own: str) -> None:
    """Refuses a name that promises another kind of file, as ``--gif *.rle`` gives by mistake."""
    if extension_of(path)[1:] in _TELLING.split() and extension_of(path) not in own:
        raise LifebatchError(f"this output is not {extension_of(path)}; name it {' or '.join(own)}")


def fields_of(template: str) -> set[str]:
    fields = set(_FIELD.findall(template))
    if unknown := fields - set(FIELDS):
        typed = min(unknown)
        raise LifebatchError(f"{template}: unknown field {{{typed}}}; {suggest(typed, FIELDS)}")
    return fields


@dataclass(frozen=True)
class OutputPath:
    """A template, for one seed. It is filled in once, so a seed's own braces stay as they are."""

    template: str
    stem: str = ""
    name: str = ""

    @property
    def is_numbered(self) -> bool:
        return "{gen}" in self.template

    def filled(self, gen: str = "{gen}") -> str:
        values = {"stem": self.stem, "name": self.name, "gen": gen}
        return _FIELD.sub(lambda field: values[field[1]], self.template)

    def numbered(self, generation: int, digits: int) -> str:
        return self.filled(f"{generation:0{digits}}")


def identity(path: str) -> str:
    descriptor = descriptor_of(path)
    return os.path.realpath(path) if descriptor is None else f"descriptor {descriptor}"
