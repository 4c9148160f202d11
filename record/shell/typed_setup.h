/* The lines that make a running shell mark its commands when they are typed into it. */
#ifndef RECORD_SHELL_TYPED_SETUP_H
#define RECORD_SHELL_TYPED_SETUP_H

#include "formats/base/buf.h"

enum shell_kind {
    SHELL_KIND_NONE,
    SHELL_KIND_SH,
    SHELL_KIND_BASH,
    SHELL_KIND_ZSH,
    SHELL_KIND_FISH
};

/* A line that any of them can run, and that stays out of its history. */
void setup_write_probe(struct buf *out, bool is_zsh);

/* What the output of that line says, if it has come. */
enum shell_kind setup_read_answer(const struct buf *output);

/* The shell's marks will have this number. */
void setup_write_marks(struct buf *out, enum shell_kind kind, int number);

/* How to paste a command there, so that the shell takes it whole, as one entry of its history. */
void setup_write_command(struct buf *out, enum shell_kind kind, const char *text);

#endif
