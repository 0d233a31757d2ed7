"""Notes what the core asks to have drawn, and who writes one pixel."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import moderngl

from gpu_pb.interface.graphics import (
    BLEND_SHIFT,
    METHOD_MASK,
    SHAPE_MASK,
    Blend,
    Flag,
    Method,
    Option,
    Shape,
    tCommand,
)
from gpu_pb.renderer.replay import Replay

_CORNERS = {Shape.LINE: 2, Shape.TRIANGLE: 3, Shape.QUAD: 4}
_SHADES = {Shape.SHADE_BOX: 4, Shape.ROW: 2, Shape.COLUMN: 2, Shape.TRIANGLE: 3, Shape.QUAD: 4}


class Pass(NamedTuple):
    """Commands that were drawn together on one surface. With none, the surface's mirror was uploaded."""

    surface: str
    commands: list[tCommand]
    batches: list[str]


class PixelWrite(NamedTuple):
    site: int | None
    surface: str
    description: str
    before: int
    after: int


@dataclass
class Inspection:
    pixel: tuple[int, int] | None = None
    passes: list[Pass] = field(default_factory=list)
    writes: list[PixelWrite] = field(default_factory=list)


@dataclass
class _OpenPass:
    drawn: Pass
    texture: int
    kept_bits: int
    before: int | None = None
    """The watched pixel, if the pass may write it."""
    writes: bool = False


class InspectingReplay(Replay):
    """Takes notes between `begin` and `end`. Those nest when a pass must upload a source's mirror."""

    def __init__(self, context: moderngl.Context, inspection: Inspection) -> None:
        super().__init__(context)
        self._inspection = inspection
        self._open: list[_OpenPass] = []

    def begin(self, image: int, texture: int, kept_bits: int, commands: list[tCommand]) -> None:
        name = {0: "screen", -1: "a font's or map's image"}.get(image, f"image {image}")
        opened = _OpenPass(Pass(name, commands, []), texture, kept_bits)
        self._open.append(opened)
        x, y = self._inspection.pixel or (-1, -1)
        width, height = self.textures[texture].colours.size
        within_bounds = all(each.Left <= x < each.Right and each.Top <= y < each.Bottom for each in commands)
        if within_bounds and 0 <= x < width and 0 <= y < height:
            opened.before = self._watched(opened)

    def end(self) -> None:
        closed = self._open.pop()
        surface, commands, _ = closed.drawn
        if commands:
            self._inspection.passes.append(closed.drawn)
        if closed.before is None:
            return
        after = self._watched(closed)
        if closed.writes or after != closed.before:
            site, what = (
                (commands[0].Site, describe(commands[0])) if commands else (None, "written to memory")
            )
            self._inspection.writes.append(PixelWrite(site, surface, what, closed.before, after))

    def clear(self, colour: int, *_: int) -> None:
        super().clear(colour)
        self._note_cover()

    def copy(self, texture: int, *_: int) -> None:
        super().copy(texture)
        self._note_cover()

    def draw(
        self, style: int, options: int, equation: int, writes_depth: int, count: int, a: int, b: int
    ) -> None:
        arguments = style, options, equation, writes_depth, count, a, b
        if self._open and style:
            what = "several styles" if options & Option.MIXED else _describe_style(style)
            is_tiled = options & METHOD_MASK == Method.TILES
            self._open[-1].drawn.batches.append(f"{'in tiles' if is_tiled else f'of {count:,}'}: {what}")
            if self._may_write_watched():
                self._open[-1].writes = self._covers_watched(arguments)
        super().draw(*arguments)

    def _note_cover(self) -> None:
        if self._open and self._target is self.textures[self._open[-1].texture].framebuffer:
            opened = self._open[-1]
            opened.drawn.batches.append(f"of 1: {_describe_style(opened.drawn.commands[0].Style)}")
            opened.writes = self._may_write_watched()

    def _may_write_watched(self) -> bool:
        left, top, right, bottom = self._clip
        x, y = self._inspection.pixel or (-1, -1)
        return self._open[-1].before is not None and left <= x < right and top <= y < bottom

    def _covers_watched(self, arguments: tuple[int, ...]) -> bool:
        """Draws that one pixel without changing it, and tells whether the shader let it through."""
        assert self._inspection.pixel
        target, scissor = self._target, self._target.scissor
        target.scissor, target.color_mask = (*self._inspection.pixel, 1, 1), (False,) * 4
        target.use()
        with self._samples:
            super().draw(*arguments)
        target.scissor, target.color_mask = scissor, (True,) * 4
        target.use()
        return self._samples.samples > 0

    @cached_property
    def _samples(self) -> moderngl.Query:
        return self.context.query(samples=True)

    def _watched(self, opened: _OpenPass) -> int:
        assert self._inspection.pixel
        pixel = self.textures[opened.texture].framebuffer.read((*self._inspection.pixel, 1, 1), components=4)
        return int.from_bytes(pixel, "little") & opened.kept_bits


def describe(command: tCommand) -> str:
    shape = Shape(command.Style & SHAPE_MASK)
    offsets = [
        (command.X1, command.Y1),
        (command.X2, command.Y2),
        (command.X3, command.Y3),
        (command.X4, command.Y4),
    ]
    points = [(command.Left + x, command.Top + y) for x, y in offsets[: _CORNERS.get(shape, 0)]]
    points = points or [(command.Left, command.Top), (command.Right, command.Bottom)]
    parts = [f"{_describe_style(command.Style)}:", *(f"{x},{y}" for x, y in points)]
    if command.Style & Flag.TEXTURED:
        size = f"{command.SourceWidth}x{command.SourceHeight}"
        parts.append(f"from {size} texels at {command.SourceX},{command.SourceY}")
    else:
        colours = command.Colour, command.Colour2, command.Colour3, command.Colour4
        shades = _SHADES[shape] if command.Style & Flag.SHADED else 1
        parts += [f"${colour & 0xFFFFFFFF:08x}" for colour in colours[:shades]]
    if command.Style >> BLEND_SHIFT == Blend.ALPHA:
        parts.append(f"level {command.Level}")
    return " ".join(parts)


def _describe_style(style: int) -> str:
    shape, blend, flags = Shape(style & SHAPE_MASK), Blend(style >> BLEND_SHIFT), Flag(style & sum(Flag))
    if shape & (Shape.IMAGE | Shape.TURNED_IMAGE | Shape.SHADE_BOX):  # Their names say so already.
        flags &= ~(Flag.TEXTURED | Flag.SHADED)
    parts = [*shape, *([blend] if blend else []), *flags]
    return ", ".join(str(part.name).lower().replace("_", " ") for part in parts)
