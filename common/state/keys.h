/* The keys that a scene can bind, by their `KeyboardEvent.code` names. */
#ifndef COMMON_STATE_KEYS_H
#define COMMON_STATE_KEYS_H

enum { KEY_USAGE_COUNT = 232 };

/* Indexed by USB usage id, which is also SDL's scancode. NULL where there is no name. */
extern const char *const key_codes[KEY_USAGE_COUNT];

/* What is printed on a key. It may point into `code`. */
const char *key_cap(const char *code);

#endif
