"""Reading rasters of any kind onto one grid, and writing results."""
