#include "tests/unit/hall.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/json_writer.h"
#include "common/host/gzip.h"
#include "server/room/internal.h"
#include "tests/unit/fixture.h"

enum { FRAME_MS = 16 };

typedef enum { PACKET_OPEN, PACKET_TEXT, PACKET_PING, PACKET_CLOSE } packet_kind_t;

typedef struct packet {
    STAILQ_ENTRY(packet) link;
    packet_kind_t kind;
    unsigned socket;
    double due_s;
    buffer_t text;
} packet_t;

static double true_time(const hall_t *hall)
{
    return (double)hall->now_ms / 1000;
}

double hall_server_time(const hall_t *hall)
{
    return true_time(hall) + hall->clock_offset_s;
}

double screen_time(const device_t *screen)
{
    return true_time(screen->hall) * (1 + screen->drift) + screen->clock_offset_s;
}

/* ---- The network. Like TCP, a wire keeps its order and loses nothing. */

static packet_t *post(device_t *screen, wire_t *wire, packet_kind_t kind)
{
    hall_t *hall = screen->hall;
    packet_t *packet = memory_alloc(1, sizeof *packet);
    packet->kind = kind;
    packet->socket = wire == &screen->up ? screen->socket : screen->session_socket;
    packet->due_s = true_time(hall) + screen->delay_s;
    if (screen->jitter_s > 0) /* so that a steady wire's traffic does not change another's luck */
        packet->due_s += dice_between(&hall->dice, 0, screen->jitter_s);
    STAILQ_INSERT_TAIL(wire, packet, link);
    return packet;
}

typedef void arrival_fn(device_t *screen, const packet_t *packet);

/* With no `arrive`, throws everything away. */
static void deliver(device_t *screen, wire_t *wire, arrival_fn *arrive)
{
    packet_t *packet;
    while ((packet = STAILQ_FIRST(wire)) && (!arrive || packet->due_s <= true_time(screen->hall))) {
        STAILQ_REMOVE_HEAD(wire, link);
        if (arrive)
            arrive(screen, packet);
        buffer_free(&packet->text);
        free(packet);
    }
}

/* ---- The server's end */

static void wake(void *connection)
{
    device_t *screen = connection;
    screen->woken = true;
}

void screen_drop(device_t *screen)
{
    if (screen->session)
        session_close(screen->session, hall_server_time(screen->hall));
    screen->session = NULL;
    screen->hall->due_s = -INFINITY;
    post(screen, &screen->down, PACKET_CLOSE);
}

static void arrive_at_server(device_t *screen, const packet_t *packet)
{
    hall_t *hall = screen->hall;
    hall->due_s = -INFINITY;
    if (packet->kind == PACKET_OPEN) {
        screen->session_socket = packet->socket;
        screen->session = hall->room ? session_open(hall->room, wake, screen) : NULL;
        post(screen, &screen->down, hall->room ? PACKET_OPEN : PACKET_CLOSE);
    } else if (!screen->session) {
        return;
    } else if (packet->kind == PACKET_TEXT) {
        session_receive(screen->session, packet->text.data, packet->text.size,
                        hall_server_time(hall));
    } else if (packet->kind == PACKET_PING) {
        session_receive_pong(screen->session, hall_server_time(hall));
    } else {
        screen_drop(screen);
    }
}

static void write_session(device_t *screen)
{
    while (screen->session && screen->woken && !screen->cut_off) {
        screen->woken = false;
        screen->hall->due_s = -INFINITY;
        output_t output = session_next(screen->session, hall_server_time(screen->hall));
        assert_int_not_equal(output.kind, OUTPUT_CLOSE);
        if (output.kind == OUTPUT_PING)
            post(screen, &screen->down, PACKET_PING);
        if (output.kind == OUTPUT_TEXT)
            buffer_append(&post(screen, &screen->down, PACKET_TEXT)->text, output.text,
                          output.size);
    }
}

static void run_server(hall_t *hall)
{
    if (hall->asleep)
        return;
    do {
        if (hall->room && hall_server_time(hall) >= hall->due_s)
            hall->due_s = room_tick(hall->room, hall_server_time(hall));
        for (size_t i = 0; i < hall->screen_count; i++)
            write_session(&hall->screens[i]);
    } while (hall->room && hall_server_time(hall) >= hall->due_s);
}

/* ---- A viewer's end */

static void host_connect(void *context)
{
    device_t *screen = context;
    screen->socket++;
    post(screen, &screen->up, PACKET_OPEN);
}

static void host_disconnect(void *context)
{
    device_t *screen = context;
    post(screen, &screen->up, PACKET_CLOSE);
    screen->socket++;
}

static void host_send(void *context, const char *text, size_t size)
{
    device_t *screen = context;
    screen->sent_count++;
    buffer_append(&post(screen, &screen->up, PACKET_TEXT)->text, text, size);
}

static void host_fetch(void *context, const char *asset)
{
    device_t *screen = context;
    packet_t *request = post(screen, &screen->downloads, PACKET_TEXT);
    request->due_s += screen->delay_s;
    buffer_append_text(&request->text, asset);
    screen->fetch_count++;
}

static void host_forget(void *context, const char *asset)
{
    (void)context;
    (void)asset;
}

static void arrive_at_viewer(device_t *screen, const packet_t *packet)
{
    if (packet->socket != screen->socket)
        return;
    screen->due_s = -INFINITY;
    if (packet->kind == PACKET_OPEN) {
        viewer_opened(screen->viewer, screen_time(screen));
    } else if (packet->kind == PACKET_TEXT) {
        json_t *message = fixture_parse(&packet->text);
        screen->received_count += !json_is_text(json_get(message, "type"), "pong");
        viewer_receive(screen->viewer, message, screen_time(screen));
        json_free(message);
    } else if (packet->kind == PACKET_PING) {
        post(screen, &screen->up, PACKET_PING);
    } else {
        screen->socket++;
        viewer_closed(screen->viewer, screen_time(screen));
    }
}

static void finish_download(device_t *screen, const packet_t *request)
{
    const char *name = buffer_text(&request->text);
    asset_t *asset = NULL;
    if (screen->hall->room)
        room_find_asset(screen->hall->room, name, &asset, hall_server_time(screen->hall));
    buffer_t bytes = {0};
    if (asset && gzip_expand(asset->bytes.data, asset->bytes.size, 1 << 20, &bytes))
        viewer_fetched(screen->viewer, name, bytes.data, bytes.size);
    else
        viewer_fetch_failed(screen->viewer, name, screen_time(screen));
    buffer_free(&bytes);
    screen->due_s = -INFINITY;
}

static bool hears(const device_t *screen)
{
    return !screen->cut_off && !screen->asleep;
}

static bool reaches_server(const device_t *screen)
{
    return !screen->cut_off && !screen->hall->asleep;
}

static void run_screen(device_t *screen)
{
    const hall_t *hall = screen->hall;
    if (hears(screen))
        deliver(screen, &screen->down, arrive_at_viewer);
    if (hears(screen) && reaches_server(screen))
        deliver(screen, &screen->downloads, finish_download);
    if (reaches_server(screen))
        deliver(screen, &screen->up, arrive_at_server);
    if (screen->asleep)
        return;
    if (screen_time(screen) >= screen->due_s)
        screen->due_s = viewer_tick(screen->viewer, screen_time(screen));
    if (hall->frame_ms && hall->now_ms % hall->frame_ms == 0)
        viewer_frame(screen->viewer, screen_time(screen));
}

static double wire_due(const wire_t *wire, bool flowing)
{
    return flowing && !STAILQ_EMPTY(wire) ? STAILQ_FIRST(wire)->due_s : INFINITY;
}

/* How long it is until anything happens to a screen. */
static double screen_wait(const device_t *screen)
{
    double due_s = maths_min(wire_due(&screen->down, hears(screen)),
                             wire_due(&screen->up, reaches_server(screen)));
    due_s = maths_min(due_s, wire_due(&screen->downloads, hears(screen) && reaches_server(screen)));
    double tick_s = (screen->due_s - screen_time(screen)) / (1 + screen->drift);
    return maths_min(due_s - true_time(screen->hall), screen->asleep ? INFINITY : tick_s);
}

void screen_sleep(device_t *screen)
{
    viewer_sleep(screen->viewer, screen_time(screen));
    screen->asleep = true;
}

void screen_wake(device_t *screen)
{
    if (screen->asleep)
        viewer_wake(screen->viewer, screen_time(screen));
    screen->asleep = screen->cut_off = false;
    screen->due_s = -INFINITY;
}

const frame_t *screen_frame(device_t *screen)
{
    return viewer_frame(screen->viewer, screen_time(screen));
}

double screen_value(device_t *screen, uint32_t channel)
{
    const frame_t *frame = screen_frame(screen);
    return frame ? frame->values[channel] : NAN;
}

const char *screen_text(device_t *screen, slot_t slot)
{
    return viewer_text(screen->viewer, slot, screen_time(screen));
}

bool screen_input(device_t *screen, input_t input)
{
    bool meant = viewer_input(screen->viewer, &input, screen_time(screen));
    screen->due_s = viewer_tick(screen->viewer, screen_time(screen));
    return meant;
}

void screen_touch(device_t *screen, pointer_phase_t phase, double x, double y)
{
    viewer_pointer(screen->viewer, &(pointer_t){phase, 0, x, y, CHORD_LEFT}, screen_time(screen));
    screen->due_s = viewer_tick(screen->viewer, screen_time(screen));
}

/* ---- The hall */

device_t *hall_add_viewer(hall_t *hall, viewer_options_t options, double delay_s, double jitter_s)
{
    assert_true(hall->screen_count < HALL_MAX_SCREENS);
    device_t *screen = &hall->screens[hall->screen_count++];
    *screen = (device_t){.hall = hall, .delay_s = delay_s, .jitter_s = jitter_s};
    screen->clock_offset_s = dice_between(&hall->dice, 0, 1e5);
    STAILQ_INIT(&screen->up);
    STAILQ_INIT(&screen->down);
    STAILQ_INIT(&screen->downloads);

    host_t host = {screen, host_connect, host_disconnect, host_send, host_fetch, host_forget};
    options.seed = dice_below(&hall->dice, UINT32_MAX);
    screen->viewer = viewer_create(&host, &options);
    return screen;
}

device_t *hall_add_screen(hall_t *hall, screen_kind_t kind, double delay_s, double jitter_s)
{
    viewer_options_t options = {
        .key = kind == SCREEN_PRESENTER ? HALL_KEY : NULL,
        .display = kind == SCREEN_DISPLAY,
    };
    return hall_add_viewer(hall, options, delay_s, jitter_s);
}

void hall_start_server(hall_t *hall, show_t *show)
{
    hall->clock_offset_s = dice_between(&hall->dice, 0, 1) - true_time(hall);
    hall->room =
        room_create(show, &(pass_t){.key = HALL_KEY}, ++hall->epoch, hall_server_time(hall));
    hall->due_s = -INFINITY;
}

void hall_stop_server(hall_t *hall)
{
    for (size_t i = 0; i < hall->screen_count; i++)
        screen_drop(&hall->screens[i]);
    if (hall->room)
        room_destroy(hall->room);
    hall->room = NULL;
}

void hall_save(const hall_t *hall, buffer_t *out)
{
    json_begin_object(out, NULL);
    json_put_string(out, "show", room_name(hall->room));
    authority_save(hall->room->authority, hall_server_time(hall), out);
    json_end_object(out);
}

void hall_resume(hall_t *hall, const buffer_t *saved)
{
    failure_t err;
    json_t *json = fixture_parse(saved);
    assert_true(authority_switch(hall->room->authority, json_string(json_get(json, "show")),
                                 hall_server_time(hall), &err));
    authority_resume(hall->room->authority, json, hall_server_time(hall));
    json_free(json);
}

hall_t *hall_create(show_t *show, uint64_t seed)
{
    hall_t *hall = memory_alloc(1, sizeof *hall);
    hall->dice = (dice_t){seed << 32};
    hall->frame_ms = FRAME_MS;
    hall_start_server(hall, show);
    return hall;
}

void hall_destroy(hall_t *hall)
{
    hall_stop_server(hall);
    for (device_t *screen = hall->screens; screen < hall->screens + hall->screen_count; screen++) {
        deliver(screen, &screen->up, NULL);
        deliver(screen, &screen->down, NULL);
        deliver(screen, &screen->downloads, NULL);
        viewer_destroy(screen->viewer);
    }
    free(hall);
}

void hall_reload(hall_t *hall, show_t *show)
{
    room_reload(hall->room, show, NULL, hall_server_time(hall));
    hall->due_s = -INFINITY;
}

bool hall_command(hall_t *hall, const char *message)
{
    failure_t err;
    char *text = fixture_text(message);
    bool applied = room_command(hall->room, text, strlen(text), hall_server_time(hall), &err);
    free(text);
    hall->due_s = -INFINITY;
    return applied;
}

/* The milliseconds that can be passed in one step, of at most `most`. */
static long quiet_ms(const hall_t *hall, long most)
{
    double wait_s = hall->room && !hall->asleep ? hall->due_s - hall_server_time(hall) : INFINITY;
    for (size_t i = 0; i < hall->screen_count; i++)
        wait_s = maths_min(wait_s, screen_wait(&hall->screens[i]));
    if (hall->frame_ms)
        wait_s = maths_min(wait_s, (double)(hall->frame_ms - hall->now_ms % hall->frame_ms) / 1000);
    return (long)maths_clamp(ceil(1000 * wait_s - 1e-3), 1, (double)most);
}

void hall_run(hall_t *hall, double seconds)
{
    run_server(hall);
    for (long end_ms = hall->now_ms + lround(seconds * 1000); hall->now_ms < end_ms;) {
        hall->now_ms += quiet_ms(hall, end_ms - hall->now_ms);
        for (size_t i = 0; i < hall->screen_count; i++)
            run_screen(&hall->screens[i]);
        run_server(hall);
    }
}

void hall_sleep_server(hall_t *hall, double seconds)
{
    double stopped_s = hall_server_time(hall);
    hall->asleep = true;
    hall_run(hall, seconds);
    hall->asleep = false;
    hall->clock_offset_s += stopped_s - hall_server_time(hall);
    room_wake(hall->room);
    hall->due_s = -INFINITY;
}

json_t *hall_report(hall_t *hall)
{
    buffer_t text = {0};
    room_report(hall->room, true, hall_server_time(hall), &text);
    json_t *report = fixture_parse(&text);
    buffer_free(&text);
    return report;
}
