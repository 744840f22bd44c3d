#include "common/state/server_clock.h"

#include "common/base/maths.h"

#define DRIFT 25e-6       /* how fast two quartz clocks part, and so how fast a bound loosens */
#define RESOLUTION_S 1e-3 /* of the coarsest browser's clock */
#define SLEW 0.05
#define STEP_S 0.25 /* an error beyond this is not worth hiding */

void server_clock_doubt(server_clock_t *clock)
{
    clock->samples = 0;
    clock->steady = false;
}

void server_clock_sample(server_clock_t *clock, double sent_s, double server_s, double received_s)
{
    double in_use = server_clock_now(clock, received_s) - received_s;
    double loosening = DRIFT * (received_s - clock->updated_s);
    double low = maths_max(server_s - received_s, clock->low - loosening);
    double high = maths_min(server_s - sent_s, clock->high + loosening);
    /* Bounds that cross mean that one of the clocks has slept, or drifts faster than most. */
    if (low > high + 2 * RESOLUTION_S)
        clock->samples = 0;

    bool first = clock->samples++ == 0;
    clock->low = first ? server_s - received_s : low;
    clock->high = first ? server_s - sent_s : high;
    double estimate = (clock->low + clock->high) / 2;
    /* One slow probe is no reason to leave an offset that it does not contradict. */
    bool contradicted = in_use < clock->low || in_use > clock->high;
    bool step =
        !clock->known || (contradicted && (!clock->steady || fabs(estimate - in_use) > STEP_S));
    clock->offset = step ? estimate : in_use;
    clock->updated_s = received_s;
    clock->known = true;
    clock->steady |= !server_clock_is_settling(clock);
}

bool server_clock_is_settling(const server_clock_t *clock)
{
    return clock->samples < SERVER_CLOCK_BURST;
}

double server_clock_now(const server_clock_t *clock, double local_s)
{
    double most = SLEW * maths_max(local_s - clock->updated_s, 0);
    double wanted = (clock->low + clock->high) / 2 - clock->offset;
    return local_s + clock->offset + maths_clamp(wanted, -most, most);
}

double server_clock_error(const server_clock_t *clock)
{
    return fabs(clock->high - clock->low) / 2;
}
