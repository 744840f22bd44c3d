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
    panel_t marks[SCENE_MAX_LABELS + 2];
    size_t mark_count;
    buffer_t lettering;           /* panel_t */
    panel_t backdrop, code;       /* of a card */
    char pressed[SCENE_MAX_NAME]; /* the button under the mouse, while that is down */
    screen_t picture;             /* what marks, lettering and the caption are placed in */
    int width, height;            /* of the window, for the rest */
    int top, bottom;              /* how much of the window its texts and buttons take */
} hud_t;

typedef struct {
    screen_t picture;
    bool pointing;      /* the cursor shows; buttons come and go with it */
    const char *prompt; /* about a dropped file; it takes the centre */
} hud_screen_t;

bool hud_init(hud_t *hud, char log[GL_LOG_BYTES]);
void hud_free(hud_t *hud);

/* These lay everything out, and return whether anything has changed. The first comes before the
 * frame, which keeps clear of it, and the second after. */
bool hud_update(hud_t *hud, viewer_t *viewer, hud_screen_t screen, double now_s);
bool hud_follow_frame(hud_t *hud, viewer_t *viewer, double now_s);

/* Draws on the bound framebuffer. */
void hud_draw(const hud_t *hud);

/* The name of the button at a pixel, or NULL. */
const char *hud_button_at(const hud_t *hud, int x, int y);

#endif
