/* Measures what a scene draws. */
#ifndef SERVER_COMPILE_SURVEY_H
#define SERVER_COMPILE_SURVEY_H

#include "common/scene/scene.h"

typedef struct {
    uint64_t triangles;    /* at the first time */
    double min[3], max[3]; /* over all the times; 0 if nothing is drawn */
} survey_t;

/* Plays the scene untouched to each of the times. Unless `exact`, it bounds each mesh by its box,
 * which is much quicker, and a little too large for one that is turned. */
survey_t survey_scene(const scene_t *scene, const double *times, size_t time_count, bool exact);

#endif
