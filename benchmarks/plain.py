"""Builds plain.c for each vector width that runs here, and gives it cells in its own layout."""

import ctypes
from pathlib import Path

import numpy as np

from benchmarks.harness import output
from lifebatch.engines import vector_sets

SOURCE = Path(__file__).with_name("plain.c")
# For each of our vector sets, the plain kernel's words in a vector and the compiler's flags.
BUILDS = {
    "avx512vl": (8, ["-mavx512f"]),
    "avx2": (4, ["-mavx2"]),
    "sse2": (2, []),
    "neon": (2, []),
}


class PlainKernel:
    def __init__(self, lanes, flags):
        library = Path(f"plain{lanes}.so").resolve()
        output("cc", "-O3", "-shared", "-fPIC", f"-DLANES={lanes}", *flags, SOURCE, "-o", library)
        self._evolve = ctypes.CDLL(str(library)).evolve
        self._evolve.argtypes = [ctypes.c_void_p] * 2 + [ctypes.c_size_t] * 2
        self._lanes = lanes

    def load(self, cells):
        self._side = side = len(cells)
        self._grid = self._blank()
        self._spare = self._blank()
        by_word = cells.reshape(side, 64, -1).transpose(0, 2, 1)
        packed = np.ascontiguousarray(np.packbits(by_word, axis=2, bitorder="little"))
        self._grid[:, : side // 64] = packed.view(np.uint64)[..., 0]

    def advance(self, generations):
        assert generations % 2 == 0
        self._evolve(self._grid.ctypes.data, self._spare.ctypes.data, self._side, generations)

    def cells(self):
        words = self._grid[:, : self._side // 64, None].copy()
        by_word = np.unpackbits(words.view(np.uint8), axis=2, bitorder="little")
        return by_word.transpose(0, 2, 1).reshape(self._side, self._side)

    def _blank(self):
        """Rows that start on a cache line, with room on every side."""
        stride = self._side // 64 + self._lanes
        memory = np.zeros((self._side + 5) * stride, np.uint64)
        start = 2 * stride + -memory[2 * stride :].ctypes.data % 64 // 8
        return memory[start : start + self._side * stride].reshape(-1, stride)


def plain_kernels():
    return [PlainKernel(*build) for name, build in BUILDS.items() if name in vector_sets()]
