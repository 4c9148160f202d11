#include "record/credential/keychain.h"

#include <ctype.h>
#include <stdlib.h>

#include "formats/base/text.h"

/* It reads lines of up to 4,096 bytes, and each byte takes two. */
enum { LONGEST_VALUE = 1900 };

bool keychain_write_addition(const char *name, const char *value, struct buf *out,
                             struct error *err)
{
    if (strlen(value) > LONGEST_VALUE)
        return fail(err, "the keychain takes at most %d bytes; use file:PATH", LONGEST_VALUE);
    buf_printf(out, "add-generic-password -U -s " KEYCHAIN_SERVICE " -a %s -X ", name);
    for (; *value; value++)
        buf_printf(out, "%02x", (unsigned char)*value);
    buf_add_char(out, '\n');
    return true;
}

/* The line is `password: "TEXT"`, or, unless all of it is plain ASCII, `password: 0xHEX  "..."`. */
bool keychain_read_value(const char *printed, struct buf *value, struct error *err)
{
    const char *line = strstr(printed, "password: ");
    const char *quoted = line ? text_after(line, "password: \"") : NULL;
    const char *hex = line ? text_after(line, "password: 0x") : NULL;
    if (quoted)
        buf_add(value, quoted, MAX(strcspn(quoted, "\n"), 1) - 1);
    for (; hex && isxdigit((unsigned char)hex[0]) && isxdigit((unsigned char)hex[1]); hex += 2)
        buf_add_char(value, (char)strtol((char[]){hex[0], hex[1], '\0'}, NULL, 16));
    return line || fail(err, "the keychain gave no value");
}

void keychain_find_names(struct buf *dump, struct words *names)
{
    char *rest;
    const char *account = NULL;
    for (char *line = strtok_r(buf_string(dump), "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest)) {
        line += strspn(line, " ");
        if (text_starts_with(line, "keychain: ")) {
            account = NULL;
        } else if (text_starts_with(line, "\"acct\"<blob>=\"")) {
            line[strlen(line) - 1] = '\0';
            account = strchr(line, '=') + 2;
        } else if (account && strcmp(line, "\"svce\"<blob>=\"" KEYCHAIN_SERVICE "\"") == 0) {
            words_add(names, account);
        }
    }
}
