#include "snap/glyph/linked_fonts.h"

#ifdef __APPLE__
#define SECTION ".const_data"
#define PREFIX "_"
#else
#define SECTION ".section .rodata"
#define PREFIX ""
#endif

#define LINK_IN(name, path)                                                                        \
    __asm__(SECTION "\n.balign 16\n.globl " PREFIX #name "\n" PREFIX #name ":\n.incbin \"" path    \
                    "\"\n.text\n")

LINK_IN(text_regular, JETBRAINS_DIR "/JetBrainsMono-Regular.ttf");
LINK_IN(text_bold, JETBRAINS_DIR "/JetBrainsMono-Bold.ttf");
LINK_IN(text_italic, JETBRAINS_DIR "/JetBrainsMono-Italic.ttf");
LINK_IN(text_bold_italic, JETBRAINS_DIR "/JetBrainsMono-BoldItalic.ttf");
LINK_IN(symbols_regular, DEJAVU_DIR "/DejaVuSansMono.ttf");
LINK_IN(symbols_bold, DEJAVU_DIR "/DejaVuSansMono-Bold.ttf");
