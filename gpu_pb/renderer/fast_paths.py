"""Which of the renderer's short cuts a driver is fit for, and which it gains from."""

import os
from typing import TYPE_CHECKING

from gpu_pb.interface.graphics import FastPath
from gpu_pb.renderer.context import FETCH_EXTENSION, renderer_name

if TYPE_CHECKING:
    import moderngl

_EXACT_ONLY_ON_LLVMPIPE = (
    FastPath.WIDE_LINES | FastPath.SQUARE_POINTS | FastPath.PIXEL_WORDS | FastPath.FEEDBACK
)
_EXTENSIONS = {FastPath.FRAMEBUFFER_FETCH: FETCH_EXTENSION, FastPath.PIXEL_WORDS: "GL_ARB_texture_view"}
_MAX_CORES_FOR_SOFTWARE_LINES = 6
"""The core draws lines on one thread, about as fast as llvmpipe does on this many."""

ALL = ~FastPath(0)
_LLVMPIPE_ONLY = (
    _EXACT_ONLY_ON_LLVMPIPE
    | FastPath.VERTEX_NUMBERS
    | FastPath.MERGED_STRIPS
    | FastPath.SOFTWARE_LINES
    | FastPath.INTERPOLATED_TEXELS
)
PORTABLE = ALL & ~(_LLVMPIPE_ONLY | FastPath.FRAMEBUFFER_FETCH)
"""Those that WebGL2 and most graphics cards are given."""


def fast_paths_of(context: "moderngl.Context", wanted: FastPath | None = None) -> FastPath:
    """Those of the wanted ones that change no pixel on this driver. By default, all that it gains from."""
    name = renderer_name(context)
    is_llvmpipe = name.startswith("llvmpipe")
    paths = _gainful(is_llvmpipe) if wanted is None else wanted
    if not is_llvmpipe:
        paths &= ~_EXACT_ONLY_ON_LLVMPIPE
    elif not _widen_lines(context):
        paths &= ~FastPath.WIDE_LINES
    if "softpipe" in name:  # Its slanted quads leak along their diagonals.
        paths &= ~FastPath.TIGHT_QUADS
    for path, extension in _EXTENSIONS.items():
        if extension not in context.extensions:
            paths &= ~path
    return paths


def _gainful(is_llvmpipe: bool) -> FastPath:
    if not is_llvmpipe:
        return ALL & ~_LLVMPIPE_ONLY
    has_many_cores = (os.cpu_count() or 1) > _MAX_CORES_FOR_SOFTWARE_LINES
    return ALL & ~FastPath.SOFTWARE_LINES if has_many_cores else ALL


def _widen_lines(context: "moderngl.Context") -> bool:
    """A forward-compatible context refuses, and says so only by an error flag."""
    context.line_width = 1.5
    return context.error == "GL_NO_ERROR"
