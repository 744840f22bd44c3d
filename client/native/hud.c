#include "client/native/hud.h"

#include <string.h>

/* Shares of the window's shorter side. What a hall reads is larger than what the presenter does. */
#define HALL_TEXT 0.048
#define DESK_TEXT 0.03
#define GAP 0.015

bool hud_init(hud_t *hud, char log[GL_LOG_BYTES])
{
    hud->program = gl_build_program("panel.vert", "panel.frag", log);
    glGenVertexArrays(1, &hud->array);
    return hud->program != 0;
}

void hud_free(hud_t *hud)
{
    if (!hud->array)
        return;
    for (int i = 0; i < SLOT_COUNT; i++)
        panel_free(&hud->slots[i]);
    for (int i = 0; i < SCENE_MAX_BINDINGS; i++)
        panel_free(&hud->buttons[i]);
    glDeleteProgram(hud->program);
    glDeleteVertexArrays(1, &hud->array);
}

static int pixels(const hud_t *hud, double share)
{
    return (int)(share * (hud->width < hud->height ? hud->width : hud->height)) + 1;
}

static panel_style_t style_of(const hud_t *hud, tone_t tone, double text_share)
{
    return (panel_style_t){tone, pixels(hud, text_share), hud->width * 9 / 10,
                           hud->height * 8 / 10};
}

static bool update_buttons(hud_t *hud, const scene_t *scene)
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

bool hud_update(hud_t *hud, viewer_t *viewer, const frame_t *frame, hud_screen_t screen,
                double now_s)
{
    hud->width = screen.width;
    hud->height = screen.height;
    bool in_control = viewer_status(viewer) == VIEWER_LIVE && viewer_is_presenter(viewer);
    bool in_reach = screen.pointing || hud->pressed[0];
    bool changed = update_buttons(hud, in_control && in_reach ? frame->pose->scene : NULL);
    int buttons_top = place_buttons(hud);

    int gap = pixels(hud, GAP);
    for (slot_t slot = 0; slot < SLOT_COUNT; slot++) {
        panel_t *panel = &hud->slots[slot];
        tone_t tone = slot == SLOT_TOP || slot == SLOT_NOTICE ? TONE_ALERT : TONE_PLAIN;
        bool prompting = slot == SLOT_CENTRE && screen.prompt[0];
        bool for_hall = (slot <= SLOT_TOP && !prompting) || screen.projected;
        changed |= panel_set(
            panel, prompting ? screen.prompt : viewer_text(viewer, slot, screen.projected, now_s),
            style_of(hud, tone, for_hall ? HALL_TEXT : DESK_TEXT));
        panel->x = (hud->width - panel->width) / 2;
        if (slot == SLOT_HINT)
            panel->y = buttons_top - gap - panel->height;
        else
            panel->y = tone == TONE_ALERT ? 2 * gap : (buttons_top + gap - panel->height) / 2;
    }
    return changed;
}

static void draw_panel(const hud_t *hud, const panel_t *panel)
{
    if (!panel->texture)
        return;
    float width = (float)hud->width;
    float height = (float)hud->height;
    glUniform4f(glGetUniformLocation(hud->program, "rectangle"), (float)panel->x / width,
                (float)panel->y / height, (float)panel->width / width,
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
    for (size_t i = 0; i < hud->button_count; i++)
        draw_panel(hud, &hud->buttons[i]);
    for (int i = 0; i < SLOT_COUNT; i++)
        draw_panel(hud, &hud->slots[i]);
}

const char *hud_button_at(const hud_t *hud, int x, int y)
{
    for (const panel_t *at = hud->buttons; at < hud->buttons + hud->button_count; at++) {
        if (x >= at->x && x < at->x + at->width && y >= at->y && y < at->y + at->height)
            return at->text.data;
    }
    return NULL;
}
