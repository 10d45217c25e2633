"""The outputs that show a map. They import Matplotlib late, which a plain map does without."""

from nds3d_hub.inference.output import Output
from nds3d_hub.inference.pieces import Piece
from nds3d_hub.inference.rasters import check_layer
from nds3d_hub.outputs import HTML, PNG
from nds3d_hub.report.overview import PRINT_PX, ZOOM_PX, Overview
from nds3d_hub.spec import ModelSpec


class _Pictured(Output):
    max_px = PRINT_PX

    def needs(self, spec: ModelSpec) -> set[str]:
        return {"relative_height"}.intersection(spec.heads)

    def start(self) -> None:
        self.overview = Overview(self.run.scene, self.run.grid, max_px=self.max_px)

    def add(self, piece: Piece) -> None:
        self.overview.add(piece)


class Preview(_Pictured):
    endings = PNG

    def finish(self) -> None:
        from nds3d_hub.report.figures import save_preview

        save_preview(self.overview.picture, self.run.spec, self.draft)


class Surface(_Pictured):
    endings = PNG

    def needs(self, spec: ModelSpec) -> set[str]:
        check_layer("relative_height", spec)
        return super().needs(spec)

    def finish(self) -> None:
        from nds3d_hub.report.figures import save_surface

        save_surface(self.overview.picture, self.run.spec, self.draft)


class Report(_Pictured):
    endings, max_px = HTML, ZOOM_PX

    def finish(self) -> None:
        from nds3d_hub.report.page import prediction_page

        self.draft.write_bytes(prediction_page(self.run, self.overview.picture))
