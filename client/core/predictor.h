/* This viewer's own input, from the moment it happens until the server acknowledges it. Applying
 * it with the server's own code shows its result in the same frame. */
#ifndef CLIENT_CORE_PREDICTOR_H
#define CLIENT_CORE_PREDICTOR_H

#include "client/core/connection.h"
#include "common/state/input.h"

/* All zeroes has nothing pending. Times are the server's. */
typedef struct {
    buffer_t pending;
    size_t sent_count;
    uint32_t sequence; /* of the last one sent */
    hands_t hands;     /* as the server has them */
    double sent_s;
    buffer_t message;
} predictor_t;

void predictor_free(predictor_t *predictor);

/* Forgets everything pending and held, as the server does on a new scene or a new socket. */
void predictor_reset(predictor_t *predictor);

void predictor_add(predictor_t *predictor, const input_t *input, double server_s);

/* Sends what is waiting, and returns how long until it should be called again. Drags and sliders
 * are merged to about 60 messages a second. */
double predictor_flush(predictor_t *predictor, const connection_t *connection, double server_s);

void predictor_acknowledge(predictor_t *predictor, const scene_t *scene, double sequence);

/* Whether any input is unacknowledged, or held. */
bool predictor_is_busy(const predictor_t *predictor);

/* The channels as they will be once the server has applied what is pending. */
void predictor_evaluate(const predictor_t *predictor, const scene_t *scene, const state_t *latest,
                        double server_s, double values[CHANNEL_MAX]);

#endif
