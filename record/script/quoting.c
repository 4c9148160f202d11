#include "record/script/quoting.h"

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/* Unquotes the word at *from into the same place, and moves *from past it. */
static bool take_word(char **from, struct error *err)
{
    char *at = *from;
    char *to = at;
    char quote = 0;
    for (; *at && (quote || !is_blank(*at)); at++) {
        if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '\'' || *at == '"'))
            quote = *at;
        else if (*at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\$`", at[1]))))
            *to++ = *++at;
        else
            *to++ = *at;
    }
    *from = at + (*at != '\0');
    *to = '\0';
    return !quote || fail(err, "a %c is not closed", quote);
}

bool quoting_split(char *line, struct words *words, struct error *err)
{
    for (;;) {
        while (is_blank(*line))
            line++;
        if (!*line || *line == '#')
            return true;
        words_add(words, line);
        if (!take_word(&line, err))
            return false;
    }
}

char *quoting_join(const char *const *words)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=%@:,./";
    struct buf line = {0};
    for (const char *const *word = words; *word; word++) {
        bool quoted = !**word || (*word)[strspn(*word, plain)];
        if (word > words)
            buf_add_char(&line, ' ');
        buf_add(&line, "'", quoted);
        for (const char *c = *word; *c; c++)
            buf_add(&line, *c == '\'' ? "'\\''" : c, *c == '\'' ? 4 : 1);
        buf_add(&line, "'", quoted);
    }
    return buf_string(&line);
}
