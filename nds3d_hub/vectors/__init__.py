"""Polygons from a map, and figures on polygons: outlines, heights, changes and shares."""
