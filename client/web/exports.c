/* The core and the renderer as the page calls them. core.js is the other side of this file.
 * A page has one viewer. Strings and bytes that the page passes in are freed here. */
#include <emscripten/html5.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "client/core/viewer.h"
#include "client/render/renderer.h"
#include "client/web/export.h"
#include "common/base/json_writer.h"
#include "common/base/memory.h"

/* In imports.js. */
void page_connect(void *unused);
void page_disconnect(void *unused);
void page_send(void *unused, const char *text, size_t size);
void page_fetch(void *unused, const char *asset);
void page_forget(void *unused, const char *asset);
void page_upload(void *unused, const char *asset, GLint format);

static struct {
    viewer_t *viewer;
    screen_t screen, picture;
    wall_t wall;
    const frame_t *frame;
    EMSCRIPTEN_WEBGL_CONTEXT_HANDLE context;
    renderer_t *renderer;
    char log[GL_LOG_BYTES];
    uint32_t drawn_serial;
    const mark_t *marks;
    buffer_t lettering;
} page;

/* Call before web_start(). Returns what is wrong with the settings, or NULL. */
EXPORT const char *web_set_wall(char *tile, char *bezel, char *yaw)
{
    const char *problem = wall_parse(tile, bezel, yaw, &page.wall);
    free(tile);
    free(bezel);
    free(yaw);
    return problem;
}

EXPORT void web_start(char *key, char *pairing_token, bool display, bool bare, bool alone,
                      bool calm, bool touch, uint32_t seed)
{
    host_t host = {NULL, page_connect, page_disconnect, page_send, page_fetch, page_forget};
    viewer_options_t options = {.key = key,
                                .pairing_token = pairing_token,
                                .display = display,
                                .calm = calm,
                                .touch = touch,
                                .seed = seed,
                                .extras_missing = true,
                                .wall = page.wall,
                                .alone = alone};
    page.viewer = viewer_create(&host, &options);
    page.screen = (screen_t){1, 1, .projected = display, .bare = bare};
    viewer_set_screen(page.viewer, page.screen);
    free(key);
    free(pairing_token);
}

/* Call while the context is lost: its objects are gone, and only our records of them remain. */
EXPORT void web_drop_graphics(void)
{
    renderer_destroy(page.renderer);
    page.renderer = NULL;
    emscripten_webgl_destroy_context(page.context);
}

/* Adopts the WebGL2 context that the canvas already has. Returns why not, or NULL. */
EXPORT const char *web_start_graphics(void)
{
    EmscriptenWebGLContextAttributes attributes = {.majorVersion = 2};
    page.context = emscripten_webgl_create_context("canvas", &attributes);
    emscripten_webgl_make_context_current(page.context);
    page.renderer = renderer_create((image_source_t){page_upload, NULL}, page.log);
    return page.renderer ? NULL : page.log;
}

/* Draws the present picture, if it is new or `forced`. Returns whether it did. */
EXPORT bool web_draw(int width, int height, float top, float bottom, bool forced, double now_s)
{
    page.screen.width = (float)width;
    page.screen.height = (float)height;
    page.screen.top = top;
    page.screen.bottom = bottom;
    page.picture = viewer_set_screen(page.viewer, page.screen);
    const frame_t *frame = page.frame = viewer_frame(page.viewer, now_s);
    uint32_t serial = frame ? frame->serial : 0;
    bool begun = frame || page.drawn_serial; /* an empty frame would only delay the first */
    bool drawing = page.renderer && begun && (forced || serial != page.drawn_serial);
    if (drawing)
        renderer_draw(page.renderer, frame, 0, width, height);
    page.drawn_serial = serial;
    return drawing;
}

/* The whole picture's width and height, and the canvas's place in it, as of the last draw. */
EXPORT float web_picture(size_t index)
{
    const screen_t *picture = &page.picture;
    return (float[]){picture->width, picture->height, picture->window.x, picture->window.y}[index];
}

EXPORT double web_playhead(double now_s)
{
    return viewer_playhead(page.viewer, now_s);
}

/* It changes with the scene, and is 0 before there is one. */
EXPORT uint32_t web_scene(void)
{
    return page.frame ? page.frame->scene_serial : 0;
}

/* A channel's value in the last frame. */
EXPORT double web_value(uint32_t channel)
{
    return page.frame && channel < CHANNEL_MAX ? page.frame->values[channel] : NAN;
}

EXPORT double web_tick(double now_s)
{
    return viewer_tick(page.viewer, now_s);
}

EXPORT void web_opened(double now_s)
{
    viewer_opened(page.viewer, now_s);
}

EXPORT void web_closed(double now_s)
{
    viewer_closed(page.viewer, now_s);
}

EXPORT void web_receive(json_t *message, double now_s)
{
    viewer_receive(page.viewer, message, now_s);
    json_free(message);
}

EXPORT void web_fetching(char *asset, size_t received)
{
    viewer_fetching(page.viewer, asset, received);
    free(asset);
}

/* NULL bytes mean that the download failed. */
EXPORT void web_fetched(char *asset, void *bytes, size_t size, double now_s)
{
    if (bytes)
        viewer_fetched(page.viewer, asset, bytes, size);
    else
        viewer_fetch_failed(page.viewer, asset, now_s);
    free(bytes);
    free(asset);
}

EXPORT void web_wake(double now_s)
{
    viewer_wake(page.viewer, now_s);
}

/* `amount` is a wheel's notches, a setting's value, or whether a key or button is down. */
EXPORT bool web_input(input_kind_t kind, char *name, double amount, uint32_t chord, double now_s)
{
    input_t input = {
        .kind = kind, .down = amount != 0, .chord = chord, .dy = amount, .value = amount};
    if (name && strlen(name) < sizeof input.name)
        memcpy(input.name, name, strlen(name));
    free(name);
    return viewer_input(page.viewer, &input, now_s);
}

/* A whole drag at once, in widths of the picture. */
EXPORT bool web_nudge(double dx, double dy, uint32_t chord, double now_s)
{
    input_t input = {.kind = INPUT_DRAG, .chord = chord, .dx = dx, .dy = dy};
    return viewer_input(page.viewer, &input, now_s);
}

EXPORT void web_pointer(pointer_phase_t phase, int id, double x, double y, uint32_t chord,
                        double now_s)
{
    viewer_pointer(page.viewer, &(pointer_t){phase, id, x, y, chord}, now_s);
}

EXPORT void web_sleep(double now_s)
{
    viewer_sleep(page.viewer, now_s);
}

EXPORT bool web_command(char *message)
{
    bool sent = viewer_command(page.viewer, message);
    free(message);
    return sent;
}

EXPORT void web_set_laser(bool on)
{
    viewer_set_laser(page.viewer, on);
}

EXPORT void web_follow(double now_s)
{
    viewer_follow(page.viewer, now_s);
}

EXPORT void web_raise_hand(char *name)
{
    viewer_raise_hand(page.viewer, name);
    free(name);
}

EXPORT bool web_has_laser(void)
{
    return viewer_has_laser(page.viewer);
}

EXPORT bool web_is_roaming(void)
{
    return viewer_is_roaming(page.viewer);
}

EXPORT bool web_is_driving(void)
{
    return viewer_is_driving(page.viewer);
}

EXPORT bool web_hand_is_up(void)
{
    return viewer_hand_is_up(page.viewer);
}

EXPORT const char *web_key(void)
{
    return viewer_key(page.viewer);
}

EXPORT const card_t *web_card(double now_s)
{
    return viewer_card(page.viewer, now_s);
}

EXPORT const char *web_card_code(const card_t *card)
{
    return card ? card->qr : "";
}

EXPORT int web_card_width(const card_t *card)
{
    return card ? card_qr_width(card) : 0;
}

EXPORT bool web_card_is_dark(const card_t *card, int x, int y)
{
    return card_qr_is_dark(card, card_qr_width(card), x, y);
}

EXPORT size_t web_count_marks(double now_s)
{
    size_t count;
    page.marks = viewer_marks(page.viewer, now_s, &count);
    return count;
}

EXPORT float web_mark_place(size_t index, bool down)
{
    return down ? page.marks[index].y : page.marks[index].x;
}

EXPORT const char *web_mark_text(size_t index)
{
    return page.marks[index].text;
}

EXPORT bool web_needs_extras(void)
{
    return viewer_needs_extras(page.viewer);
}

EXPORT void web_extras_loaded(void)
{
    viewer_extras_loaded(page.viewer);
}

/* JSON: for each piece, the left end of its baseline, its width, size, colour and text. */
EXPORT const char *web_lettering(double now_s)
{
    const sketch_t *sketch = viewer_lettering(page.viewer, now_s);
    buffer_t *out = &page.lettering;
    buffer_truncate(out, 0);
    json_begin_array(out, NULL);
    for (size_t i = 0; sketch && i < BUFFER_COUNT(&sketch->letterings, lettering_t); i++) {
        const lettering_t *piece = &BUFFER_ITEMS(&sketch->letterings, lettering_t)[i];
        area_t box = piece->box;
        const double numbers[] = {box.x, box.y + LETTER_BASELINE * box.height, box.width,
                                  box.height, piece->color};
        json_begin_array(out, NULL);
        for (size_t j = 0; j < COUNT_OF(numbers); j++)
            json_put_rounded(out, NULL, numbers[j], 5);
        json_put_string(out, NULL, sketch->strings.data + piece->text);
        json_end_array(out);
    }
    json_end_array(out);
    return out->data;
}

EXPORT void web_choose_lesson(size_t index)
{
    viewer_choose_lesson(page.viewer, index);
}

EXPORT size_t web_detail_cost(void)
{
    return viewer_detail_cost(page.viewer);
}

EXPORT void web_want_detail(void)
{
    viewer_want_detail(page.viewer);
}

EXPORT bool web_wants_detail(void)
{
    return viewer_wants_detail(page.viewer);
}

EXPORT viewer_status_t web_status(void)
{
    return viewer_status(page.viewer);
}

EXPORT bool web_is_presenter(void)
{
    return viewer_is_presenter(page.viewer);
}

EXPORT const char *web_text(slot_t slot, double now_s)
{
    return viewer_text(page.viewer, slot, now_s);
}

EXPORT void web_toggle_help(void)
{
    viewer_toggle_help(page.viewer);
}

EXPORT const char *web_describe(void)
{
    return viewer_describe(page.viewer);
}
