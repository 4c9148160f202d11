/* The built-in patterns of --redact-secrets. \K leaves the label before a value readable. */
#ifndef REPLAY_REDACT_SECRET_PATTERNS_H
#define REPLAY_REDACT_SECRET_PATTERNS_H

/* NULL after the last. */
extern const char *const secret_patterns[];

#define KEY_BLOCK_EDGE "-----(?:BEGIN|END) [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----"

/* What counts as key material on the lines between the edges. */
#define KEY_BLOCK_BODY "[A-Za-z0-9+/=]{16,}|(?:^|\\s)\\K[A-Za-z0-9+/=]+$"

#endif
