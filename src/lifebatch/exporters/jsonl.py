from collections.abc import Mapping
from typing import Any

from lifebatch.exporters.text import TextExporter
from lifebatch.paths import check_extension


class JsonlExporter(TextExporter):
    """Each exported generation as a line of JSON."""

    options = ()
    splittable = False

    @classmethod
    def form(cls, path: str, settings: Mapping[str, Any]) -> dict[str, Any]:
        check_extension(path, ".jsonl", ".json")
        return {"format": "json"}
