/* A viewer core under a shell that answers its clock probes and downloads at once, and reads all
 * that a real one would draw. */
#ifndef TESTS_FUZZ_SPECTATOR_H
#define TESTS_FUZZ_SPECTATOR_H

#include "client/core/viewer.h"
#include "server/room/room.h"

typedef struct {
    viewer_t *viewer;
    const room_t *room; /* has its downloads; without one, the samples do */
    bool connecting, probing;
    buffer_t wanted; /* names, each with its NUL */
} spectator_t;

void spectator_init(spectator_t *spectator, const room_t *room, viewer_options_t options,
                    screen_t screen);
void spectator_free(spectator_t *spectator);

/* The message may be NULL, as it is for one that is not JSON. */
void spectator_hear(spectator_t *spectator, const json_t *message, double now_s);

/* Draws a frame with its texts, and then with `meshes` its shapes. Returns whether there was one.
 */
bool spectator_look(spectator_t *spectator, bool meshes, double now_s);

/* Taps, which picks for a presenter, and then drags and holds a key. */
void spectator_fidget(spectator_t *spectator, double now_s);

#endif
