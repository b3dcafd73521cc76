"""The limits that several layers share. docs/limits.md lists them all."""

from operator import index

from lifebatch.errors import LifebatchError, LimitError, brief

MIB = 1 << 20
MAX_CELLS = 1 << 32
MAX_COORDINATE = 1 << 62
MAX_GENERATION = (1 << 63) - 1
MAX_FILE_BYTES = 512 * MIB
MAX_JSON_BYTES = 128 * MIB
MAX_PIXELS = 1 << 28
MAX_EXPORTED = 1 << 32  # generations in one output, which take hours even as bare counts
MAX_NUMBERED_FILES = 100_000
DEFAULT_MAX_MEMORY = 2048 * MIB
MAX_DIGITS = 19

TOO_FAR = "a cell lies past the limit of 2^62 cells from the origin"


def whole_number(digits: str) -> int:
    """Reads digits that a pattern has already matched, refusing the absurdly long."""
    if len(digits.lstrip("+-0")) > MAX_DIGITS or len(digits) > 100:
        raise LimitError(f"the number {brief(digits)} is past the limit of {MAX_DIGITS} digits")
    return int(digits)


def check_generation(generation: int) -> int:
    generation = index(generation)
    if generation < 0:
        raise LifebatchError(f"generations cannot be negative, as {generation} is")
    if generation > MAX_GENERATION:
        raise LimitError(f"generation {generation} is past the limit of 2^63 - 1")
    return generation


def fits_in_memory(width: int, height: int) -> bool:
    # A row takes at least a word, so a very thin grid costs more than its cells suggest.
    return max(width, 32) * height <= MAX_CELLS


def check_grid_size(width: int, height: int, planes: int = 1) -> None:
    if not fits_in_memory(width, height * planes):
        thin = ", a row counting as at least 32" if width < 32 else ""
        deep = f", each counting as {planes} for its states" if planes > 1 else ""
        raise LimitError(
            f"a {width}x{height} grid is past the limit of 2^32 ({MAX_CELLS:,}) cells{thin}{deep}; "
            "--edges none runs it on the unbounded plane"
        )


def in_bytes(size: int) -> str:
    for unit, name in ((1024 * MIB, "GiB"), (MIB, "MiB"), (1024, "KiB")):
        if size >= unit:
            return f"{size / unit:g} {name}"
    return f"{size} bytes"
