from collections.abc import Mapping
from typing import Any

from lifebatch.exporters.base import Option
from lifebatch.exporters.text import TextExporter
from lifebatch.paths import extension_of


class FinalExporter(TextExporter):
    """The last generation as a pattern file, from which a run resumes exactly."""

    options = (Option("to", "the format, if not that of the extension"), *TextExporter.options)
    last_only = True

    @classmethod
    def form(cls, path: str, settings: Mapping[str, Any]) -> dict[str, Any]:
        return super().form(path, settings) | {"format": settings["to"] or extension_of(path)}
