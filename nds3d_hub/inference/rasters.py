"""The rasters of a map, written from its pieces."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nds3d_hub.geo.grid import Box, Grid
from nds3d_hub.geo.writing import CogWriter, category_names, forget_sidecars, sidecar
from nds3d_hub.inference.pieces import Piece
from nds3d_hub.outputs import staged
from nds3d_hub.spec import ModelSpec

LAYERS: dict[str, Callable[[Piece], NDArray[Any]]] = {
    "out": lambda piece: piece.classes[None],
    "probabilities": lambda piece: piece.probabilities,
    "relative_height": lambda piece: piece.height,
    "confidence": lambda piece: piece.confidence[None].round(2),
}


class MapWriter(ExitStack):
    """Writes the ``LAYERS`` that ``paths`` names. None takes its name before all are whole.

    Args:
        box: The part of ``grid`` that the files cover. By default all.

    Attributes:
        counts: The pixels of each class so far. The class map keeps them as its tag ``PIXELS``.
    """

    def __init__(
        self,
        paths: Mapping[str, Path],
        grid: Grid,
        spec: ModelSpec,
        box: Box | None = None,
        **tags: str,
    ) -> None:
        super().__init__()
        self.box = box or grid.box
        self.counts = np.zeros(len(spec.classes), np.int64)
        self._writers: dict[str, CogWriter] = {}
        bands = {"out": ["class"], "probabilities": spec.classes}
        with ExitStack() as stack:
            drafts = {name: stack.enter_context(staged(path)) for name, path in paths.items()}
            if "out" in paths:
                sidecar(drafts["out"]).write_bytes(category_names(spec.classes))

            def forget_old_files(failure: type[BaseException] | None, *_: object) -> None:
                for path in () if failure else paths.values():
                    forget_sidecars(path)

            stack.push(forget_old_files)
            for name, draft in drafts.items():
                palette = (spec.classes, spec.class_colours) if name == "out" else None
                names = bands.get(name, [name.replace("_", " ")])
                writer = CogWriter(
                    draft, grid.cut(self.box), names, palette, MODEL=spec.name, **tags
                )
                self._writers[name] = stack.enter_context(writer)
            if "out" in paths:
                stack.callback(lambda: self._writers["out"].tag(PIXELS=str(self.counts.tolist())))
            self.push(stack.pop_all())

    def add(self, piece: Piece) -> None:
        part = piece.box.clipped(self.box)
        if not part.empty:
            classes = piece.classes[part.within(piece.box)]
            # bincount would first widen every pixel to 64 bits.
            self.counts += [np.count_nonzero(classes == n) for n in range(len(self.counts))]
            for name, writer in self._writers.items():
                writer.write(
                    part.relative_to(self.box), LAYERS[name](piece)[:, *part.within(piece.box)]
                )
