/* The presenter's keys in every scene. A scene's own bindings come first. */
#ifndef COMMON_STATE_SHORTCUTS_H
#define COMMON_STATE_SHORTCUTS_H

typedef struct {
    const char *code;
    const char *message; /* what pressing it stands for */
} shortcut_t;

/* Or NULL. */
const shortcut_t *shortcut_find(const char *code);

#endif
