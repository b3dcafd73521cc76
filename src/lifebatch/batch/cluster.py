"""A pool of Dask workers, which may share no disk with us."""

import logging
import time
import warnings
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

import lifebatch
from lifebatch.batch.dispatch import Chunk, Finished, WorkerDied, run_chunk
from lifebatch.errors import LifebatchError, describe

CONNECT_SECONDS = 6
WORKER_SECONDS = 8  # to wait for a first worker
LOST_SECONDS = 30  # to wait for another, once all have gone


def _run_until_cancelled(chunk: Chunk) -> Finished:
    """Dask cannot stop a running task, so the task watches for its own cancelling."""
    from distributed import get_worker

    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]

    def check(generations: int) -> None:
        if task.state == "cancelled":
            raise LifebatchError("cancelled")

    return run_chunk(chunk, check)


class DaskPool:
    is_remote = True

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise LifebatchError(
                "--scheduler needs the 'dask' extra, lifebatch[dask]; run: pip install distributed"
            ) from None
        # Standard error is for our own one-line messages.
        logging.disable(logging.CRITICAL)
        warnings.filterwarnings("ignore", module="distributed")
        self._address, self._dask = address, distributed
        connect: Any = distributed.Client
        try:
            self._client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except Exception as error:
            cause = "no answer" if isinstance(error, OSError) else describe(error)
            raise LifebatchError(f"cannot reach a Dask scheduler at {address}: {cause}") from None
        try:
            self.size = self._await_workers(WORKER_SECONDS)
            self._check_releases()
        except BaseException:
            self.close()
            raise

    def submit(self, chunk: Chunk) -> Future[Finished]:
        future: Future[Finished] = self._client.submit(_run_until_cancelled, chunk, pure=False)
        return future

    def wait(self, future: Future[Finished]) -> Finished:
        while True:
            try:
                return future.result(timeout=1)
            except TimeoutError:
                self._await_workers(LOST_SECONDS)
            except self._dask.KilledWorker:
                raise WorkerDied("each Dask worker that ran it died") from None
            except Exception as error:
                raise self._failure(error) from None

    def close(self) -> None:
        with suppress(Exception):
            self._client.close(timeout=0.5)

    def _await_workers(self, seconds: int) -> int:
        """Returns how many tasks the cluster can run at once."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            try:
                if threads := sum(self._client.nthreads().values()):
                    return int(threads)
            except Exception as error:
                raise self._failure(error) from None
            time.sleep(0.1)
        raise LifebatchError(f"the Dask scheduler at {self._address} has no workers; start one")

    def _check_releases(self) -> None:
        def release() -> str:  # nested, so that it travels whole to a worker that lacks us
            try:
                return f"lifebatch {__import__('lifebatch').__version__}"
            except (ImportError, AttributeError):
                return "no lifebatch"

        ours = f"lifebatch {lifebatch.__version__}"
        try:
            releases = self._client.run(release, on_error="ignore")
        except Exception as error:
            raise self._failure(error) from None
        for worker, theirs in releases.items():
            if theirs != ours:
                raise LifebatchError(f"the worker at {worker} has {theirs}; install {ours} there")

    def _failure(self, error: Exception) -> LifebatchError:
        return LifebatchError(f"the Dask cluster at {self._address} failed: {describe(error)}")
