#include "common/state/keys.h"

#include <string.h>

#include "common/base/memory.h"
#include "common/base/text.h"

/* clang-format off */
const char *const key_codes[KEY_USAGE_COUNT] = {
    [4] = "KeyA", "KeyB", "KeyC", "KeyD", "KeyE", "KeyF", "KeyG", "KeyH", "KeyI", "KeyJ", "KeyK",
    "KeyL", "KeyM", "KeyN", "KeyO", "KeyP", "KeyQ", "KeyR", "KeyS", "KeyT", "KeyU", "KeyV", "KeyW",
    "KeyX", "KeyY", "KeyZ",
    [30] = "Digit1", "Digit2", "Digit3", "Digit4", "Digit5", "Digit6", "Digit7", "Digit8",
    "Digit9", "Digit0",
    [40] = "Enter", "Escape", "Backspace", "Tab", "Space", "Minus", "Equal", "BracketLeft",
    "BracketRight", "Backslash",
    [51] = "Semicolon", "Quote", "Backquote", "Comma", "Period", "Slash",
    [58] = "F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10", "F11", "F12",
    [73] = "Insert", "Home", "PageUp", "Delete", "End", "PageDown", "ArrowRight", "ArrowLeft",
    "ArrowDown", "ArrowUp",
    [84] = "NumpadDivide", "NumpadMultiply", "NumpadSubtract", "NumpadAdd", "NumpadEnter",
    "Numpad1", "Numpad2", "Numpad3", "Numpad4", "Numpad5", "Numpad6", "Numpad7", "Numpad8",
    "Numpad9", "Numpad0", "NumpadDecimal", "IntlBackslash",
    [225] = "ShiftLeft",
    [229] = "ShiftRight",
};
/* clang-format on */

const char *key_cap(const char *code)
{
    static const char *const arrows[][2] = {
        {"ArrowUp", "↑"}, {"ArrowDown", "↓"}, {"ArrowLeft", "←"}, {"ArrowRight", "→"}};
    for (size_t i = 0; i < COUNT_OF(arrows); i++) {
        if (strcmp(code, arrows[i][0]) == 0)
            return arrows[i][1];
    }
    if (starts_with(code, "Key"))
        return code + 3;
    return starts_with(code, "Digit") ? code + 5 : code;
}
