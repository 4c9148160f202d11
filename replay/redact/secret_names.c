#include "replay/redact/secret_names.h"

#include <ctype.h>

#include "formats/base/text.h"

enum { MAX_WORDS_AFTER = 3, LONGEST_NAME = 160 };

/* After a secret's name, these only say which one it is, or in what form. */
#define VARIANTS                                                                                   \
    "prod|production|dev|development|stage|staging|test|qa|live|local|base|new|old|value|plain|"   \
    "b64|base64|ro|rw|primary|secondary|admin|root"

/* After a secret's name, these make it the name of something else. */
#define PROPERTIES                                                                                 \
    "id|name|file|path|dir|url|uri|arn|endpoint|ref|type|length|len|size|count|header|field|"      \
    "prompt|command|cmd|policy|version|hash|sha|fingerprint|expiry|expires|ttl|re|regex|pattern|"  \
    "class|prefix|chars|keyring|store"

static bool ends_with_any(const char *name, size_t length, const char *choices)
{
    for (size_t size; *choices; choices += size + (choices[size] == '|')) {
        size = strcspn(choices, "|");
        if (length >= size && memcmp(name + length - size, choices, size) == 0)
            return true;
    }
    return false;
}

static enum name_kind kind_of_key(const char *name, size_t length, bool is_variable)
{
    length -= strlen("key");
    length -= length > 1 && name[length - 1] == '_';
    if (ends_with_any(name, length, "api|access|secret|private|account|preshared|subscription"))
        return NAMES_A_TOKEN;
    bool is_setting =
        is_variable && length > 1 && !ends_with_any(name, length, "public|pub|cache|gpg");
    return is_setting || ends_with_any(name, length,
                                       "auth|master|signing|encryption|license|client|app|shared")
               ? SECRET_IF_GENERATED
               : NOT_A_SECRET;
}

/* The name is in small letters, with _ before each word. */
static enum name_kind kind_by_ending(const char *name, size_t length, bool is_variable)
{
    if (ends_with_any(name, length,
                      "password|passwd|passphrase|secret|storepass|keypass|sshpass|"
                      "requirepass|masterauth|auth_pass|rootpw|bindpw|_psk"))
        return NAMES_A_PASSWORD;
    if (ends_with_any(name, length, "token|__auth|secret_id"))
        return NAMES_A_TOKEN;
    if (ends_with_any(name, length, "key"))
        return kind_of_key(name, length, is_variable);
    /* PASS alone is a test's outcome, and PWD a folder. */
    bool is_alone = !memchr(name + 1, '_', length - 1);
    if (ends_with_any(name, length, "_pass|_pw|_pwd") && is_variable)
        return is_alone ? NOT_A_SECRET : NAMES_A_PASSWORD;
    if (ends_with_any(name, length, "_pwd"))
        return NAMES_A_PASSWORD;
    if (ends_with_any(name, length, "_pass|_pw|_auth|_credential|_credentials"))
        return SECRET_IF_JUMBLED;
    return is_variable && ends_with_any(name, length, "_pat") ? SECRET_IF_GENERATED : NOT_A_SECRET;
}

enum name_kind name_kind_of(const char *name, size_t length)
{
    char words[2 * LONGEST_NAME + 2] = "_";
    size_t end = 1;
    bool is_variable = true;
    for (size_t i = length > LONGEST_NAME ? length - LONGEST_NAME : 0; i < length; i++) {
        unsigned char c = name[i];
        if (i > 0 && isupper(c) && islower((unsigned char)name[i - 1]))
            words[end++] = '_';
        if (c != '-' || end > 1)
            words[end++] = (char)(isalnum(c) ? tolower(c) : '_');
        is_variable &= !islower(c);
    }
    enum name_kind max = NAMES_A_PASSWORD;
    for (int after = 0; after <= MAX_WORDS_AFTER && end > 1; after++) {
        while (isdigit((unsigned char)words[end - 1]))
            words[--end] = '\0';
        enum name_kind kind = kind_by_ending(words, end, is_variable);
        /* "pass" and "auth" begin too many other names. */
        if (kind != NOT_A_SECRET && (after == 0 || kind != SECRET_IF_JUMBLED))
            return MIN(kind, max);
        char *last = strrchr(words, '_');
        if (text_choice(PROPERTIES, last + 1) >= 0)
            break;
        if (last[1] && !(is_variable && text_choice(VARIANTS, last + 1) >= 0))
            max = is_variable ? SECRET_IF_JUMBLED : SECRET_IF_GENERATED;
        end = last - words;
        *last = '\0';
    }
    return NOT_A_SECRET;
}
