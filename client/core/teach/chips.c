/* Rows of chips that light up: the steps of a build-up, and key caps. */
#include <string.h>

#include "client/core/teach/views.h"
#include "common/state/keys.h"

#define CHIP_LINES 1.35F
#define CHIP_GAP 0.6F /* columns */
#define PRODUCT_COLUMNS 17.3F

enum { MOST_CAP_COLUMNS = 16, MOST_CAP_ROWS = 4 };

/* `share` is how far it is lit, from the left. */
static void write_chip(pen_t *pen, const char *text, double share)
{
    float columns = (float)words_columns(text, strlen(text));
    float width = columns < 2 ? 3.2F : columns + 1.2F;
    pen_make_room(pen, width, 0, CHIP_LINES + 0.25F);
    area_t chip = {pen->column, pen->line, width, CHIP_LINES};
    pen_box(pen, chip, share >= 1 ? COLOR_LIVE : COLOR_CHIP);
    if (share > 0 && share < 1)
        pen_box(pen, (area_t){chip.x, chip.y + CHIP_LINES - 0.16F, width * (float)share, 0.16F},
                COLOR_LIVE);
    pen->column += (width - columns) / 2;
    pen->line += (CHIP_LINES - 1) / 2;
    pen_write(pen, text, share >= 1 ? COLOR_DARK_INK : COLOR_INK);
    pen->column = chip.x + width + CHIP_GAP;
    pen->line = chip.y;
}

void chips_write_build(const findings_t *findings, pen_t *pen)
{
    static const char *const numbers[FACTOR_COUNT] = {"1 ", "2 ", "3 "};
    const overrides_t *overrides = &findings->moment->overrides;
    const uint8_t *order = factor_orders[overrides->views->order];
    for (int step = 0; step < FACTOR_COUNT; step++)
        write_chip(pen, words_joined(numbers[step], factor_names[order[step]]).text,
                   overrides->steps - step);

    /* The product reads from the right, and has the factors that have begun to act. */
    words_t product = {"local = "};
    for (int step = FACTOR_COUNT - 1; step >= 0; step--) {
        const char letter[] = {"SRT"[order[step]], '\0'};
        if (overrides->steps > step)
            product = words_joined(words_joined(product.text, letter).text, step ? " × " : "");
    }
    pen->column = 0.3F;
    pen->line += CHIP_LINES + 0.2F;
    /* Room for the longest, so that the scene is not jolted as the product grows. */
    pen->columns = pen->columns > PRODUCT_COLUMNS ? pen->columns : PRODUCT_COLUMNS;
    pen_write(pen, words_joined(product.text, overrides->steps > 0 ? "" : "identity").text,
              COLOR_INK);
}

static bool moved_lately(const moment_t *moment, uint32_t first, uint32_t count)
{
    bool moved = false;
    for (uint32_t i = first; i < first + count; i++) {
        const course_t *course = &moment->state->courses[i];
        moved |= course->glide_s > 0 && moment->server_s < course->at_s + MOMENT_RECENT_S;
    }
    return moved;
}

void chips_write_input(const findings_t *findings, pen_t *pen)
{
    static const char *const drags[] = {"Drag", "Middle-drag", "Right-drag", ""};
    const moment_t *moment = findings->moment;
    const scene_t *scene = moment->scene;
    for (uint32_t i = 0; i < scene->binding_count; i++) {
        const binding_t *binding = &scene->bindings[i];
        const char *name = scene_text(scene, binding->name);
        bool held = moment->lecture->views.held[i];
        if (binding->trigger == TRIGGER_DRAG)
            name = binding->chord > CHORD_BUTTON ? "" : drags[binding->chord];
        else if (binding->trigger == TRIGGER_KEY)
            name = key_cap(name);
        if (name[0] && pen->line < (MOST_CAP_ROWS - 1) * (CHIP_LINES + 0.25F))
            write_chip(pen, words_shortened(name, MOST_CAP_COLUMNS).text, held);
    }
    /* A scene with no controls of its own still has the camera's. */
    if (pen->columns == 0) {
        write_chip(pen, "Turn", moved_lately(moment, CHANNEL_THETA, 2));
        write_chip(pen, "Pan", moved_lately(moment, CHANNEL_TARGET_X, 3));
        write_chip(pen, "Zoom", moved_lately(moment, CHANNEL_DISTANCE, 1));
    }
}
