"""A second name for a texture's memory, in which each pixel is one integer. moderngl has no texture views."""

import ctypes

import moderngl

_GL_TEXTURE_2D = 0x0DE1
_GL_RGBA8 = 0x8058
_GL_R32UI = 0x8236


class WordView:
    def __init__(self, colours: moderngl.Texture) -> None:
        self._context = context = colours.ctx
        # Only a texture whose storage is fixed can have a view, and fixing it loses the pixels.
        pixels = colours.read()
        colours.use(context.default_texture_unit)
        self._call("glTexStorage2D", _GL_TEXTURE_2D, 1, _GL_RGBA8, *colours.size)
        colours.write(pixels)

        self._name = ctypes.c_uint()
        self._call("glGenTextures", 1, ctypes.byref(self._name))
        self._call("glTextureView", self._name, _GL_TEXTURE_2D, colours.glo, _GL_R32UI, 0, 1, 0, 1)
        self.texture = context.external_texture(self._name.value, colours.size, 1, 0, "u4")
        self.texture.filter = moderngl.NEAREST, moderngl.NEAREST
        self.texture.repeat_x = self.texture.repeat_y = False

    def release(self) -> None:
        self._call("glDeleteTextures", 1, ctypes.byref(self._name))

    def _call(self, name: str, *arguments: object) -> None:
        ctypes.CFUNCTYPE(None)(self._context.mglo._context.load_opengl_function(name))(*arguments)
