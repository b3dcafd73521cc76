"""Streams frames to the ffmpeg that imageio-ffmpeg provides.

imageio's own writer neither checks ffmpeg's exit status nor can stop it, so a full disk would pass
for success and Ctrl-C would wait for the encoder. The process is therefore run here.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from typing import BinaryIO

import numpy as np

from lifebatch.core.painting import DEAD, Pixels
from lifebatch.errors import LifebatchError
from lifebatch.exporters.drawing.raster import Raster

CODECS = {
    ".mp4": "-c:v libx264 -preset veryfast -crf 18 -tune animation -movflags +faststart -f mp4",
    ".webm": "-c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 4 -row-mt 1 -f webm",
}
# What browsers play, with the colours stated so that they are not guessed from the size.
BROWSER_SAFE = (
    "-vf scale=out_color_matrix=bt709,format=yuv420p,"
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 -fflags +bitexact"
)


def encoded_size(extension: str, raster: Raster) -> tuple[int, int]:
    """Browsers want chroma at half resolution, which suits even sides. Only H.264 insists."""
    if raster.is_fitted and extension == ".webm":
        return raster.width, raster.height
    return raster.width + raster.width % 2, raster.height + raster.height % 2


class FfmpegEncoder:
    def __init__(self, extension: str, raster: Raster, fps: float, cleanup: ExitStack) -> None:
        from imageio_ffmpeg import get_ffmpeg_exe

        self._raster = raster
        width, height = encoded_size(extension, raster)
        self._padding = (0, height - raster.height), (0, width - raster.width)
        # ffmpeg reads a whole palette, as BGRA, after each frame.
        self._palette = np.full((256, 4), 255, np.uint8)
        self._palette[: len(raster.palette.colours), :3] = raster.palette.colours[:, ::-1]
        self._log = cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self._path, inherited = _scratch_file(cleanup)
        source = f"-v error -y -f rawvideo -pix_fmt pal8 -s {width}x{height} -r {fps} -i -"
        command = [get_ffmpeg_exe(), *f"{source} {CODECS[extension]} {BROWSER_SAFE}".split()]
        self._process = subprocess.Popen(
            [*command, self._path],
            stdin=subprocess.PIPE,
            stdout=self._log,
            stderr=self._log,
            pass_fds=inherited,
        )
        cleanup.callback(self._stop)

    def show(self, cells: Pixels, frames: int) -> None:
        pixels = np.pad(self._raster.enlarged(cells), self._padding, constant_values=DEAD)
        assert self._process.stdin
        try:
            self._process.stdin.writelines([pixels.data, self._palette.data] * frames)
        except OSError:  # Windows reports a closed pipe as an invalid argument
            raise self._failure() from None

    def finish(self, stream: BinaryIO) -> None:
        self._process.communicate()
        if self._process.returncode:
            raise self._failure()
        with open(self._path, "rb") as video:
            shutil.copyfileobj(video, stream)

    def _stop(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:
            pass  # leaving the block closes the pipe and reaps the process

    def _failure(self) -> LifebatchError:
        status = self._process.wait()
        self._log.seek(0)
        said = self._log.readline().decode(errors="replace").strip()
        return LifebatchError(f"ffmpeg failed: {said or f'status {status}'}")


def _scratch_file(cleanup: ExitStack) -> tuple[str, list[int]]:
    """A path, and the descriptors that ffmpeg needs to open it.

    Both containers go back to fill in their index, so they cannot be written to a pipe. Where the
    system allows, the file has no name, and so is not left behind if we are killed.
    """
    if sys.platform == "linux" and os.path.isdir("/proc/self/fd"):
        descriptor = cleanup.enter_context(tempfile.TemporaryFile()).fileno()  # noqa: SIM115
        return f"/proc/self/fd/{descriptor}", [descriptor]
    folder = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="lifebatch-"))
    return os.path.join(folder, "video"), []
