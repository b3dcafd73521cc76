"""The values of an exporter's options, from the command line or the library."""

from collections.abc import Mapping
from typing import Any

from lifebatch.core import Box
from lifebatch.errors import LifebatchError, describe, suggest
from lifebatch.exporters.base import Exporter, Option


def spelled(key: str) -> str:
    """An option's name as the command line has it."""
    return key.replace("_", "-")


def options_of(exporter: type[Exporter]) -> dict[str, Option]:
    return {spelled(option.name): option for option in exporter.options}


def settings_for(
    name: str, exporter: type[Exporter], given: Mapping[str, object]
) -> dict[str, Any]:
    """The value of each of an exporter's options: parsed if it is given, or else the default."""
    options = options_of(exporter)
    settings = {option.name: option.default for option in options.values()}
    for key, value in given.items():
        option = options.get(spelled(key))
        if not option:
            raise LifebatchError(
                f"exporter {name!r} has no option {key!r}; {suggest(key, options)}"
            )
        settings[option.name] = parsed(option, value, f"{name}.{key}")

    return settings


def parsed(option: Option, value: object, called: str) -> Any:
    """``called`` is what the user called the option, for an error."""
    text = _as_typed(value)
    try:
        return option.parse(text)
    except Exception as error:
        cause = str(error) if isinstance(error, ValueError) else describe(error)
        raise LifebatchError(f"{called} cannot be {text!r}: {cause}") from None


def _as_typed(value: object) -> str:
    """An option parses text, so what the library was given is spelled as it would be typed."""
    if isinstance(value, Box):
        value = value.x, value.y, value.width, value.height
    if isinstance(value, tuple | list):
        return ",".join(map(str, value))
    return str(value)
