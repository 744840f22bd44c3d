/* Measures what a scene draws. */
#ifndef SERVER_COMPILE_SURVEY_H
#define SERVER_COMPILE_SURVEY_H

#include "server/compile/compile.h"

typedef struct {
    uint64_t triangles;    /* at the first time */
    double min[3], max[3]; /* over all the times; 0 if nothing is drawn */
    double radius;         /* from the centre asked for */
} survey_t;

typedef struct {
    const double *times; /* to which the scene is played, untouched */
    size_t time_count;
    detail_t detail;
    /* Otherwise each mesh is taken as its box: much quicker, and too large for one that is turned.
     */
    bool exact;
    const double *centre; /* NULL if the radius is not wanted */
} survey_plan_t;

survey_t survey_scene(const compiled_t *compiled, survey_plan_t plan);

#endif
