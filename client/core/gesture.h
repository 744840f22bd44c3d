/* Turns a mouse or fingers into drags. Two fingers pinch and pan. */
#ifndef CLIENT_CORE_GESTURE_H
#define CLIENT_CORE_GESTURE_H

#include "common/state/input.h"

typedef enum { POINTER_DOWN, POINTER_MOVE, POINTER_UP } pointer_phase_t;

typedef struct {
    pointer_phase_t phase;
    int id;
    double x, y;    /* both as fractions of the view's width */
    uint32_t chord; /* the button matters only when it goes down */
} pointer_t;

enum { GESTURE_MAX_INPUTS = 2 };

/* All zeroes has nothing down. */
typedef struct {
    pointer_t pointers[2];
    size_t count;
} gesture_t;

/* Returns how many inputs the event makes. */
size_t gesture_feed(gesture_t *gesture, const pointer_t *event, input_t inputs[GESTURE_MAX_INPUTS]);

#endif
