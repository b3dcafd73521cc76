from collections.abc import Mapping
from typing import Any

from lifebatch.exporters.base import Option
from lifebatch.exporters.support import extension
from lifebatch.exporters.text import TextExporter


class FinalExporter(TextExporter):
    """The last generation as a pattern file, from which a run resumes exactly."""

    options = (Option("to", "the format, if not that of the extension"), *TextExporter.options)
    last_only = True

    @classmethod
    def _form(cls, path: str, settings: Mapping[str, Any]) -> dict[str, Any]:
        return super()._form(path, settings) | {"format": settings["to"] or extension(path)}
