#include "replay/redact/secret_patterns.h"

#include <stddef.h>

#define SECRET_NAME "(?i)(?:passw(?:or)?d|secret|token|(?:api|access|secret|private)[_-]?key)"

const char *const secret_patterns[] = {
    /* GitHub, npm, Hugging Face, Stripe, DigitalOcean */
    "(?:gh[pousr]|github_pat|npm|whsec|[sr]k_(?:live|test)|do[opr]_v1|\\bhf)_"
    "(?=[a-z_]*+[A-Z0-9]|[a-z]{30})\\w{20,}",
    /* GitLab, Slack, OpenAI, Anthropic, PyPI */
    "(?:(?:glpat|xox[abeprs]|xapp)-[\\w-]{10,}|\\b(?:sk|pypi)-(?=[a-z-]*+[A-Z0-9]|[\\w-]*[a-z]{20})"
    "[\\w-]{20,})",
    /* AWS, Google */
    "A(?:[KS]IA[0-9A-Z]{16}|Iza[\\w-]{35})",
    /* JSON web tokens, Google OAuth, SendGrid */
    "(?:eyJ[\\w-]{8,}+\\.[\\w-]{8,}+\\.[\\w-]*|ya29\\.[\\w.-]{20,}|SG\\.[\\w-]{20,}+\\.[\\w-]{20,}"
    ")",
    /* passwords in URLs, Slack webhooks */
    "://(?:[^\\s/:@]*+:\\K[^\\s/]+(?=@)|hooks\\.slack\\.com/services/\\K[\\w/]{20,})",
    "(?i)authorization[\"']?\\s*[:=]\\s*[\"']?(?:bearer|basic|token)\\s+\\K[^\\s\"'$][^\\s\"']*",
    "(?i)bearer\\s+\\K(?=[a-z]*+[0-9._~+/=-]\\w)[\\w.~+/=-]{12,}",
    /* NAME=value, "name": "value", and a long value after NAME: or NAME = */
    SECRET_NAME "(?:=(?:\"\\K[^\"$][^\"]*|'\\K[^']+|\\K[^\\s\"'$=&][^\\s\"'&]*)"
                "|\"\\s*:\\s*\"\\K[^\"]+"
                "|\\s*[:=]\\s*[\"']?\\K(?=[a-z_/.-]*+[0-9])[\\w/+=.-]{16,})",
    /* a private key on one line, as in JSON */
    "PRIVATE KEY-----(?:\\\\n|\\s)*+\\K[A-Za-z0-9+/=][A-Za-z0-9+/=\\\\ ]{15,}",
    NULL,
};
