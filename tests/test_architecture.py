"""Imports point one way, from the command line down to the values."""

import ast
from pathlib import Path

import pytest

import lifebatch

PACKAGE = Path(lifebatch.__file__).parent
LAYERS = [
    "errors",
    "limits box rule_syntax",
    "rule topology grids",
    "pattern soup outputs",
    "placement formats engines paths",
    "cycles checks seeds",
    "world exporters",
    "simulation classify recipe",
    "api job",
    "batch report",
    "processes cluster",
    "cli",
    "__init__ __main__",
]
HEIGHT = {name: height for height, layer in enumerate(LAYERS) for name in layer.split()}
MODULES = sorted(str(path.relative_to(PACKAGE)) for path in PACKAGE.rglob("*.py"))


def imports(module):
    for node in ast.walk(ast.parse((PACKAGE / module).read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)


@pytest.mark.parametrize("module", MODULES)
def test_imports_point_down(module):
    own = Path(module).parts[0].removesuffix(".py")
    is_built_in_exporter = own == "exporters" and Path(module).stem not in ("base", "registry")
    for top, *rest in imports(module):
        assert top != "click" or own == "cli"
        if top == "lifebatch" and rest and rest[0] not in (own, "__version__"):
            if is_built_in_exporter:
                assert rest[0] in lifebatch.__all__
            else:
                assert HEIGHT[rest[0]] < HEIGHT[own]
