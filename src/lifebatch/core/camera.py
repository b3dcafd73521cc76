"""Which cells a picture shows, at any generation."""

from dataclasses import dataclass

from lifebatch.core.box import Box, moved


@dataclass(frozen=True)
class Camera:
    """``box`` is the view at the generation ``anchor``. ``velocity`` is dx, dy and generations."""

    box: Box
    anchor: int = 0
    velocity: tuple[int, int, int] = (0, 0, 1)

    @property
    def moves(self) -> bool:
        return any(self.velocity[:2])

    def offset(self, generation: int, scale: int) -> tuple[int, int]:
        """How far it has gone, to the nearest pixel."""
        dx, dy, period = self.velocity
        x, y = (
            (2 * step * scale * (generation - self.anchor) + period) // (2 * period)
            for step in (dx, dy)
        )
        return x, y

    def view(self, generation: int) -> Box:
        """To the nearest cell."""
        return moved(self.box, *self.offset(generation, 1)) if self.moves else self.box

    def held(self, box: Box, generation: int) -> Box:
        """The least box at the anchor that, moving with this camera, holds another later on."""
        dx, dy, period = self.velocity
        x, y = (step * (self.anchor - generation) for step in (dx, dy))
        return moved(box, x // period, y // period) | moved(box, -(-x // period), -(-y // period))
