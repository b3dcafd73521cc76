"""The pool of local processes, at moments that a whole run meets only by chance."""

import threading
import time

import pytest

from lifebatch.batch.process_pool import ProcessPool


class SlowToSend:
    def __init__(self):
        self.is_on_its_way = threading.Event()

    def __reduce__(self):
        self.is_on_its_way.set()
        time.sleep(1)
        return int, ()


class Unsendable:
    def __reduce__(self):
        raise OSError("cannot be sent")


def test_a_pool_closed_while_it_sends_a_chunk_says_nothing(capfd):
    pool = ProcessPool(2)
    chunk = SlowToSend()
    pool.submit(chunk)
    assert chunk.is_on_its_way.wait(30)
    pool.close()
    assert capfd.readouterr().err == ""


def test_a_chunk_that_cannot_be_sent_raises_its_error():
    pool = ProcessPool(2)
    try:
        with pytest.raises(OSError, match="cannot be sent"):
            pool.wait(pool.submit(Unsendable()))
    finally:
        pool.close()
