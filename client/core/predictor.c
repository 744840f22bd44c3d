#include "client/core/predictor.h"

#include <math.h>
#include <string.h>

#define STREAM_INTERVAL_S 0.012 /* under a 60 Hz frame, so that none of those waits */

enum { MAX_PENDING = 1024 };

typedef struct {
    input_t input;
    double at_s;
    uint32_t sequence;
} pending_t;

static pending_t *items(const predictor_t *predictor)
{
    return BUFFER_ITEMS(&predictor->pending, pending_t);
}

static size_t count_of(const predictor_t *predictor)
{
    return BUFFER_COUNT(&predictor->pending, pending_t);
}

void predictor_free(predictor_t *predictor)
{
    buffer_free(&predictor->pending);
    buffer_free(&predictor->message);
}

void predictor_reset(predictor_t *predictor)
{
    buffer_truncate(&predictor->pending, 0);
    predictor->sent_count = 0;
    predictor->hands = (hands_t){0};
    predictor->sent_s = -INFINITY;
}

static bool is_stream(const input_t *input)
{
    return input->kind == INPUT_SET || input->kind == INPUT_WHEEL ||
           (input->kind == INPUT_DRAG && input->down);
}

void predictor_add(predictor_t *predictor, const input_t *input, double server_s)
{
    for (size_t i = count_of(predictor); is_stream(input) && i > predictor->sent_count; i--) {
        input_t *waiting = &items(predictor)[i - 1].input;
        if (!is_stream(waiting))
            break;
        if (waiting->kind == input->kind && waiting->chord == input->chord &&
            strcmp(waiting->name, input->name) == 0) {
            waiting->dx += input->dx;
            waiting->dy += input->dy;
            waiting->value = input->value;
            return;
        }
    }
    /* A server that is this far behind is about to be given up. A release still goes. */
    if (count_of(predictor) < MAX_PENDING || !is_stream(input))
        *BUFFER_PUSH(&predictor->pending, pending_t) =
            (pending_t){.input = *input, .at_s = server_s};
}

double predictor_flush(predictor_t *predictor, const connection_t *connection, double server_s)
{
    size_t count = count_of(predictor);
    if (predictor->sent_count == count)
        return INFINITY;
    double since_s = server_s - predictor->sent_s; /* negative if the clock has stepped back */
    if (since_s >= 0 && since_s < STREAM_INTERVAL_S &&
        is_stream(&items(predictor)[count - 1].input))
        return STREAM_INTERVAL_S - since_s;

    for (; predictor->sent_count < count; predictor->sent_count++) {
        pending_t *pending = &items(predictor)[predictor->sent_count];
        pending->sequence = ++predictor->sequence;
        input_write(&pending->input, pending->sequence, &predictor->message);
        connection_send(connection, &predictor->message);
        /* A finger landing carries no movement, and must not hold up the first that does. */
        if (pending->input.kind != INPUT_DRAG || pending->input.dx != 0 || pending->input.dy != 0)
            predictor->sent_s = server_s;
    }
    return INFINITY;
}

void predictor_acknowledge(predictor_t *predictor, const scene_t *scene, double sequence)
{
    state_t unused = {0};
    size_t done = 0;
    for (; done < predictor->sent_count && items(predictor)[done].sequence <= sequence; done++)
        input_apply(&items(predictor)[done].input, scene, &unused, &predictor->hands, 0);
    if (done == 0)
        return;
    size_t left = (count_of(predictor) - done) * sizeof(pending_t);
    memmove(items(predictor), items(predictor) + done, left);
    buffer_truncate(&predictor->pending, left);
    predictor->sent_count -= done;
}

bool predictor_is_busy(const predictor_t *predictor)
{
    return count_of(predictor) > 0 || memchr(&predictor->hands, true, sizeof predictor->hands);
}

void predictor_evaluate(const predictor_t *predictor, const scene_t *scene, const state_t *latest,
                        double server_s, double values[CHANNEL_MAX])
{
    state_t state = *latest;
    hands_t hands = predictor->hands;
    for (size_t i = 0; i < count_of(predictor); i++)
        input_apply(&items(predictor)[i].input, scene, &state, &hands, items(predictor)[i].at_s);
    state_evaluate(&state, scene, server_s, values);
}
