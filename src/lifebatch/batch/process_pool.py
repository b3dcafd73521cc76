"""A pool of local processes that outlives its workers, and leaves none behind."""

import io
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, nullcontext, redirect_stderr

from lifebatch.batch.dispatch import WorkerDied
from lifebatch.batch.worker import Chunk, Finished, run_chunk
from lifebatch.files.staging import STOPPING_SIGNALS

GRACE_SECONDS = 0.4
WAKING_SECONDS = 0.2
WINDOWS_MOST_WORKERS = 61


class _Stopped(BaseException):
    pass


class ProcessPool:
    is_remote = False

    def __init__(self, size: int) -> None:
        self.size = min(size, WINDOWS_MOST_WORKERS) if sys.platform == "win32" else size
        self._executor: ProcessPoolExecutor | None = None
        self._running: set[Future[Finished]] = set()

    def submit(self, chunk: Chunk) -> Future[Finished]:
        if not self._executor:
            # Forking spares each worker NumPy's import, but is safe only on Linux.
            context = multiprocessing.get_context("fork" if sys.platform == "linux" else None)
            self._executor = ProcessPoolExecutor(self.size, context, _start_worker)
        try:
            with _signals_blocked():
                future = self._executor.submit(_run_until_stopped, chunk)
        except BrokenProcessPool as error:
            future = Future()
            future.set_exception(error)
        self._running.add(future)
        return future

    def wait(self, future: Future[Finished]) -> Finished:
        try:
            # On Windows, Ctrl-C is heard only once a wait has ended.
            while not future.done():
                wait([future], WAKING_SECONDS)
            return future.result()
        except BrokenProcessPool:
            # One death breaks the executor, and every future that it holds.
            if future in self._running:
                self.close()
            raise WorkerDied(
                "its worker process died: it crashed, or was killed for memory"
            ) from None
        finally:
            self._running.discard(future)

    def close(self) -> None:
        if not self._executor:
            return
        # On Windows, an executor that loses its workers prints a traceback for each unsent chunk.
        with redirect_stderr(io.StringIO()) if sys.platform == "win32" else nullcontext():
            _stop_workers()
            self._executor.shutdown()
        self._executor = None
        self._running = set()


def _stop_workers() -> None:
    workers = multiprocessing.active_children()
    for worker in workers:
        worker.terminate()
    deadline = time.monotonic() + GRACE_SECONDS
    for worker in workers:
        worker.join(max(0, deadline - time.monotonic()))
        worker.kill()
        worker.join()


@contextmanager
def _signals_blocked() -> Iterator[None]:
    """A forked worker has the parent's handlers, and must hear nothing until it has its own."""
    if sys.platform != "linux":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, STOPPING_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker() -> None:
    # These two are for the parent to act on. Windows has no SIGHUP.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if sys.platform == "linux":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOPPING_SIGNALS)
    threading.Thread(target=_follow_parent, daemon=True).start()


def _follow_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)


def _run_until_stopped(chunk: Chunk) -> Finished:
    """SIGTERM unwinds the job, so that an exporter can stop what it started."""

    def stop(number: int, frame: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        raise _Stopped

    try:
        try:
            signal.signal(signal.SIGTERM, stop)
            return run_chunk(chunk)
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
    except _Stopped:
        os._exit(1)
