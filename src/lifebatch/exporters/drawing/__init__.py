"""What the pictures share: cells to pixels.

``raster`` draws each frame, ``caption`` letters its counter, and ``vectors`` writes pixels as SVG.
"""
