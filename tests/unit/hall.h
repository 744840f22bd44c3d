/* A lecture hall in memory: a real room and real viewer cores, joined by a made-up network, each
 * on a made-up clock of its own. Nothing is called more often than it asks to be. */
#ifndef TESTS_UNIT_HALL_H
#define TESTS_UNIT_HALL_H

#include <sys/queue.h>

#include "client/core/viewer.h"
#include "server/room/room.h"
#include "tests/unit/unit.h"

#define HALL_KEY "0123456789abcdef0123456789abcdef"

enum { HALL_MAX_SCREENS = 48 };

typedef enum { SCREEN_AUDIENCE, SCREEN_DISPLAY, SCREEN_PRESENTER } screen_kind_t;

typedef STAILQ_HEAD(wire, packet) wire_t;
typedef struct hall hall_t;

typedef struct {
    viewer_t *viewer;
    double delay_s, jitter_s; /* each way takes the delay, plus up to the jitter */
    bool cut_off;             /* nothing arrives, and neither end is told */
    double clock_offset_s;
    double drift; /* what its clock gains in each second; set it before time passes */
    int sent_count, fetch_count;
    int received_count; /* not counting answers to probes */

    hall_t *hall;
    wire_t up, down, downloads;
    double due_s;
    unsigned socket; /* the viewer's present one */
    session_t *session;
    unsigned session_socket;
    bool woken, asleep;
} device_t;

struct hall {
    room_t *room; /* NULL while the server is down */
    double clock_offset_s;
    double due_s;
    uint32_t epoch;
    bool asleep;
    long frame_ms; /* how often every screen draws; 0 for only when a test asks */

    device_t screens[HALL_MAX_SCREENS];
    size_t screen_count;
    long now_ms;
    dice_t dice;
};

/* Takes over the show, and starts the server. */
hall_t *hall_create(show_t *show, uint64_t seed);
void hall_destroy(hall_t *hall);

/* A server that starts has a new epoch, and a clock that begins again. */
void hall_start_server(hall_t *hall, show_t *show);
void hall_stop_server(hall_t *hall);

/* What a server keeps on disk, and what one that has just started makes of it. */
void hall_save(const hall_t *hall, buffer_t *out);
void hall_resume(hall_t *hall, const buffer_t *saved);

/* Lets time pass for everyone but the server. */
void hall_sleep_server(hall_t *hall, double seconds);

void hall_reload(hall_t *hall, show_t *show);

/* As if posted with the key; ' stands for ". Returns whether it was applied. */
bool hall_command(hall_t *hall, const char *message);

/* Lets time pass, in whole milliseconds. */
void hall_run(hall_t *hall, double seconds);

double hall_server_time(const hall_t *hall);

/* What `GET api/state` would answer. */
json_t *hall_report(hall_t *hall);

device_t *hall_add_screen(hall_t *hall, screen_kind_t kind, double delay_s, double jitter_s);

/* For options that no kind of screen has. */
device_t *hall_add_viewer(hall_t *hall, viewer_options_t options, double delay_s, double jitter_s);

/* Closes the socket, in a way that both ends notice. */
void screen_drop(device_t *screen);

/* Its page is hidden, and then nothing runs. Waking also ends being cut off. */
void screen_sleep(device_t *screen);
void screen_wake(device_t *screen);

double screen_time(const device_t *screen);
double screen_value(device_t *screen, uint32_t channel);
const char *screen_text(device_t *screen, slot_t slot);
const frame_t *screen_frame(device_t *screen);
bool screen_input(device_t *screen, input_t input);

/* One finger. x and y are fractions of the picture's width. */
void screen_touch(device_t *screen, pointer_phase_t phase, double x, double y);

#endif
