from collections.abc import Mapping
from typing import Any

from lifebatch.drawing.raster import PictureExporter
from lifebatch.errors import LifebatchError
from lifebatch.exporters.ffmpeg import CODECS, FfmpegEncoder
from lifebatch.exporters.lossless import LosslessEncoder
from lifebatch.exporters.support import extension, require_extra
from lifebatch.model.pattern import Pattern
from lifebatch.model.topology import Topology

MAX_SIDES = {".mp4": 16_384, ".webm": 16_384, ".webp": 16_383, ".apng": 65_535}


class VideoExporter(PictureExporter):
    """An animation as .mp4 or .webm, or as lossless .webp or .apng."""

    _extensions = tuple(MAX_SIDES)
    _encoder: FfmpegEncoder | LosslessEncoder | None = None

    @classmethod
    def _max_side(cls, path: str) -> int:
        return MAX_SIDES[extension(path)]

    @classmethod
    def check(cls, path: str, settings: Mapping[str, Any], topology: Topology | None) -> None:
        if extension(path) not in MAX_SIDES:
            raise LifebatchError(f"a video's extension is one of {', '.join(MAX_SIDES)}")
        if extension(path) in CODECS:
            require_extra("imageio_ffmpeg", "video")
        super().check(path, settings, topology)

    def start(self) -> None:
        super().start()
        kind = extension(self.plan.path)
        encoder = FfmpegEncoder if kind in CODECS else LosslessEncoder
        self._encoder = encoder(kind, self._raster, self.settings["fps"])
        self._encoder.start(self.plan.count)

    def add(self, pattern: Pattern) -> None:
        assert self._encoder
        self._encoder.add(self._raster.cells(pattern))

    def finish(self) -> None:
        assert self._encoder
        self._encoder.finish(self.stream)

    def close(self) -> None:
        if self._encoder:
            self._encoder.close()
