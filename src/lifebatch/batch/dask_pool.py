"""A pool of Dask workers, which may share no disk with us."""

import logging
import pkgutil
import sys
import threading
import time
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, TypeVar

import lifebatch
from lifebatch.batch.dispatch import WorkerDied
from lifebatch.batch.worker import Chunk, Finished, run_chunk
from lifebatch.errors import LifebatchError, StrictError, describe
from lifebatch.formats.rule_names import NAMES_TO_CHECK, doubt_about_name
from lifebatch.patterns import Rule
from lifebatch.run.rows import Row, failed

T = TypeVar("T")

CONNECT_SECONDS = 6
WORKER_SECONDS = 8  # to wait for a first worker
LOST_SECONDS = 30  # to wait for another, once all have gone, or for the scheduler to answer
# A function of ours would travel as bytecode, which crashes any other version of Python.
_ASK_RELEASE = (pkgutil.resolve_name, "lifebatch:__version__")


def _check_release(theirs: object, whose: str) -> None:
    ours = lifebatch.__version__
    if theirs != ours:
        found = f"lifebatch {theirs}" if isinstance(theirs, str) else "no lifebatch"
        raise LifebatchError(
            f"{whose} has {found}; install lifebatch {ours} there, and start it again"
        )


class _Answer(NamedTuple):
    """What a worker did, and what it left to us, since only we can see the rule files."""

    finished: Finished
    tables: dict[str, Rule]  # by the path of each output that holds only the table's name
    is_strict: bool

    def checked(self) -> Finished:
        return self.finished._replace(rows=list(map(self._checked_row, self.finished.rows)))

    def _checked_row(self, row: Row) -> Row:
        paths = [output.path for output in row.written if output.path in self.tables]
        doubts = filter(None, (doubt_about_name(self.tables[path], path) for path in paths))
        messages = [f"{row.seed}: {doubt}" for doubt in dict.fromkeys(doubts)]
        if messages and self.is_strict:
            return failed(row.seed, StrictError(messages[0]), row.checked)
        return row._replace(warnings=[*row.warnings, *messages])


def _run_once(chunk: Chunk) -> _Answer:
    """Dask would hand a chunk that kills its worker to three more, so a second try refuses.

    Nor can Dask stop a running task, so the task watches for its own cancelling.
    """
    import distributed

    dask: Any = distributed
    worker = dask.get_worker()
    task = worker.state.tasks[worker.get_current_task()]

    def check(generations: int) -> None:
        if task.state == "cancelled":
            raise LifebatchError("cancelled")

    begun = dask.Event(f"lifebatch-{task.key}")
    tables: dict[str, Rule] = {}
    before = NAMES_TO_CHECK.set(tables)
    try:
        if begun.is_set():
            raise WorkerDied
        begun.set()
        return _Answer(run_chunk(chunk, check), tables, chunk.recipe.is_strict)
    finally:
        NAMES_TO_CHECK.reset(before)
        begun.clear()


class DaskPool:
    is_remote = True

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise LifebatchError(
                "--scheduler needs the 'dask' extra, lifebatch[dask]; "
                f"run: {sys.executable} -m pip install distributed"
            ) from None
        # Standard error is for our own one-line messages.
        logging.disable(logging.CRITICAL)
        warnings.filterwarnings("ignore", module="distributed")
        self._address = address
        self._dask = distributed
        connect: Any = distributed.Client
        try:
            self._client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except Exception as error:
            cause = "no answer" if isinstance(error, OSError) else describe(error)
            raise LifebatchError(f"cannot reach a Dask scheduler at {address}: {cause}") from None
        try:
            self._check_scheduler()
            self.size = self._await_workers(WORKER_SECONDS)
            self._check_workers()
        except BaseException:
            self.close()
            raise

    def submit(self, chunk: Chunk) -> Future[_Answer]:
        try:
            future: Future[_Answer] = self._client.submit(_run_once, chunk, pure=False)
        except Exception:
            raise self._lost() from None
        return future

    def wait(self, future: Future[_Answer]) -> Finished:
        try:
            answer = self._patiently(future.result, lambda: self._await_workers(LOST_SECONDS))
        except (self._dask.KilledWorker, WorkerDied):
            raise WorkerDied("its Dask worker died: it crashed, or was killed for memory") from None
        return answer.checked()

    def close(self) -> None:
        with suppress(Exception):
            self._client.close(timeout=0.5)

    def _await_workers(self, seconds: float) -> int:
        """Returns how many tasks the cluster can run at once."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            if threads := sum(self._patiently(self._client.nthreads).values()):
                return int(threads)
            time.sleep(0.1)
        raise LifebatchError(f"the Dask scheduler at {self._address} has no workers; start one")

    def _check_scheduler(self) -> None:
        """It unpickles the work to pass it on, so it needs lifebatch just as its workers do."""

        def ask() -> object:
            try:
                return self._client.run_on_scheduler(*_ASK_RELEASE)
            except (ImportError, AttributeError):
                return None

        _check_release(self._patiently(ask), f"the Dask scheduler at {self._address}")

    def _check_workers(self) -> None:
        ask = partial(self._client.run, *_ASK_RELEASE, on_error="return")
        for worker, theirs in self._patiently(ask).items():
            _check_release(theirs, f"the worker at {worker}")

    def _patiently(self, call: Callable[[], T], meanwhile: Callable[[], object] | None = None) -> T:
        """Dask's calls wait for ever on a frozen scheduler, so each is made on a thread.

        It may take any time if ``meanwhile``, which is called each second, does not raise.
        """
        answer: Future[T] = Future()

        def ask() -> None:
            try:
                answer.set_result(call())
            except BaseException as error:
                answer.set_exception(error)

        threading.Thread(target=ask, daemon=True).start()
        while not wait([answer], 1 if meanwhile else LOST_SECONDS).done:
            if not meanwhile:
                raise self._lost()
            meanwhile()
        error = answer.exception()
        if error is None or isinstance(
            error, self._dask.KilledWorker | WorkerDied | LifebatchError
        ):
            return answer.result()
        if isinstance(error, OSError | CancelledError) or self._client.status != "running":
            raise self._lost()
        raise LifebatchError(f"the Dask cluster at {self._address} failed: {describe(error)}")

    def _lost(self) -> LifebatchError:
        return LifebatchError(f"the Dask scheduler at {self._address} has stopped answering")
