"""Measures lifebatch against plain scripts and its peers: ``python -m benchmarks --help``."""

import compileall
import contextlib
import shutil
import tempfile
from pathlib import Path

import click

import lifebatch
from benchmarks import (
    analysis,
    arrays,
    batches,
    checking,
    choice,
    families,
    far,
    files,
    kernel,
    pictures,
    plane,
    player,
    tables,
    watching,
)
from benchmarks.harness import Peers
from lifebatch.cli import tune_for_speed

MODULES = (kernel, files, pictures, player, batches, plane, choice, watching, analysis)
MODULES += (families, tables, far, checking, arrays)
SUITES = {suite.__name__.partition(".")[2]: suite for suite in MODULES}
PROGRAM = click.Path(exists=True, dir_okay=False, resolve_path=True)


@click.command()
@click.argument("suites", nargs=-1, type=click.Choice(list(SUITES)))
@click.option("--bgolly3", type=PROGRAM, default=shutil.which("bgolly"), help="bgolly 3.3.")
@click.option("--bgolly5", type=PROGRAM, help="bgolly 5.1.")
@click.option("--lifealg", type=PROGRAM, help="The program of rokicki/lifealg.")
@click.option("--census", type=PROGRAM, help="A driver of apgsearch: see docs/performance.md.")
@click.option("--gifsicle", type=PROGRAM, default=shutil.which("gifsicle"))
@click.option(
    "--patterns",
    type=click.Path(exists=True, file_okay=False, resolve_path=True),
    help="A folder of pattern files, with those that docs/performance.md names among them.",
)
@click.option(
    "--rules",
    type=click.Path(exists=True, file_okay=False, resolve_path=True),
    help="Golly's folder of .rule files.",
)
def main(suites, **peers):
    """Prints a Markdown table for each suite. A row whose peer is not given is left out."""
    tune_for_speed()  # so that the plain NumPy baselines have every advantage that lifebatch has
    # pip does this as it installs, but not for a clone. Without it, each command may compile anew.
    compileall.compile_dir(Path(lifebatch.__file__).parent, quiet=1)
    for name in suites or SUITES:
        print(f"\n### {name}\n\n| case | lifebatch | against | result |")
        print("|---|---|---|---|")
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            for row in SUITES[name].measure(Peers(**peers)):
                print(row, flush=True)


main()
