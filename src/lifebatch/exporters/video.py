from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any, ClassVar

from lifebatch.core import Schedule, Topology
from lifebatch.core.painting import Pixels
from lifebatch.errors import LifebatchError, LimitError
from lifebatch.exporters import require_extra
from lifebatch.exporters.base import MAX_FRAMES
from lifebatch.exporters.ffmpeg import CODECS, FfmpegEncoder, encoded_size
from lifebatch.exporters.picture_options import check_opaque
from lifebatch.exporters.pictures import MAX_SIDE, AnimationExporter
from lifebatch.exporters.webp_apng import LosslessEncoder, check_fits_memory
from lifebatch.files import extension_of


def _check_held_frames(moving: int, settings: Mapping[str, Any]) -> None:
    """MP4 and WebM have one rate throughout, so they hold a frame by repeating it."""
    held = int(settings["hold"] * settings["fps"] + 0.5)
    if moving + held > MAX_FRAMES:
        raise LimitError(
            f"the {held:,} frames of --hold take the video past the limit of {MAX_FRAMES:,} "
            "frames; lower --hold or --fps"
        )


class VideoExporter(AnimationExporter):
    """An animation as .mp4 or .webm, or as lossless .webp or .apng."""

    max_sides: ClassVar = {".mp4": 16_384, ".webm": 16_384, ".webp": 16_383, ".apng": MAX_SIDE}

    @classmethod
    def check(cls, path: str, settings: Mapping[str, Any], topology: Topology | None) -> None:
        if extension_of(path) not in cls.max_sides:
            raise LifebatchError(f"a video's extension is one of {', '.join(cls.max_sides)}")
        if extension_of(path) in CODECS:
            check_opaque(settings, extension_of(path))
            require_extra("imageio_ffmpeg", "video")
            _check_held_frames(1, settings)
        super().check(path, settings, topology)

    @classmethod
    def check_size(
        cls, path: str, settings: Mapping[str, Any], schedule: Schedule, width: int, height: int
    ) -> None:
        super().check_size(path, settings, schedule, width, height)
        if extension_of(path) not in CODECS:
            check_fits_memory(path, settings, schedule, width, height)

    def start(self) -> None:
        self._cleanup = ExitStack()
        extension = extension_of(self.plan.path)
        self._encoder: FfmpegEncoder | LosslessEncoder
        if extension in CODECS:
            self._start_ffmpeg(extension)
        else:
            super().start()
            self._encoder = LosslessEncoder(extension, self.raster)
            self.ticks_per_second = 1000

    def _start_ffmpeg(self, extension: str) -> None:
        _check_held_frames(self.plan.count, self.settings)
        super().start()
        if extension == ".mp4":
            self._warn_of_odd_fit()
        fps = self.settings["fps"]
        self._encoder = FfmpegEncoder(extension, self.raster, fps, self._cleanup)
        self.ticks_per_second = fps

    def _warn_of_odd_fit(self) -> None:
        fit = self.settings["fit"]
        if fit and any(side % 2 for side in fit if side):
            width, height = encoded_size(".mp4", self.raster)
            self.plan.warn(
                f"an MP4 has even sides, so it is padded to {width}x{height}; for an exact size, "
                "give --fit even numbers, or use .webm"
            )

    def show(self, cells: Pixels, ticks: int) -> None:
        self._encoder.show(cells, ticks)

    def finish(self) -> None:
        super().finish()
        self._encoder.finish(self.stream)

    def close(self) -> None:
        self._cleanup.close()
