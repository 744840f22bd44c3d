/* What the native window draws over the picture: the core's texts, marks and QR code, and buttons.
 */
#ifndef CLIENT_NATIVE_HUD_H
#define CLIENT_NATIVE_HUD_H

#include "client/core/viewer.h"
#include "client/native/panel.h"

typedef struct {
    GLuint program, array;
    panel_t slots[SLOT_COUNT];
    panel_t buttons[SCENE_MAX_BINDINGS];
    size_t button_count;
    panel_t marks[SCENE_MAX_LABELS + 1];
    size_t mark_count;
    panel_t backdrop, code;       /* of a card */
    char pressed[SCENE_MAX_NAME]; /* the button under the mouse, while that is down */
    int width, height;
} hud_t;

typedef struct {
    int width, height;  /* pixels */
    bool projected;     /* a hall may be looking */
    bool pointing;      /* the cursor shows; buttons come and go with it */
    const char *prompt; /* about a dropped file; it takes the centre */
} hud_screen_t;

bool hud_init(hud_t *hud, char log[GL_LOG_BYTES]);
void hud_free(hud_t *hud);

/* Lays everything out. Returns whether anything has changed. */
bool hud_update(hud_t *hud, viewer_t *viewer, const frame_t *frame, hud_screen_t screen,
                double now_s);

/* Draws on the bound framebuffer. */
void hud_draw(const hud_t *hud);

/* The name of the button at a pixel, or NULL. */
const char *hud_button_at(const hud_t *hud, int x, int y);

#endif
