/* cmocka, and the little that every test program adds to it. */
#ifndef TESTS_UNIT_UNIT_H
#define TESTS_UNIT_UNIT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "common/base/maths.h"
#include "common/base/memory.h"

#undef fail /* the name is failure.h's */

#define TEST(name) static void name(void **unused __attribute__((unused)))

/* A row for a test that runs between its file's set_up() and tear_down(). */
#define FIXTURE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

/* cmocka's own comparisons are of floats and integers. These are of doubles, and refuse a NaN. */
#define assert_between(value, low, high) check_between(value, low, high, #value, __FILE__, __LINE__)
#define assert_near(value, expected, tolerance) \
    check_near(value, expected, tolerance, #value, __FILE__, __LINE__)
#define assert_exactly(value, expected) assert_near(value, expected, 0)

static inline void check_between(double value, double low, double high, const char *text,
                                 const char *file, int line)
{
    if (value >= low && value <= high)
        return;
    print_error("%s is %.17g, expected %.17g to %.17g\n", text, value, low, high);
    _fail(file, line);
}

static inline void check_near(double value, double expected, double tolerance, const char *text,
                              const char *file, int line)
{
    check_between(value, expected - tolerance, expected + tolerance, text, file, line);
}

/* Random numbers that are the same on every run. Start it as {SEED}. */
typedef struct {
    uint64_t rolls;
} dice_t;

static inline double dice_between(dice_t *dice, double low, double high)
{
    return low + (high - low) * maths_random(dice->rolls++);
}

static inline size_t dice_below(dice_t *dice, size_t limit)
{
    return (size_t)dice_between(dice, 0, (double)limit);
}

#endif
