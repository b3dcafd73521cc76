"""Small things that several built-in exporters need."""

import os
from importlib.util import find_spec

from lifebatch import LifebatchError


def extension(path: str) -> str:
    return os.path.splitext(path.lower().removesuffix(".gz"))[1]


def require_extra(module: str, extra: str) -> None:
    if find_spec(module) is None:
        package = module.replace("_", "-")
        raise LifebatchError(
            f"this needs the {extra!r} extra, lifebatch[{extra}]; run: pip install {package}"
        )
