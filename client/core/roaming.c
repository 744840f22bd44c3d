#include "client/core/roaming.h"

#include <string.h>

#include "common/base/maths.h"

#define RETURN_S 0.5

/* A camera whose eye comes from a formula has angles too, though they are not in its channels. */
static void describe(const camera_t *camera, const double channels[CHANNEL_MAX],
                     double out[CHANNEL_MAX])
{
    memcpy(out, channels, CHANNEL_FIRST_PARAM * sizeof *out);
    out[CHANNEL_THETA] = camera->theta;
    out[CHANNEL_PHI] = camera->phi;
    out[CHANNEL_DISTANCE] = camera->distance;
    memcpy(&out[CHANNEL_TARGET_X], camera->target, sizeof camera->target);
}

void roaming_move(roaming_t *roaming, const scene_t *scene, const camera_t *shown,
                  const double shared[CHANNEL_MAX], const input_t *input)
{
    if (input->dx == 0 && input->dy == 0)
        return;
    if (!roaming->on)
        describe(shown, shared, roaming->values);
    roaming->on = true;
    input_move_camera(input, scene, roaming->values);
}

void roaming_stop(roaming_t *roaming, bool at_once, double now_s)
{
    if (roaming->on || at_once)
        roaming->back_by_s = at_once ? 0 : now_s + RETURN_S;
    roaming->on = false;
}

camera_t roaming_camera(const roaming_t *roaming, const scene_t *scene, const camera_t *shared,
                        const double values[CHANNEL_MAX], double now_s)
{
    double away = roaming->on ? 1 : maths_smooth((roaming->back_by_s - now_s) / RETURN_S);
    if (away == 0)
        return *shared;
    double mixed[CHANNEL_MAX];
    describe(shared, values, mixed);
    for (uint32_t i = CHANNEL_THETA; i < CHANNEL_FIRST_PARAM; i++) {
        bool of_lens = i == CHANNEL_FOV || i == CHANNEL_ORTHOGRAPHIC ||
                       (i == CHANNEL_SIZE && mixed[i] * roaming->values[i] == 0);
        if (!of_lens)
            mixed[i] +=
                away * channel_difference(&scene->channels[i], mixed[i], roaming->values[i]);
    }
    return camera_orbit(scene, mixed);
}
