; The printable ASCII glyphs of an 8 by 16 console font, from a PSF 1 file that the build takes from console-setup-linux.
section .rodata
global font_glyphs

PSF_HEADER_SIZE equ 4
GLYPH_SIZE      equ 16

font_glyphs:
    incbin "font.psf", PSF_HEADER_SIZE + ' ' * GLYPH_SIZE, ('~' - ' ' + 1) * GLYPH_SIZE
