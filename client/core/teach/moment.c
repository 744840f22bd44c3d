#include "client/core/teach/moment.h"

void moment_shift(const moment_t *moment, double seconds, bool with_holds,
                  double values[CHANNEL_MAX])
{
    for (uint32_t i = 0; i < moment->scene->channel_count; i++) {
        const course_t *course = &moment->state->courses[i];
        const channel_t *channel = &moment->scene->channels[i];
        double rate = course->holds ? (with_holds ? course->rate : 0) : course->drift;
        /* One that has run into its limit did so some time ago, and is measured from there. */
        double unlimited = course_value(course, moment->server_s, moment->values[CHANNEL_TIME]);
        double beyond = channel->wraps ? 0 : unlimited - channel_limit(channel, unlimited);
        values[i] = channel_limit(channel, moment->values[i] + beyond + rate * seconds);
    }
    values[CHANNEL_TIME] = moment->values[CHANNEL_TIME] + seconds;
}
