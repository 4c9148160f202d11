#include "snap/glyph/linked_fonts.h"

#include "formats/os/linked_file.h"

LINK_FILE(text_regular, JETBRAINS_DIR "/JetBrainsMono-Regular." JETBRAINS_TYPE);
LINK_FILE(text_bold, JETBRAINS_DIR "/JetBrainsMono-Bold." JETBRAINS_TYPE);
LINK_FILE(text_italic, JETBRAINS_DIR "/JetBrainsMono-Italic." JETBRAINS_TYPE);
LINK_FILE(text_bold_italic, JETBRAINS_DIR "/JetBrainsMono-BoldItalic." JETBRAINS_TYPE);
LINK_FILE(symbols_regular, DEJAVU_DIR "/DejaVuSansMono.ttf");
LINK_FILE(symbols_bold, DEJAVU_DIR "/DejaVuSansMono-Bold.ttf");
LINK_FILE(icons_regular, AWESOME_DIR "/fontawesome-webfont.ttf");
