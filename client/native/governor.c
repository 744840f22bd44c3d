#include "client/native/governor.h"

#include <stdlib.h>

#include "common/base/maths.h"

#define TOLERANCE 1.02
#define FIRST_PATIENCE_S 4.0
#define LONGEST_PATIENCE_S 120.0
#define WORTHWHILE_GAIN 0.85

const quality_t governor_qualities[GOVERNOR_LEVELS] = {
    {true, 1}, {false, 1}, {false, 0.8}, {false, 0.65}, {false, 0.5}, {false, 0.4},
};

static int compare_intervals(const void *first, const void *second)
{
    double a = *(const double *)first;
    double b = *(const double *)second;
    return (a > b) - (a < b);
}

/* Without the shortest and the two longest, so that one hiccup changes nothing. */
static double usual_interval(governor_t *governor)
{
    enum { KEPT = GOVERNOR_FRAMES - 2 };
    double sum = 0;
    qsort(governor->intervals_s, GOVERNOR_FRAMES, sizeof(double), compare_intervals);
    for (int i = 1; i < KEPT; i++)
        sum += governor->intervals_s[i];
    return sum / (KEPT - 1);
}

static void move_to(governor_t *governor, int level, bool trying, double now_s)
{
    governor->level = level;
    governor->trying = trying;
    governor->settled_s = now_s;
}

static void judge(governor_t *governor, double interval_s, double wanted_s, double now_s)
{
    bool waited = now_s > governor->settled_s + maths_max(governor->patience_s, FIRST_PATIENCE_S);
    if (interval_s <= TOLERANCE * wanted_s) {
        governor->patience_s = governor->trying && waited ? 0 : governor->patience_s;
        if (governor->level > 0 && waited)
            move_to(governor, governor->level - 1, true, now_s);
        return;
    }
    if (governor->futile && !waited)
        return;
    if (governor->level == 0)
        governor->best_interval_s = interval_s;
    bool at_worst = governor->level == GOVERNOR_LEVELS - 1;
    governor->futile = at_worst && interval_s > WORTHWHILE_GAIN * governor->best_interval_s;
    if (governor->trying || governor->futile)
        governor->patience_s =
            maths_clamp(4 * governor->patience_s, 4 * FIRST_PATIENCE_S, LONGEST_PATIENCE_S);
    if (!at_worst || governor->futile)
        move_to(governor, at_worst ? 0 : governor->level + 1, false, now_s);
}

void governor_count(governor_t *governor, double wanted_s, double now_s)
{
    if (governor->last_s > 0)
        governor->intervals_s[governor->count++] = now_s - governor->last_s;
    governor->last_s = now_s;
    if (governor->count == GOVERNOR_FRAMES) {
        governor->count = 0;
        judge(governor, usual_interval(governor), wanted_s, now_s);
    }
}

void governor_rest(governor_t *governor)
{
    governor->last_s = 0;
}
