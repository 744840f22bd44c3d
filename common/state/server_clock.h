/* Estimates the server's clock from probes.
 *
 * A probe cannot arrive before it was sent, nor can its answer, so each one bounds the offset from
 * both sides. The tightest bound on each side is kept, whichever probe gave it, and the estimate
 * is their middle. */
#ifndef COMMON_STATE_SERVER_CLOCK_H
#define COMMON_STATE_SERVER_CLOCK_H

#include <stdbool.h>

enum { SERVER_CLOCK_BURST = 32 };

/* All zeroes knows nothing. Offsets are the server's time minus ours. */
typedef struct {
    bool known;
    bool steady;      /* a burst has ended since it was last doubted, so small errors are slewed */
    unsigned samples; /* since the bounds were last dropped */
    double low, high;
    double offset; /* in use at updated_s; from then on it slews to the estimate */
    double updated_s;
} server_clock_t;

/* Drops the bounds, after a new connection or a sleep. The clock runs on until the next probe. */
void server_clock_doubt(server_clock_t *clock);

void server_clock_sample(server_clock_t *clock, double sent_s, double server_s, double received_s);

/* Whether more probes are wanted at once. */
bool server_clock_is_settling(const server_clock_t *clock);

/* How far the estimate can be wrong, whatever the delays each way. */
double server_clock_error(const server_clock_t *clock);

double server_clock_now(const server_clock_t *clock, double local_s);

#endif
