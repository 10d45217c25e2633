"""A VRT that joins class maps."""

from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from nds3d_hub.classes import Colours
from nds3d_hub.geo.grid import Grid
from nds3d_hub.spec import NO_DATA


def class_mosaic(
    grid: Grid, tiles: Mapping[str, Grid], classes: Sequence[str], colours: Colours
) -> bytes:
    """``tiles`` has the grid of each file beside the VRT. All lie along the axes of ``grid``."""
    root = Element("VRTDataset", rasterXSize=str(grid.width), rasterYSize=str(grid.height))
    if grid.crs:
        SubElement(root, "SRS").text = grid.crs.wkt
    SubElement(root, "GeoTransform").text = ", ".join(
        map(repr, map(float, grid.transform.to_gdal()))
    )
    band = SubElement(root, "VRTRasterBand", dataType="Byte", band="1")
    SubElement(band, "NoDataValue").text = str(NO_DATA)
    SubElement(band, "ColorInterp").text = "Palette"
    names, table = SubElement(band, "CategoryNames"), SubElement(band, "ColorTable")
    for name, colour in zip(classes, colours, strict=True):
        SubElement(names, "Category").text = name
        SubElement(
            table, "Entry", {f"c{i}": str(value) for i, value in enumerate([*colour, 255], 1)}
        )
    for name, tile in tiles.items():
        source = SubElement(band, "ComplexSource")
        SubElement(source, "SourceFilename", relativeToVRT="1").text = name
        SubElement(source, "SourceBand").text = "1"
        # With these, a reader opens only the files that it needs.
        size = {"RasterXSize": str(tile.width), "RasterYSize": str(tile.height)}
        SubElement(source, "SourceProperties", size, DataType="Byte")
        for tag, frame in (("SrcRect", tile), ("DstRect", grid)):
            left, top, right, bottom = (round(edge, 2) for edge in tile.outline(frame).bounds)
            edges = {"xOff": left, "yOff": top, "xSize": right - left, "ySize": bottom - top}
            SubElement(source, tag, {key: f"{value:.2f}" for key, value in edges.items()})
        SubElement(source, "NODATA").text = str(NO_DATA)
    indent(root)
    return bytes(tostring(root, encoding="utf-8"))
