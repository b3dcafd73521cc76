"""What comes of one seed."""

from dataclasses import dataclass, field

from lifebatch.errors import OutputError, describe, printable
from lifebatch.job.inputs import Seed
from lifebatch.job.schedule import Schedule
from lifebatch.job.staging import Written


@dataclass(slots=True)
class Result:
    seed: str
    status: str = "ok"  # or "mismatch", or "error"
    generation: int | None = None
    population: int | None = None
    cycle_start: int | None = None
    period: int | None = None
    digest: str | None = None
    error: str | None = None
    # What follows is not part of a report's row.
    warnings: list[str] = field(default_factory=list)
    written: list[Written] = field(default_factory=list)
    setting: str = ""  # the grid and the rule, in words
    numbered: tuple[Seed, Schedule] | None = None  # if it wrote numbered files

    @property
    def is_quiet(self) -> bool:
        return not (self.error or self.warnings or self.written)


def failed(seed: str, error: BaseException) -> Result:
    message, prefix = printable(describe(error)), printable(f"{seed}:")
    if not (isinstance(error, OutputError) or message.startswith(prefix)):
        message = f"{prefix} {message}"
    return Result(seed, "error", error=message)
