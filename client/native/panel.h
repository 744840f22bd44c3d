/* Text on a rounded plate, as a texture. Pango sets it, so any script shows properly. */
#ifndef CLIENT_NATIVE_PANEL_H
#define CLIENT_NATIVE_PANEL_H

#include "client/core/teach/sketch.h"
#include "client/render/gl.h"
#include "common/state/lecture.h"

typedef enum {
    TONE_PLAIN,
    TONE_ALERT,
    TONE_BUTTON,
    TONE_PRESSED,
    TONE_LABEL,
    TONE_CARD,
    TONE_LASER
} tone_t;

/* In pixels. Text wraps, and then shrinks, to keep within the limits. A card's only shrinks. */
typedef struct {
    tone_t tone;
    int font_size, max_width, max_height;
} panel_style_t;

/* All zeroes is empty. */
typedef struct {
    GLuint texture;
    int x, y; /* from the window's top left; the owner's to set */
    int width, height;
    buffer_t text;
    panel_style_t style;
    color_t ink; /* of lettering */
} panel_t;

void panel_free(panel_t *panel);

/* A tab in the text parts two columns. Returns whether the panel has changed. */
bool panel_set(panel_t *panel, const char *text, panel_style_t style);

/* Sets and places a piece of a sketch's lettering. Returns whether the panel has changed. */
bool panel_set_lettering(panel_t *panel, const lettering_t *lettering, const char *text);

/* These two are one texel for each module, and for all. The owner sets their size. A NULL card
 * empties the panel. */
bool panel_set_code(panel_t *panel, const card_t *card);
void panel_set_backdrop(panel_t *panel, const card_t *card);

#endif
