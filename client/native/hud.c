#include "client/native/hud.h"

#include <string.h>

#include "common/base/maths.h"
#include "common/base/memory.h"

/* Shares of the window's shorter side. What a hall reads is larger than what the presenter does. */
#define HALL_TEXT 0.048
#define DESK_TEXT 0.03
#define CARD_TEXT 0.07 /* of the code's side */
#define LASER_SIZE 0.032
#define GAP 0.015

bool hud_init(hud_t *hud, char log[GL_LOG_BYTES])
{
    hud->program = gl_build_program("panel.vert", "panel.frag", log);
    glGenVertexArrays(1, &hud->array);
    return hud->program != 0;
}

static void shorten_lettering(hud_t *hud, size_t count)
{
    for (size_t i = count; i < BUFFER_COUNT(&hud->lettering, panel_t); i++)
        panel_free(&BUFFER_ITEMS(&hud->lettering, panel_t)[i]);
    buffer_truncate(&hud->lettering, count * sizeof(panel_t));
}

void hud_free(hud_t *hud)
{
    if (!hud->array)
        return;
    for (int i = 0; i < SLOT_COUNT; i++)
        panel_free(&hud->slots[i]);
    for (int i = 0; i < SCENE_MAX_BINDINGS; i++)
        panel_free(&hud->buttons[i]);
    for (size_t i = 0; i < COUNT_OF(hud->marks); i++)
        panel_free(&hud->marks[i]);
    shorten_lettering(hud, 0);
    buffer_free(&hud->lettering);
    panel_free(&hud->backdrop);
    panel_free(&hud->code);
    glDeleteProgram(hud->program);
    glDeleteVertexArrays(1, &hud->array);
}

static area_t whole_picture(const hud_t *hud)
{
    return (area_t){0, 0, hud->picture.width, hud->picture.height};
}

static int pixels_of(area_t area, double share)
{
    return (int)(share * area_shorter_side(area)) + 1;
}

static int pixels(const hud_t *hud, double share)
{
    return pixels_of(hud->picture.window, share);
}

static panel_style_t style_in(area_t area, tone_t tone, double text_share)
{
    return (panel_style_t){tone, pixels_of(area, text_share), (int)area.width * 9 / 10,
                           (int)area.height * 8 / 10};
}

static panel_style_t style_of(const hud_t *hud, tone_t tone, double text_share)
{
    return style_in(hud->picture.window, tone, text_share);
}

static bool update_buttons(hud_t *hud, const scene_t *scene, bool roaming)
{
    size_t count = 0;
    bool changed = false;
    for (uint32_t i = 0; scene && i < scene->binding_count; i++) {
        if (scene->bindings[i].trigger != TRIGGER_BUTTON)
            continue;
        const char *name = scene_text(scene, scene->bindings[i].name);
        tone_t tone = strcmp(name, hud->pressed) == 0 ? TONE_PRESSED : TONE_BUTTON;
        changed |= panel_set(&hud->buttons[count++], name, style_of(hud, tone, DESK_TEXT));
    }
    if (roaming && !scene)
        changed |= panel_set(&hud->buttons[count++], "Back to presenter",
                             style_of(hud, TONE_PRESSED, DESK_TEXT));
    changed |= count != hud->button_count;
    hud->button_count = count;
    return changed;
}

/* Centred rows at the foot of the window. Returns where they begin. */
static int place_buttons(hud_t *hud)
{
    int gap = pixels(hud, GAP);
    int top = 0;
    for (size_t first = 0, end; first < hud->button_count; first = end) {
        int width = hud->buttons[first].width;
        for (end = first + 1;
             end < hud->button_count && width + hud->buttons[end].width + 3 * gap <= hud->width;
             end++)
            width += gap + hud->buttons[end].width;
        int x = (hud->width - width) / 2;
        int height = 0;
        for (panel_t *button = hud->buttons + first; button < hud->buttons + end; button++) {
            button->x = x;
            button->y = top;
            x += button->width + gap;
            height = button->height > height ? button->height : height;
        }
        top += height + gap;
    }
    int begin = hud->height - gap - top;
    for (size_t i = 0; i < hud->button_count; i++)
        hud->buttons[i].y += begin;
    return begin;
}

static bool update_marks(hud_t *hud, viewer_t *viewer, double now_s)
{
    size_t count;
    const mark_t *marks = viewer_marks(viewer, now_s, &count);
    bool changed = count != hud->mark_count;
    hud->mark_count = count;
    for (size_t i = 0; i < count; i++) {
        panel_t *panel = &hud->marks[i];
        const char *text = marks[i].text;
        changed |= panel_set(panel, text ? text : "•",
                             style_in(whole_picture(hud), text ? TONE_LABEL : TONE_LASER,
                                      text ? HALL_TEXT : LASER_SIZE));
        int x = (int)(marks[i].x * hud->picture.width) - panel->width / 2;
        int y = (int)(marks[i].y * hud->picture.height) -
                (text ? 3 * panel->height / 2 : panel->height / 2);
        if (text) { /* it stays whole while its node is in the picture */
            x = (int)maths_clamp(x, 0, (int)hud->picture.width - panel->width);
            y = y > 0 ? y : 0;
        }
        changed |= x != panel->x || y != panel->y;
        panel->x = x;
        panel->y = y;
    }
    return changed;
}

static bool update_lettering(hud_t *hud, const sketch_t *sketch)
{
    size_t count = sketch ? BUFFER_COUNT(&sketch->letterings, lettering_t) : 0;
    bool changed = count != BUFFER_COUNT(&hud->lettering, panel_t);
    shorten_lettering(hud, count);
    buffer_extend(&hud->lettering, count * sizeof(panel_t) - hud->lettering.size);
    for (size_t i = 0; i < count; i++) {
        const lettering_t *lettering = &BUFFER_ITEMS(&sketch->letterings, lettering_t)[i];
        changed |= panel_set_lettering(&BUFFER_ITEMS(&hud->lettering, panel_t)[i], lettering,
                                       sketch->strings.data + lettering->text);
    }
    return changed;
}

/* The code, with its words beside it on a wide screen and below it on a tall one. */
static bool update_card(hud_t *hud, viewer_t *viewer, double now_s)
{
    const card_t *card = viewer_card(viewer, now_s);
    bool wide = hud->width > hud->height;
    int longer = wide ? hud->width : hud->height;
    int side = pixels(hud, 0.8) < longer / 2 ? pixels(hud, 0.8) : longer / 2;
    panel_t *code = &hud->code;
    panel_t *words = &hud->slots[SLOT_CARD];
    panel_style_t style = {TONE_CARD, (int)(CARD_TEXT * side) + 1,
                           wide ? hud->width - side : hud->width, side};
    bool changed =
        panel_set_code(code, card) | panel_set(words, viewer_text(viewer, SLOT_CARD, now_s), style);
    panel_set_backdrop(&hud->backdrop, card);
    hud->backdrop.width = hud->width;
    hud->backdrop.height = hud->height;

    code->width = code->height = side;
    code->x = (hud->width - side - (wide ? words->width : 0)) / 2;
    code->y = (hud->height - side - (wide ? 0 : words->height)) / 2;
    words->x = wide ? code->x + side + pixels(hud, GAP) : (hud->width - words->width) / 2;
    words->y = wide ? (hud->height - words->height) / 2 : code->y + side;
    return changed;
}

static bool update_caption(hud_t *hud, viewer_t *viewer, double now_s)
{
    area_t picture = whole_picture(hud);
    panel_t *panel = &hud->slots[SLOT_CAPTION];
    bool helping = viewer_text(viewer, SLOT_HELP, now_s)[0];
    bool changed = panel_set(panel, helping ? "" : viewer_text(viewer, SLOT_CAPTION, now_s),
                             style_in(picture, TONE_PLAIN, HALL_TEXT));
    panel->x = ((int)picture.width - panel->width) / 2;
    panel->y = 2 * pixels_of(picture, GAP);
    return changed;
}

static bool update_texts(hud_t *hud, viewer_t *viewer, hud_screen_t screen, int buttons_top,
                         double now_s)
{
    /* Those at the top stand one under another, in this order. The centre has what is left. */
    static const struct {
        slot_t slot;
        tone_t tone;
        bool for_hall;
        enum { AT_TOP, AT_FOOT, AT_CENTRE } place;
    } texts[] = {
        {SLOT_TOP, TONE_ALERT, true, AT_TOP},      {SLOT_NOTICE, TONE_ALERT, false, AT_TOP},
        {SLOT_HINT, TONE_PLAIN, false, AT_FOOT},   {SLOT_CENTRE, TONE_PLAIN, true, AT_CENTRE},
        {SLOT_HELP, TONE_PLAIN, false, AT_CENTRE},
    };
    int gap = pixels(hud, GAP);
    bool changed = update_caption(hud, viewer, now_s);
    const panel_t *caption = &hud->slots[SLOT_CAPTION];
    int below_caption = caption->y + caption->height - (int)hud->picture.window.y;
    int top = caption->texture && below_caption > 0 ? below_caption + gap : 2 * gap;
    int bottom = buttons_top - gap;
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        slot_t slot = texts[i].slot;
        bool prompting = slot == SLOT_CENTRE && screen.prompt[0];
        bool for_hall = (texts[i].for_hall && !prompting) || screen.picture.projected;
        panel_style_t style = style_of(hud, texts[i].tone, for_hall ? HALL_TEXT : DESK_TEXT);
        const char *text = prompting ? screen.prompt : viewer_text(viewer, slot, now_s);
        if (slot == SLOT_HELP)
            style.max_height = bottom - top;
        panel_t *panel = &hud->slots[slot];
        changed |= panel_set(panel, text, style);

        int room = panel->texture ? panel->height + gap : 0;
        panel->x = (hud->width - panel->width) / 2;
        if (texts[i].place == AT_TOP) {
            panel->y = top;
            top += room;
        } else if (texts[i].place == AT_FOOT) {
            panel->y = bottom - panel->height;
            bottom -= room;
        } else {
            panel->y =
                top + (bottom - top > panel->height ? (bottom - top - panel->height) / 2 : 0);
        }
    }
    hud->top = top - gap;
    hud->bottom = hud->height - bottom - gap;
    return changed;
}

bool hud_update(hud_t *hud, viewer_t *viewer, hud_screen_t screen, double now_s)
{
    hud->picture = screen.picture;
    hud->width = (int)screen.picture.window.width;
    hud->height = (int)screen.picture.window.height;
    bool in_reach = (screen.pointing || hud->pressed[0]) && !viewer_card(viewer, now_s);
    bool changed = update_buttons(hud, in_reach ? viewer_controlled_scene(viewer) : NULL,
                                  viewer_is_roaming(viewer));
    changed |= update_texts(hud, viewer, screen, place_buttons(hud), now_s);
    return update_card(hud, viewer, now_s) || changed;
}

bool hud_follow_frame(hud_t *hud, viewer_t *viewer, double now_s)
{
    bool changed = update_marks(hud, viewer, now_s);
    return update_lettering(hud, viewer_lettering(viewer, now_s)) || changed;
}

/* `from` is where the window lies in whatever the panel is placed in. */
static void draw_panel(const hud_t *hud, const panel_t *panel, area_t from)
{
    if (!panel->texture)
        return;
    float width = (float)hud->width;
    float height = (float)hud->height;
    glUniform4f(glGetUniformLocation(hud->program, "rectangle"), ((float)panel->x - from.x) / width,
                ((float)panel->y - from.y) / height, (float)panel->width / width,
                (float)panel->height / height);
    glBindTexture(GL_TEXTURE_2D, panel->texture);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

void hud_draw(const hud_t *hud)
{
    glUseProgram(hud->program);
    glBindVertexArray(hud->array);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA); /* cairo's pixels are premultiplied */
    for (size_t i = 0; i < BUFFER_COUNT(&hud->lettering, panel_t); i++)
        draw_panel(hud, &BUFFER_ITEMS(&hud->lettering, panel_t)[i], hud->picture.window);
    for (size_t i = 0; i < hud->mark_count; i++)
        draw_panel(hud, &hud->marks[i], hud->picture.window);
    draw_panel(hud, &hud->backdrop, (area_t){0});
    draw_panel(hud, &hud->code, (area_t){0});
    for (size_t i = 0; i < hud->button_count; i++)
        draw_panel(hud, &hud->buttons[i], (area_t){0});
    for (int i = 0; i < SLOT_COUNT; i++)
        draw_panel(hud, &hud->slots[i], i == SLOT_CAPTION ? hud->picture.window : (area_t){0});
}

const char *hud_button_at(const hud_t *hud, int x, int y)
{
    for (const panel_t *at = hud->buttons; at < hud->buttons + hud->button_count; at++) {
        if (x >= at->x && x < at->x + at->width && y >= at->y && y < at->y + at->height)
            return at->text.data;
    }
    return NULL;
}
