/* Assertions that every screen in a hall has what the server has. */
#ifndef TESTS_UNIT_AGREEMENT_H
#define TESTS_UNIT_AGREEMENT_H

#include "tests/unit/hall.h"

/* The scene, courses and lecture that each holds. It makes the server send nothing, which could
 * mend a screen that had been left behind. */
void assert_all_agree(hall_t *hall);

/* The picture that each draws. It pauses first, since only then do the screens' leads and clock
 * errors make no difference. */
void assert_all_converge(hall_t *hall, double within_s);

/* How far a screen's estimate is ahead of the server's clock. */
double screen_clock_error(const device_t *screen);

#endif
