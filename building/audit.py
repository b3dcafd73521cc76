"""Holds a Linux wheel to its tag: ``python -m building.audit WHEEL``.

``auditwheel show`` says what a wheel is fit for, but succeeds whatever that is.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

TAG = re.compile(r"(\w+linux)_(\d+)_(\d+)_(\w+)")
# Zig links with musl under musl's own name, and auditwheel knows only Alpine's name for it.
# musl's loader takes either to mean itself.
MUSL = "libc.so"


def is_within(needed: str, claimed: str) -> bool:
    """Whether what needs one platform tag runs on every system of another."""
    need = TAG.fullmatch(needed)
    claim = TAG.fullmatch(claimed)
    if not (need and claim) or need.group(1, 4) != claim.group(1, 4):
        return False
    return (int(need[2]), int(need[3])) <= (int(claim[2]), int(claim[3]))


def faults_in(found: dict[str, Any], tag: str) -> list[str]:
    """What is wrong with a wheel that has this tag, going by auditwheel's findings."""
    libraries = set(found["external_libs"])
    needed = found["overall_tag"]
    if tag.startswith("musllinux") and MUSL in libraries:
        libraries.remove(MUSL)
        needed = found["sym_tag"]
    faults = [f"needs the library {name}" for name in sorted(libraries)]
    if found["unsupported_isa"]:
        faults.append("needs instructions that some processors lack")
    if not is_within(needed, tag):
        faults.append(f"is fit only for {needed}")
    return faults


def main(wheel: Path) -> None:
    # With no folders to search, this machine's libraries cannot pass for another system's.
    options = ["--json", "--ldpaths", ""]
    command = [sys.executable, "-m", "auditwheel", "show", *options, str(wheel)]
    found = json.loads(subprocess.check_output(command))
    if faults := faults_in(found, wheel.stem.rpartition("-")[2]):
        sys.exit(f"{wheel.name} {', and '.join(faults)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
