"""A real Dask scheduler and workers on 127.0.0.1, in a folder of their own."""

import gzip
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from table_oracle import ant

from helpers import GLIDER, files, needs_signals, save, spawn, wait_for

LOCAL = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"
SOUPS = ("run", "--soup", "1..3000", "--size", 24, "--symmetry", "C4", "-n", 10)


FATAL = """
import os, lifebatch

class Fatal(lifebatch.Exporter):
    def add(self, pattern):
        if pattern.grid.population == 3:
            os._exit(9)
"""


def unused_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Cluster(ExitStack):
    def __init__(self, folder, **environment):
        super().__init__()
        self.folder, port = folder, unused_port()
        self.address = f"tcp://127.0.0.1:{port}"
        self.scheduler = self.start(f"scheduler --port {port}", "Scheduler at", **environment)

    def add_worker(self, **environment):
        return self.start(
            f"worker {self.address} --no-nanny --nthreads 1", "Registered to", **environment
        )

    def start(self, command, ready, **environment):
        log = self.folder / f"{time.monotonic_ns()}.log"
        with log.open("w") as file:
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *f"{command} {LOCAL}".split()],
                cwd=self.folder,
                stderr=file,
                env=os.environ | environment,
            )
        self.callback(process.wait)
        self.callback(process.kill)
        wait_for(lambda: ready in log.read_text())
        return process


@pytest.fixture
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as started:
        yield started


def test_rule_tables_travel(cli, cluster, monkeypatch):
    cluster.add_worker()
    save("seeds/Ant.rule", ant().text())
    monkeypatch.setenv("LIFEBATCH_RULES", os.path.dirname(save("rules/Far.rule", ant().text())))
    for name in ("Ant", "Far"):
        save(f"seeds/{name}.rle.gz", gzip.compress(f"x = 1, y = 1, rule = {name}\nB!".encode()))
    for rule in [(), ("--rule", "Far"), ("--rule", "rules/Far.rule")]:
        run = ("run", "seeds", "--report", "-", *rule)
        assert cli.ok(*run, "--scheduler", cluster.address) == cli.ok(*run)
    run = ("run", "--soup", "1..3", "--rule", "Far")
    assert cli.ok(*run, "--scheduler", cluster.address) == cli.ok(*run)


def test_a_tables_name_is_checked_in_our_folders_and_not_the_workers(cli, cluster):
    cluster.add_worker()
    save("seeds/Ant.rule", ant().text())
    run = (
        "run",
        save("seeds/a.rle", "x = 1, y = 1, rule = Ant\nB!"),
        "--rule=seeds/Ant.rule",
        "--final",
    )
    remote = ("--scheduler", cluster.address)
    cli.ok(*run, "seeds/b.rle", "--strict", *remote)
    assert cli.refused(*run, "b.rle", "--strict", *remote) == cli.refused(*run, "b.rle", "--strict")
    assert not Path("b.rle").exists()
    for path in ("b.rle", "-"):
        assert "finds no table" in cli(*run, path, *remote).err


def test_a_worker_reverses_an_animation(cli, cluster):
    cluster.add_worker()
    run = ("run", "--soup", 1, "-n", 5, "--reverse", "-o")
    cli.ok(*run, "a.gif", "--scheduler", cluster.address)
    cli.ok(*run, "b.gif")
    assert Path("a.gif").read_bytes() == Path("b.gif").read_bytes()


def test_a_seeds_own_table_is_not_lost(cli, cluster):
    cluster.add_worker()
    own = "x = 1, y = 1, rule = Mine\nB!\n" + ant().text()
    seed = save("seeds/a.rle", own)
    command = ("run", "seeds", "-n", 1, "--final", "seeds/{name}", "--scheduler", cluster.address)
    assert "would be lost" in cli.refused(*command, "--rule", "B2/S/9")
    assert Path(seed).read_text() == own
    cli.ok(*command)
    assert "Gen=1" in Path(seed).read_text()
    assert "@RULE Mine\n" in Path(seed).read_text()


def test_files_travel_and_a_killed_worker_loses_nothing(cli, cluster):
    victim, _ = cluster.add_worker(), cluster.add_worker()
    seeds = save("a.rle", GLIDER), save("b.rle", "3o!"), "absent.rle"
    remote = ("--scheduler", cluster.address)
    golden = ("run", *seeds, "--expect", "golden/{stem}.rle.gz")
    assert cli(*golden, "--update", *remote).status == 2
    assert files() == ["a.rle", "b.rle", "golden/a.rle.gz", "golden/b.rle.gz"]
    assert cli(*golden, "-n", 4, "--final", "{stem}.txt", *remote) == cli(
        *golden, "-n", 4, "--final", "{stem}.cells"
    )
    assert Path("a.txt").read_text() == Path("a.cells").read_text()

    with spawn(*SOUPS, *remote) as run:
        head = [run.stdout.readline() for _ in range(20)]
        victim.kill()
        report = b"".join([*head, run.stdout.read()])
        assert (run.wait(), run.stderr.read()) == (0, b"")
    assert report.decode() == cli.ok(*SOUPS, "--jobs", 1)


@needs_signals
def test_a_stopped_run_stops_on_its_worker_too(cluster):
    worker = psutil.Process(cluster.add_worker().pid)
    endless = "--soup 1 --size 99 --rule B34/S34 -n 1e15 --every 1e14 --video a.mp4"
    with spawn("run", *endless.split(), "--scheduler", cluster.address) as run:
        try:
            wait_for(worker.children)  # ffmpeg
        finally:
            run.terminate()
    wait_for(lambda: not worker.children())
    assert (run.returncode, files()) == (143, [])


def test_no_workers_and_workers_on_another_release(cli, cluster, monkeypatch):
    monkeypatch.setattr("lifebatch.batch.dask_pool.WORKER_SECONDS", 0.3)
    assert "has no workers" in cli.refused(*SOUPS, "--scheduler", cluster.address)
    save(cluster.folder / "old/lifebatch.py", "__version__ = '0.1'")
    cluster.add_worker(PYTHONPATH=str(cluster.folder / "old"))
    assert "has lifebatch 0.1; install" in cli.refused(*SOUPS, "--scheduler", cluster.address)


@pytest.mark.parametrize(
    ("module", "found"),
    [("raise ModuleNotFoundError", "no lifebatch"), ("__version__ = '0.1'", "lifebatch 0.1")],
)
def test_a_scheduler_without_this_release(cli, tmp_path_factory, module, found):
    folder = tmp_path_factory.mktemp("cluster")
    save(folder / "other/lifebatch.py", module)
    with Cluster(folder, PYTHONPATH=str(folder / "other")) as cluster:
        said = cli.refused(*SOUPS, "--scheduler", cluster.address)
    assert f"scheduler at {cluster.address} has {found}; install lifebatch" in said


def test_an_unreachable_scheduler(cli, monkeypatch):
    monkeypatch.setattr("lifebatch.batch.dask_pool.CONNECT_SECONDS", 0.3)
    address = f"tcp://127.0.0.1:{unused_port()}"
    assert f"cannot reach a Dask scheduler at {address}" in cli.refused(
        *SOUPS, "--scheduler", address
    )


def test_a_missing_extra(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "lifebatch[dask]" in cli.refused(*SOUPS, "--scheduler", "tcp://127.0.0.1:1")


def test_a_fatal_seed_kills_no_more_than_two_workers(cli, cluster):
    site = cluster.folder / "site"
    save(
        site / "fatal.py",
        FATAL,
    )
    save(site / "fatal-1.dist-info/METADATA", "Name: fatal\nVersion: 1\n")
    save(site / "fatal-1.dist-info/entry_points.txt", "[lifebatch.exporters]\nfatal = fatal:Fatal")
    path = os.pathsep.join(filter(None, [str(site), os.environ.get("PYTHONPATH")]))
    workers = [cluster.add_worker(PYTHONPATH=path) for _ in range(3)]
    seeds = save("a.rle", "3o!"), save("b.rle", GLIDER)
    options = ("--export", "fatal={stem}", "--report", "-", "--scheduler", cluster.address)
    with spawn("run", *seeds, *options, env=os.environ | {"PYTHONPATH": path}) as run:
        assert re.findall(rb"rle,(\w+)", run.communicate()[0]) == [b"error", b"ok"]
    assert [worker.poll() for worker in workers].count(None) == 1


@pytest.mark.parametrize("stop", [psutil.Process.suspend, psutil.Process.kill])
def test_a_scheduler_that_freezes_or_dies(cli, cluster, monkeypatch, stop):
    scheduler = psutil.Process(cluster.scheduler.pid)

    def stop_it(report, result):
        stop(scheduler)

    monkeypatch.setattr("lifebatch.batch.dask_pool.LOST_SECONDS", 2)
    monkeypatch.setattr("lifebatch.batch.report.Report.add", stop_it)
    cluster.add_worker()
    assert cli.refused(*SOUPS, "--scheduler", cluster.address).endswith("has stopped answering\n")
