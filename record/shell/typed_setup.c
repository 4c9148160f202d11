#include "record/shell/typed_setup.h"

#include "formats/base/text.h"
#include "formats/os/linked_file.h"
#include "record/shell/shell_marks.h"
#include "replay/term/mark.h"

extern const char sh_marks[], shell_probe[];
LINK_FILE(sh_marks, "record/shell/marks.sh");
LINK_FILE(shell_probe, "record/shell/probe.sh");

/*
 * zsh stores a line before it runs it. So the option that prevents that is set by listing what a
 * word expands to, with the keys of both keymaps, and the word is then erased.
 */
#define ZSH_IGNORES_SPACE "${options[histignorespace]::=on}\030g\030\007\025"

/* Without comments and indentation, and only up to the part for start-up. */
static void add_script(struct buf *out, const char *script, char line_end)
{
    for (const char *line = script; *line && !text_starts_with(line, "# ---- Start-up");
         line = strchr(line, '\n') + 1) {
        line += strspn(line, " ");
        if (*line != '#' && *line != '\n')
            buf_printf(out, "%.*s%c", (int)strcspn(line, "\n"), line, line_end);
    }
}

void setup_write_probe(struct buf *out, bool is_zsh)
{
    buf_printf(out, "%s eval '", is_zsh ? ZSH_IGNORES_SPACE : "");
    add_script(out, shell_probe, ' ');
    buf_add_string(out, "' || eval 'status is-interactive; and printf reel-shell:%s: fish'");
}

enum shell_kind setup_read_answer(const struct buf *output)
{
    static const char *const answers[] = {
        NULL, "reel-shell:sh:", "reel-shell:bash:", "reel-shell:zsh:", "reel-shell:fish:"};
    for (enum shell_kind kind = SHELL_KIND_SH; output->length > 0 && kind <= SHELL_KIND_FISH;
         kind++)
        if (memmem(output->data, output->length, answers[kind], strlen(answers[kind])))
            return kind;
    return SHELL_KIND_NONE;
}

/* A command that prints the text, with nothing in it that a line editor would act on. */
static void add_printing(struct buf *out, const char *text)
{
    buf_add_string(out, "printf %b '");
    for (; *text; text++)
        if (is_among(*text, "\n\t"))
            buf_add_string(out, *text == '\n' ? "\\n" : "\\t");
        else if (is_among(*text, "'\\!") || (unsigned char)*text < ' ')
            buf_printf(out, "\\0%03o", *text);
        else
            buf_add_char(out, *text);
    buf_add_char(out, '\'');
}

static void add_evaluation(struct buf *out, enum shell_kind kind, const char *text)
{
    buf_add_string(out, kind == SHELL_KIND_FISH ? "eval (" : "eval \"$(");
    add_printing(out, text);
    buf_add_string(out, kind == SHELL_KIND_FISH ? " | string collect)" : ")\"");
}

/* In the scripts, each mark is ended by the next \a. */
static void number_marks(struct buf *out, const char *script, int number)
{
    for (const char *mark, *end; (mark = strstr(script, "]133;")) && (end = strstr(mark, "\\a"));
         script = end)
        buf_printf(out, "%.*s" NESTED_SHELL_OPTION "%d", (int)(end - script), script, number);
    buf_add_string(out, script);
}

void setup_write_marks(struct buf *out, enum shell_kind kind, int number)
{
    const char *const scripts[] = {NULL, sh_marks, bash_marks, zsh_marks, fish_marks};
    struct buf script = {0};
    struct buf numbered = {0};
    add_script(&script, scripts[kind], '\n');
    if (kind == SHELL_KIND_BASH)
        buf_add_string(&script, "__reel_reset; __reel_start \"$(builtin trap -p DEBUG)\"\n");
    /* The next command may ask for the status of the one before all this. */
    if (kind != SHELL_KIND_FISH)
        buf_add_string(&script, "(exit $__reel_status) && :");
    number_marks(&numbered, buf_string(&script), number);
    add_evaluation(out, kind, buf_string(&numbered));
    buf_free(&script);
    buf_free(&numbered);
}

void setup_write_command(struct buf *out, enum shell_kind kind, const char *text)
{
    /* fish drops a tab from a paste, and bash would store each line but the first. */
    if (kind != SHELL_KIND_ZSH && strpbrk(text, kind == SHELL_KIND_FISH ? "\t" : "\t\r\n"))
        add_evaluation(out, kind, text);
    else
        buf_add_string(out, text);
}
