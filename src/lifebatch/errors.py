"""What lifebatch raises and warns of, and the wording that its messages share."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

Warn = Callable[[str], None]

CAUSE = "likely cause: "  # It starts the last line of a mismatch, if a cause is known.


class LifebatchError(Exception):
    """Bad input, bad usage, or an output that could not be written. The message is for users."""


class LimitError(LifebatchError):
    """The work is past one of the documented limits."""


class OutputError(LifebatchError):
    """An output could not be written. The message starts with its path."""


class StrictError(LifebatchError):
    """A warning, under ``--strict``. It says what it is about, so nothing is put before it."""

    def __init__(self, warning: str) -> None:
        super().__init__(f"{warning} (a warning, which --strict makes an error)")


class LifebatchWarning(UserWarning):
    """The work went on, but the result may not be what was meant."""


def python_warning(message: str) -> None:
    warnings.warn(message, LifebatchWarning, stacklevel=2)


def describe(error: BaseException) -> str:
    """The cause of any failure, in one line."""
    if isinstance(error, LifebatchError):
        return str(error)
    if isinstance(error, MemoryError):
        return "out of memory; try a smaller grid or fewer --jobs"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return " ".join(f"{type(error).__name__}: {error}".split())


def closest(typed: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    from difflib import get_close_matches

    matches = get_close_matches(typed.lower(), sorted(known), n=1, cutoff=likeness)
    return matches[0] if matches else None


def suggest(typed: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name."""
    names = sorted(known)
    if close := closest(typed, names):
        return f"did you mean {close!r}?"
    return f"choose from {', '.join(names)}" if names else "there are none"


def brief(text: str) -> str:
    """The start of a piece of input, short enough to quote."""
    return text if len(text) <= 120 else text[:117] + "..."


def printable(text: str) -> str:
    """The text with its control characters and undecodable bytes spelled out."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


@contextmanager
def naming(name: str, line: Callable[[], int | None] = lambda: None) -> Iterator[None]:
    """Puts a file's name, and the line if there is one, before any error."""
    try:
        yield
    except StrictError:
        raise
    except LifebatchError as error:
        place = f"{name}:{line()}" if line() else name
        raise type(error)(f"{place}: {error}") from None


@contextmanager
def public_errors() -> Iterator[None]:
    """For the library's functions: our own kinds of error are no part of its API."""
    try:
        yield
    except LifebatchError as error:
        kind = LimitError if isinstance(error, LimitError) else LifebatchError
        if type(error) is kind or not type(error).__module__.startswith("lifebatch."):
            raise
        raise kind(str(error)) from error.__cause__
