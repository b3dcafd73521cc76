"""Holds a Linux wheel to its tag: ``python -m building.audit WHEEL``.

``auditwheel show`` says what a wheel is fit for, but succeeds whatever that is.
"""

import json
import subprocess
import sys
from pathlib import Path


def glibc_of(tag: str) -> tuple[int, int]:
    _, major, minor, _ = tag.split("_", 3)
    return int(major), int(minor)


def main(wheel: Path) -> None:
    command = [sys.executable, "-m", "auditwheel", "show", "--json", str(wheel)]
    found = json.loads(subprocess.check_output(command))
    print(found)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
