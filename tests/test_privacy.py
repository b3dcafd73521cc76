"""An underscore means "mine": no module uses another's underscored names."""

import ast
import re
from pathlib import Path

import lifebatch

PACKAGE = Path(lifebatch.__file__).parent
PUBLIC = {"_exit", "_replace"}  # of os, and of a NamedTuple


def borrowed(source):
    made, used = set(), set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom):
            used |= {*node.module.split("."), *(alias.name for alias in node.names)}
        elif isinstance(node, ast.FunctionDef):
            made.add(node.name)
        elif isinstance(node, ast.Attribute):
            (made if isinstance(node.ctx, ast.Store) else used).add(node.attr)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            made.add(node.id)
    return {name for name in used - made if re.match("_[^_]", name)} - PUBLIC


def test_the_check_sees_a_borrowed_name():
    assert borrowed("from a import _b\nc._d()\nself._e = self._e") == {"_b", "_d"}


def test_no_module_borrows_one():
    found = {
        str(path): borrowed(path.read_text(encoding="utf-8")) for path in PACKAGE.rglob("*.py")
    }
    assert {path: names for path, names in found.items() if names} == {}
