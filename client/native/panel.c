#include "client/native/panel.h"

#include <math.h>
#include <pango/pangocairo.h>
#include <string.h>

enum { SMALLEST_FONT = 8, QUIET_ZONE = 4 };

typedef struct {
    double plate[4], ink[3];
} colors_t;

/* The same as in client/web/page.css. */
static const colors_t tones[] = {
    [TONE_PLAIN] = {{0.04, 0.05, 0.07, 0.9}, {0.95, 0.96, 0.98}},
    [TONE_ALERT] = {{1, 0.82, 0.4, 1}, {0.1, 0.08, 0.02}},
    [TONE_BUTTON] = {{0.17, 0.21, 0.29, 1}, {0.95, 0.96, 0.98}},
    [TONE_LABEL] = {{0.04, 0.05, 0.07, 0.9}, {0.95, 0.96, 0.98}},
    [TONE_CARD] = {{0, 0, 0, 0}, {0.95, 0.96, 0.98}},
    [TONE_LASER] = {{1, 1, 1, 1}, {1, 0.18, 0.18}},
    [TONE_PRESSED] = {{0.55, 0.76, 1, 1}, {0.04, 0.05, 0.07}},
};

void panel_free(panel_t *panel)
{
    glDeleteTextures(1, &panel->texture);
    buffer_free(&panel->text);
    *panel = (panel_t){0};
}

/* Puts the tab stop just past the widest first column. */
static void align_columns(PangoLayout *layout, const char *text, int gap)
{
    int widest = 0;
    for (const char *line = text; *line; line += *line == '\n') {
        size_t length = strcspn(line, "\t\n");
        int width = 0;
        pango_layout_set_text(layout, line, line[length] == '\t' ? (int)length : 0);
        pango_layout_get_pixel_size(layout, &width, NULL);
        widest = width > widest ? width : widest;
        line += strcspn(line, "\n");
    }
    PangoTabArray *tabs = pango_tab_array_new_with_positions(1, TRUE, PANGO_TAB_LEFT, widest + gap);
    pango_layout_set_tabs(layout, tabs);
    pango_tab_array_free(tabs);
}

static PangoLayout *new_layout(void)
{
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    pango_context_set_base_dir(context, PANGO_DIRECTION_LTR);
    PangoLayout *layout = pango_layout_new(context);
    g_object_unref(context);
    return layout;
}

static void set_font(PangoLayout *layout, const char *family, int size)
{
    PangoFontDescription *font = pango_font_description_from_string(family);
    pango_font_description_set_absolute_size(font, size * PANGO_SCALE);
    pango_layout_set_font_description(layout, font);
    pango_font_description_free(font);
}

/* Returns the size of the text's box, in pixels. */
static PangoRectangle set_type(PangoLayout *layout, const char *text, int font_size, int max_width)
{
    set_font(layout, "sans-serif", font_size);
    /* A row that began in Arabic or Hebrew would swap its columns, and stand at the far edge. */
    pango_layout_set_auto_dir(layout, !strchr(text, '\t'));
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    pango_layout_set_width(layout, (max_width - 2 * font_size) * PANGO_SCALE);
    align_columns(layout, text, font_size * 3 / 2);
    pango_layout_set_text(layout, text, -1);
    PangoRectangle box;
    pango_layout_get_pixel_extents(layout, NULL, &box);
    return box;
}

static void paint_plate(cairo_t *cairo, double width, double height, double radius)
{
    cairo_arc(cairo, width - radius, height - radius, radius, 0, G_PI_2);
    cairo_arc(cairo, radius, height - radius, radius, G_PI_2, G_PI);
    cairo_arc(cairo, radius, radius, radius, G_PI, 3 * G_PI_2);
    cairo_arc(cairo, width - radius, radius, radius, 3 * G_PI_2, 2 * G_PI);
    cairo_fill(cairo);
}

static cairo_t *begin_painting(int width, int height)
{
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
    cairo_t *cairo = cairo_create(surface);
    cairo_surface_destroy(surface);
    return cairo;
}

/* Ends the painting. */
static void upload(panel_t *panel, cairo_t *cairo)
{
    cairo_surface_t *surface = cairo_get_target(cairo);
    cairo_surface_flush(surface);
    panel->texture = gl_new_texture(GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, cairo_image_surface_get_width(surface),
                 cairo_image_surface_get_height(surface), 0, GL_BGRA, GL_UNSIGNED_BYTE,
                 cairo_image_surface_get_data(surface));
    cairo_destroy(cairo);
}

/* A red dot in a white ring shows on any colour. */
static void paint_laser(panel_t *panel)
{
    const colors_t *colors = &tones[TONE_LASER];
    double radius = panel->style.font_size / 2.0;
    panel->width = panel->height = panel->style.font_size;
    cairo_t *cairo = begin_painting(panel->width, panel->height);
    for (int ring = 0; ring < 2; ring++) {
        const double *color = ring ? colors->ink : colors->plate;
        cairo_set_source_rgb(cairo, color[0], color[1], color[2]);
        cairo_arc(cairo, radius, radius, ring ? 0.75 * radius : radius, 0, 2 * G_PI);
        cairo_fill(cairo);
    }
    upload(panel, cairo);
}

static void paint(panel_t *panel)
{
    char *text = g_utf8_make_valid(panel->text.data, -1);
    PangoLayout *layout = new_layout();
    int font_size = panel->style.font_size;
    if (!strchr(text, '\t'))
        pango_layout_set_alignment(layout, PANGO_ALIGN_CENTER);
    PangoRectangle box = set_type(layout, text, font_size, panel->style.max_width);
    bool keeps_lines = panel->style.tone == TONE_CARD; /* an address must not be broken */
    while (font_size > SMALLEST_FONT && (box.height + font_size > panel->style.max_height ||
                                         (keeps_lines && pango_layout_is_wrapped(layout)))) {
        font_size = font_size * 9 / 10;
        box = set_type(layout, text, font_size, panel->style.max_width);
    }
    bool snug = panel->style.tone == TONE_LABEL;
    int margin_x = snug ? font_size / 2 : font_size * 4 / 5;
    int margin_y = snug ? font_size / 6 : font_size / 2;
    panel->width = box.width + 2 * margin_x;
    panel->height = box.height + 2 * margin_y;

    const colors_t *colors = &tones[panel->style.tone];
    cairo_t *cairo = begin_painting(panel->width, panel->height);
    cairo_set_source_rgba(cairo, colors->plate[0], colors->plate[1], colors->plate[2],
                          colors->plate[3]);
    paint_plate(cairo, panel->width, panel->height, margin_y);
    cairo_set_source_rgb(cairo, colors->ink[0], colors->ink[1], colors->ink[2]);
    cairo_move_to(cairo, margin_x - box.x, margin_y - box.y);
    pango_cairo_show_layout(cairo, layout);
    upload(panel, cairo);
    g_object_unref(layout);
    g_free(text);
}

bool panel_set(panel_t *panel, const char *text, panel_style_t style)
{
    if (strcmp(buffer_text(&panel->text), text) == 0 &&
        (!text[0] || memcmp(&panel->style, &style, sizeof style) == 0))
        return false;
    panel_free(panel);
    buffer_append_text(&panel->text, text);
    panel->style = style;
    if (style.tone == TONE_LASER)
        paint_laser(panel);
    else if (text[0])
        paint(panel);
    return true;
}

static void paint_lettering(panel_t *panel, int margin)
{
    int size = panel->style.font_size;
    PangoLayout *layout = new_layout();
    set_font(layout, "monospace", size);
    pango_layout_set_text(layout, panel->text.data, -1);
    int width;
    pango_layout_get_size(layout, &width, NULL);

    cairo_t *cairo = begin_painting(panel->width, panel->height);
    cairo_set_source_rgb(cairo, (panel->ink >> 24) / 255.0, (panel->ink >> 16 & 0xff) / 255.0,
                         (panel->ink >> 8 & 0xff) / 255.0);
    cairo_translate(cairo, margin, margin + round((double)LETTER_BASELINE * size));
    cairo_scale(cairo, (double)panel->style.max_width * PANGO_SCALE / (width > 0 ? width : 1), 1);
    pango_cairo_show_layout_line(cairo, pango_layout_get_line_readonly(layout, 0));
    upload(panel, cairo);
    g_object_unref(layout);
}

bool panel_set_lettering(panel_t *panel, const lettering_t *lettering, const char *text)
{
    area_t box = lettering->box;
    panel_style_t style = {.font_size = (int)ceilf(box.height), .max_width = (int)ceilf(box.width)};
    int margin = style.font_size / 4 + 1;
    bool repaint = strcmp(buffer_text(&panel->text), text) != 0 || panel->ink != lettering->color ||
                   memcmp(&panel->style, &style, sizeof style) != 0;
    if (repaint) {
        panel_free(panel);
        buffer_append_text(&panel->text, text);
        panel->style = style;
        panel->ink = lettering->color;
        panel->width = style.max_width + 2 * margin;
        panel->height = style.font_size + 2 * margin;
        paint_lettering(panel, margin);
    }
    int x = (int)roundf(box.x) - margin;
    int y = (int)roundf(box.y) - margin;
    bool moved = x != panel->x || y != panel->y;
    panel->x = x;
    panel->y = y;
    return repaint || moved;
}

bool panel_set_code(panel_t *panel, const card_t *card)
{
    if (strcmp(buffer_text(&panel->text), card ? card->qr : "") == 0)
        return false;
    panel_free(panel);
    if (!card)
        return true;
    buffer_append_text(&panel->text, card->qr);
    int width = card_qr_width(card);
    cairo_t *cairo = begin_painting(width + 2 * QUIET_ZONE, width + 2 * QUIET_ZONE);
    cairo_set_source_rgb(cairo, 1, 1, 1);
    cairo_paint(cairo);
    cairo_set_source_rgb(cairo, 0, 0, 0);
    for (int y = 0; y < width; y++) {
        for (int x = 0; x < width; x++) {
            if (card_qr_is_dark(card, width, x, y))
                cairo_rectangle(cairo, x + QUIET_ZONE, y + QUIET_ZONE, 1, 1);
        }
    }
    cairo_fill(cairo);
    upload(panel, cairo);
    return true;
}

void panel_set_backdrop(panel_t *panel, const card_t *card)
{
    if (!card) {
        panel_free(panel);
    } else if (!panel->texture) {
        cairo_t *cairo = begin_painting(1, 1);
        cairo_set_source_rgb(cairo, 0.075, 0.09, 0.125);
        cairo_paint(cairo);
        upload(panel, cairo);
    }
}
