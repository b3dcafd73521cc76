"""Streams frames to the ffmpeg that imageio-ffmpeg provides.

imageio's own writer neither checks ffmpeg's exit status nor can stop it, so a full disk would pass
for success and Ctrl-C would wait for the encoder. The process is therefore run here.
"""

import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack, suppress
from typing import BinaryIO

import numpy as np

from lifebatch.drawing.raster import DEAD, Pixels, Raster
from lifebatch.errors import LifebatchError

CODECS = {
    ".mp4": "-c:v libx264 -crf 18 -tune animation -movflags +faststart",
    ".webm": "-c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 4 -row-mt 1",
}
# What browsers play, with the colours stated so that they are not guessed from the size.
BROWSER_SAFE = (
    "-vf scale=out_color_matrix=bt709 -pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 "
    "-color_trc iec61966-2-1 -fflags +bitexact"
)


class FfmpegEncoder:
    def __init__(self, extension: str, raster: Raster, fps: float, cleanup: ExitStack) -> None:
        from imageio_ffmpeg import get_ffmpeg_exe

        self._raster = raster
        # Browsers want chroma at half resolution, and that wants even sides.
        self._padding = (0, raster.height % 2), (0, raster.width % 2)
        width, height = (side + side % 2 for side in (raster.width, raster.height))
        # Both containers go back to fill in their index, so they cannot be written to a pipe.
        folder = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="lifebatch-"))
        self._path = os.path.join(folder, f"video{extension}")
        self._log = cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        source = f"-v error -f rawvideo -pix_fmt rgb24 -s {width}x{height} -r {fps} -i -"
        command = [get_ffmpeg_exe(), *f"{source} {CODECS[extension]} {BROWSER_SAFE}".split()]
        self._process = subprocess.Popen(
            [*command, self._path], stdin=subprocess.PIPE, stdout=self._log, stderr=self._log
        )
        cleanup.callback(self._stop)

    def show(self, cells: Pixels, frames: int) -> None:
        pixels = np.pad(self._raster.enlarged(cells), self._padding, constant_values=DEAD)
        assert self._process.stdin
        try:
            self._process.stdin.writelines(
                [self._raster.palette.take(pixels, axis=0).data] * frames
            )
        except BrokenPipeError:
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
