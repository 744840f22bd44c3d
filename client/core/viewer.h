/* The viewer core: everything that a client does, short of sockets, events and pixels. A shell
 * passes in what happens, with the time on any one monotonic clock, and draws the frames.
 *
 * After any other call, call viewer_tick(). */
#ifndef CLIENT_CORE_VIEWER_H
#define CLIENT_CORE_VIEWER_H

#include "client/core/frame.h"
#include "client/core/gesture.h"
#include "client/core/host.h"
#include "client/core/wall.h"
#include "common/state/lecture.h"

typedef struct viewer viewer_t;

typedef struct {
    const char *key;  /* the presenter's, or NULL */
    bool display;     /* ask for a projector's update rate, and for models in full detail */
    uint64_t seed;    /* different for each viewer */
    bool lesson_keys; /* the shell switches lessons with Ctrl and a digit */
    const char *pairing_token; /* in place of a key, or NULL */
    bool calm;                 /* its owner has asked for less motion */
    bool touch;          /* it is worked with fingers, so its words leave out keys and the wheel */
    bool extras_missing; /* see viewer_needs_extras() */
    wall_t wall;         /* for a tile, which is a display, and needs the extras from the start */
    bool alone;          /* its server is a solo_t, and nobody else is there */
} viewer_options_t;

typedef enum { VIEWER_CONNECTING, VIEWER_LIVE, VIEWER_RECONNECTING } viewer_status_t;

viewer_t *viewer_create(const host_t *host, const viewer_options_t *options);
void viewer_destroy(viewer_t *viewer);

/* Does what is due, and returns when to call again. */
double viewer_tick(viewer_t *viewer, double now_s);

/* Answers to the host's calls. `now_s` of a message is when it arrived. */
void viewer_opened(viewer_t *viewer, double now_s);
void viewer_closed(viewer_t *viewer, double now_s);
void viewer_receive(viewer_t *viewer, const json_t *message, double now_s);
void viewer_fetching(viewer_t *viewer, const char *asset, size_t received); /* as expanded */
void viewer_fetched(viewer_t *viewer, const char *asset, const void *bytes, size_t size);
void viewer_fetch_failed(viewer_t *viewer, const char *asset, double now_s);

/* Nobody can see it, so it lets go of everything and is sent nothing, until it wakes. */
void viewer_sleep(viewer_t *viewer, double now_s);

/* The device may have slept. After viewer_sleep(), input is dropped until the state has come. */
void viewer_wake(viewer_t *viewer, double now_s);

/* Returns the whole picture: the screen itself, unless it is a tile. */
screen_t viewer_set_screen(viewer_t *viewer, screen_t screen);

/* A shell that loads the rarely used code apart says when it has come. A first picture that needs
 * it waits. */
bool viewer_needs_extras(const viewer_t *viewer);
void viewer_extras_loaded(viewer_t *viewer);

/* Returns whether the input meant anything. A blur lets go of everything. */
bool viewer_input(viewer_t *viewer, const input_t *input, double now_s);
void viewer_pointer(viewer_t *viewer, const pointer_t *event, double now_s);

/* Sends a message of the protocol now, or never. Returns whether it went. */
bool viewer_command(viewer_t *viewer, const char *message);

/* While the laser is in hand, one finger points where it would drag. */
void viewer_set_laser(viewer_t *viewer, bool on);
bool viewer_has_laser(const viewer_t *viewer);

/* An audience member's drag starts a private look around, which this ends. */
void viewer_follow(viewer_t *viewer, double now_s);
bool viewer_is_roaming(const viewer_t *viewer);

/* NULL lowers it. The first name given stays, cut short if need be. */
void viewer_raise_hand(viewer_t *viewer, const char *name);
bool viewer_hand_is_up(const viewer_t *viewer);

/* Whether control has been lent to this viewer. */
bool viewer_is_driving(const viewer_t *viewer);

/* The scene whose buttons this viewer can press and see the effect of, or NULL. */
const scene_t *viewer_controlled_scene(const viewer_t *viewer);

/* The presenter's key, or "". */
const char *viewer_key(const viewer_t *viewer);

/* Switches everyone to one of the lessons that viewer_describe() lists. */
void viewer_choose_lesson(viewer_t *viewer, size_t index);

/* The bytes that it would cost to see the scene's models and pictures in full: 0 once they are. */
size_t viewer_detail_cost(const viewer_t *viewer);

/* Fetches them in full. Asked before there is a scene, it shows none until it is complete. */
void viewer_want_detail(viewer_t *viewer);
bool viewer_wants_detail(const viewer_t *viewer);

/* The picture at this moment, or NULL before there is a scene. It lasts until the next call. */
const frame_t *viewer_frame(viewer_t *viewer, double now_s);

viewer_status_t viewer_status(const viewer_t *viewer);
bool viewer_is_presenter(const viewer_t *viewer);

/* The server's scene cannot be read, and waiting will not help. */
bool viewer_has_failed(const viewer_t *viewer);

/* Where a replay's playhead is. */
double viewer_playhead(const viewer_t *viewer, double now_s);

/* NaN until the first probe is answered. */
double viewer_server_time(const viewer_t *viewer, double now_s);

/* The places where text can stand over the picture. */
typedef enum {
    SLOT_CENTRE, /* in place of a picture */
    SLOT_TOP,    /* the state of the connection */
    SLOT_NOTICE, /* a problem, for this viewer alone */
    SLOT_HINT,
    SLOT_HELP, /* lines of two columns, parted by a tab */
    SLOT_CAPTION,
    SLOT_CARD, /* the lines that go with viewer_card() */
    SLOT_COUNT,
} slot_t;

/* What stands in a slot: plain text, or "". On a projected screen, what is private is left out.
 * It lasts until the next call. */
const char *viewer_text(viewer_t *viewer, slot_t slot, double now_s);
void viewer_toggle_help(viewer_t *viewer);

/* The QR code that fills the screen, or NULL. */
const card_t *viewer_card(const viewer_t *viewer, double now_s);

/* A node's label or, with no text, the laser's dot. x and y are shares of the picture, from its top
 * left. */
typedef struct {
    float x, y;
    const char *text;
} mark_t;

/* For the last frame. They last until the next call. */
const mark_t *viewer_marks(viewer_t *viewer, double now_s, size_t *count);

/* The lettering of the last frame's sketch, or NULL if none shows. */
const sketch_t *viewer_lettering(const viewer_t *viewer, double now_s);

/* JSON for a presenter's widgets: the lessons, and the scene's parameters and buttons. It lasts
 * until the next call. */
const char *viewer_describe(viewer_t *viewer);

#endif
