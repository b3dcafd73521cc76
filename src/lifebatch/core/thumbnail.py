"""Cells as a PNG with the default size and colours, for a notebook."""

import io

from lifebatch.core.box import Box
from lifebatch.core.camera import ONE_CELL, Camera, CellMap, default_zoom
from lifebatch.core.cells import Grid
from lifebatch.core.painting import AMBER, SLATE, Painter, Palette, state_colours
from lifebatch.core.png import save_png
from lifebatch.core.rules.family import Family
from lifebatch.core.shading import shader_for


def thumbnail(grid: Grid, box: Box, family: Family) -> bytes:
    box = box or ONE_CELL
    zoom = default_zoom(box)
    dead, alive, own = state_colours(family, family.colours, SLATE, AMBER)
    palette = Palette(dead, alive, states=family.states, own=own)
    file = io.BytesIO()
    if zoom.is_whole:
        cells = Painter(palette, earlier=(), box_moves=False).cells(grid, box)
        scale = zoom.scale
        cell_map = CellMap(scale - 1, scale - 1, scale, box.width, box.height)
        save_png(cells.repeat(scale, axis=0).repeat(scale, axis=1), palette, file, cell_map)
    else:
        shader = shader_for(palette, (), Camera(box), zoom)
        save_png(shader.pixels(grid, generation=0), shader.shades, file)
    return file.getvalue()
