"""Small things that several built-in exporters need."""

import os
from importlib.util import find_spec

from lifebatch.errors import LifebatchError

_TELLING = "apng cells csv gif jpeg jpg json lif life mc mp4 pdf png rle svg webm webp"


def extension(path: str) -> str:
    return os.path.splitext(path.lower().removesuffix(".gz"))[1]


def check_extension(path: str, *own: str) -> None:
    """Refuses a name that promises another kind of file, as ``--gif *.rle`` gives by mistake."""
    if extension(path)[1:] in _TELLING.split() and extension(path) not in own:
        raise LifebatchError(f"this output is not {extension(path)}; name it {' or '.join(own)}")


def require_extra(module: str, extra: str) -> None:
    if find_spec(module) is None:
        package = module.replace("_", "-")
        raise LifebatchError(
            f"this needs the {extra!r} extra, lifebatch[{extra}]; run: pip install {package}"
        )
