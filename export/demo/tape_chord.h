/* A tape's Ctrl+, Alt+ and Shift+ as the name of a key. */
#ifndef EXPORT_DEMO_TAPE_CHORD_H
#define EXPORT_DEMO_TAPE_CHORD_H

/*
 * A modifier that a plain terminal cannot tell of is lost, as it is in vhs's. NULL if nothing can
 * be pressed; the caller frees the name.
 */
char *tape_chord_name(unsigned modifiers, const char *key);

#endif
