/* What a key, button, drag or wheel does to the state. The server applies it with authority; the
 * client that sent it applies it too, to show the result without waiting. */
#ifndef COMMON_STATE_INPUT_H
#define COMMON_STATE_INPUT_H

#include "common/base/buffer.h"
#include "common/base/json.h"
#include "common/state/state.h"

typedef enum {
    INPUT_KEY = TRIGGER_KEY,
    INPUT_BUTTON = TRIGGER_BUTTON,
    INPUT_DRAG = TRIGGER_DRAG,
    INPUT_WHEEL = TRIGGER_WHEEL,
    INPUT_SET,  /* of one channel */
    INPUT_BLUR, /* lets go of everything */
} input_kind_t;

/* Plain data. Numbers are finite. */
typedef struct {
    input_kind_t kind;
    char name[SCENE_MAX_NAME]; /* of the key, button or channel */
    bool down;                 /* the key or button; for a drag, the finger */
    uint32_t chord;
    double dx, dy; /* fractions of the view's width; for the wheel, dy is notches */
    double value;
} input_t;

/* The bindings that one controller is holding. All zeroes is none. */
typedef struct {
    bool held[SCENE_MAX_BINDINGS];
} hands_t;

/* The index of the scene's binding for an input, or SCENE_NONE. */
uint32_t input_find_binding(const scene_t *scene, const input_t *input);

/* Input that nothing is bound to changes nothing. */
void input_apply(const input_t *input, const scene_t *scene, state_t *state, hands_t *hands,
                 double now_s);

/* What a drag or the wheel does where the scene does not bind it, to values alone. */
void input_move_camera(const input_t *input, const scene_t *scene, double values[CHANNEL_MAX]);

/* Lets go of one binding, if it is held. */
void input_release(uint32_t binding, const scene_t *scene, state_t *state, hands_t *hands,
                   double now_s);

/* Encodes the message. The server acknowledges `sequence` once it has applied it. */
void input_write(const input_t *input, uint32_t sequence, buffer_t *out);

/* Reads what input_write() wrote, and trusts it. Returns false for another kind of message. */
bool input_read(const json_t *message, input_t *input);

#endif
