/* Chooses how well a moving picture is drawn, so that a slow machine keeps its frame rate. A still
 * one is always drawn at its best. */
#ifndef CLIENT_NATIVE_GOVERNOR_H
#define CLIENT_NATIVE_GOVERNOR_H

#include <stdbool.h>

typedef struct {
    bool antialiased;
    double scale; /* of the scene's resolution; text keeps the window's */
} quality_t;

enum { GOVERNOR_LEVELS = 6, GOVERNOR_FRAMES = 9 };

/* From the best down. */
extern const quality_t governor_qualities[GOVERNOR_LEVELS];

/* All zeroes is at the best level. */
typedef struct {
    int level;
    double last_s; /* when the last frame was drawn, if it was one of a run; else 0 */
    double intervals_s[GOVERNOR_FRAMES];
    int count;

    double best_interval_s; /* that the best level last had, when it was too slow */
    double settled_s;       /* when the level last changed */
    double patience_s;      /* for so long after that, it does not try a better one */
    bool trying;            /* the last change was such a try */
    bool futile;            /* drawing less was no faster, so it stays at the best for a while */
} governor_t;

/* Call for each frame of a moving picture. `wanted_s` is the interval to keep. */
void governor_count(governor_t *governor, double wanted_s, double now_s);

/* The picture has stood still, so the gap before the next frame says nothing. */
void governor_rest(governor_t *governor);

#endif
