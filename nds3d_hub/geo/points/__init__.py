"""Point clouds (LAS, LAZ and COPC), which enter a scene as rasters of surface and terrain."""

from nds3d_hub.geo.points.clouds import POINT_SUFFIXES, has_crs
from nds3d_hub.geo.points.gridding import Gridded, grid_points

__all__ = ["POINT_SUFFIXES", "Gridded", "grid_points", "has_crs"]
