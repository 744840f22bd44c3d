#include "common/state/shortcuts.h"

#include <string.h>

#include "common/base/memory.h"

#define MESSAGE(type, key, value) "{\"type\":\"" type "\",\"" key "\":\"" value "\"}"

/* A clicker sends the first four. */
static const shortcut_t shortcuts[] = {
    {"PageDown", MESSAGE("cue", "to", "next")},
    {"PageUp", MESSAGE("cue", "to", "previous")},
    {"Period", MESSAGE("show", "view", "blank")},
    {"KeyB", MESSAGE("show", "view", "blank")},
    {"KeyJ", MESSAGE("show", "view", "join")},
    {"Space", MESSAGE("clock", "do", "toggle")},
    {"BracketLeft", MESSAGE("clock", "do", "back")},
    {"BracketRight", MESSAGE("clock", "do", "forward")},
    {"Minus", MESSAGE("clock", "do", "slower")},
    {"Equal", MESSAGE("clock", "do", "faster")},
    {"KeyR", MESSAGE("clock", "do", "reverse")},
    {"Home", MESSAGE("clock", "do", "restart")},
    {"KeyC", "{\"type\":\"recall\"}"},
    {"Backspace", "{\"type\":\"restore\"}"},
    {"KeyM", MESSAGE("show", "view", "matrices")},
    {"KeyV", MESSAGE("show", "view", "camera")},
    {"KeyT", MESSAGE("show", "view", "tree")},
    {"KeyE", MESSAGE("show", "view", "frustum")},
    {"KeyA", MESSAGE("show", "view", "path")},
    {"KeyI", MESSAGE("show", "view", "input")},
    {"KeyW", MESSAGE("show", "view", "wireframe")},
    {"KeyN", MESSAGE("show", "view", "normals")},
    {"Digit0", MESSAGE("show", "view", "plain")},
    {"KeyH", "{\"type\":\"freeze\"}"},
    {"KeyS", MESSAGE("build", "steps", "next")},
    {"KeyO", MESSAGE("build", "order", "next")},
    {"KeyD", MESSAGE("select", "step", "next")},
    {"KeyU", MESSAGE("select", "step", "parent")},
};

const shortcut_t *shortcut_find(const char *code)
{
    for (size_t i = 0; i < COUNT_OF(shortcuts); i++) {
        if (strcmp(shortcuts[i].code, code) == 0)
            return &shortcuts[i];
    }
    return NULL;
}
