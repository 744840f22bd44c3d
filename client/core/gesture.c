#include "client/core/gesture.h"

#include <math.h>

static input_t drag(uint32_t chord, double dx, double dy, bool down)
{
    return (input_t){.kind = INPUT_DRAG, .chord = chord, .dx = dx, .dy = dy, .down = down};
}

static double spread(const gesture_t *gesture)
{
    double dx = gesture->pointers[0].x - gesture->pointers[1].x;
    double dy = gesture->pointers[0].y - gesture->pointers[1].y;
    return sqrt(dx * dx + dy * dy) + 0.01; /* never 0, even for two fingers in one place */
}

static size_t move(gesture_t *gesture, pointer_t *pointer, const pointer_t *event, input_t *inputs)
{
    double dx = event->x - pointer->x;
    double dy = event->y - pointer->y;
    double spread_before = spread(gesture);
    pointer->x = event->x;
    pointer->y = event->y;
    pointer->chord = (pointer->chord & CHORD_BUTTON) | (event->chord & ~(uint32_t)CHORD_BUTTON);
    if (gesture->count == 1) {
        inputs[0] = drag(pointer->chord, dx, dy, true);
        return dx != 0 || dy != 0;
    }
    /* A Shift-drag of dy multiplies the distance by 16^dy. */
    inputs[0] = drag(CHORD_SHIFT, 0, log(spread_before / spread(gesture)) / log(16), true);
    inputs[1] = drag(CHORD_MIDDLE, dx / 2, dy / 2, true);
    return 2;
}

size_t gesture_feed(gesture_t *gesture, const pointer_t *event, input_t inputs[GESTURE_MAX_INPUTS])
{
    pointer_t *pointer = gesture->pointers;
    while (pointer < gesture->pointers + gesture->count && pointer->id != event->id)
        pointer++;
    bool known = pointer < gesture->pointers + gesture->count;

    if (event->phase == POINTER_DOWN && !known && gesture->count < 2) {
        gesture->pointers[gesture->count++] = *event;
        inputs[0] = drag(event->chord, 0, 0, true);
        return gesture->count == 1;
    }
    if (event->phase == POINTER_UP && known) {
        inputs[0] = drag(pointer->chord, 0, 0, gesture->count > 1);
        *pointer = gesture->pointers[--gesture->count];
        return 1;
    }
    return event->phase == POINTER_MOVE && known ? move(gesture, pointer, event, inputs) : 0;
}
