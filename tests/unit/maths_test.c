#include "common/base/maths.h"

#include "tests/unit/unit.h"

TEST(sine_is_within_its_stated_error)
{
    dice_t dice = {1};
    for (int i = 0; i < 100000; i++) {
        double turns = dice_between(&dice, -1, 1) * (i % 2 ? 1 : 1e7);
        long double radians = fmodl(turns, 1) * 2 * M_PIl;
        assert_near(maths_sine(turns), (double)sinl(radians), 1e-15);
        if (fabs(turns) < 1)
            assert_near(maths_cosine(turns), (double)cosl(radians), 2e-15);
    }
}

TEST(right_angles_are_exact)
{
    static const double sines[] = {0, 1, 0, -1};
    for (int quarter = -4000; quarter <= 4000; quarter++) {
        double turns = quarter * 90.0 / 360;
        assert_exactly(maths_sine(turns), sines[(quarter + 4000) % 4]);
        assert_exactly(maths_cosine(turns), sines[(quarter + 4001) % 4]);
    }
}

TEST(sine_stays_in_range_for_any_finite_angle)
{
    dice_t dice = {2};
    for (int i = 0; i < 20000; i++) {
        double huge = ldexp(dice_between(&dice, -1, 1), 45 + (int)dice_below(&dice, 70));
        assert_between(maths_sine(huge), -1, 1);
        assert_between(maths_sine(0.25 + dice_between(&dice, -1e-8, 1e-8)), 0.99, 1);
    }
}

TEST(what_is_not_a_number_is_passed_on)
{
    assert_true(isnan(maths_min(NAN, 1)) && isnan(maths_min(1, NAN)));
    assert_true(isnan(maths_max(NAN, 1)) && isnan(maths_max(1, NAN)));
    assert_true(isnan(maths_clamp(NAN, 0, 1)));
    assert_true(isnan(maths_sine(NAN)) && isnan(maths_sine(INFINITY)));
}

TEST(the_remainder_takes_the_sign_of_the_divisor)
{
    assert_exactly(maths_mod(7, 3), 1);
    assert_exactly(maths_mod(-7, 3), 2);
    assert_exactly(maths_mod(7, -3), -2);
}

TEST(consecutive_keys_spread_evenly)
{
    int tenths[10] = {0};
    for (uint64_t key = 0; key < 50000; key++)
        tenths[(int)(10 * maths_random(key))]++;
    for (size_t i = 0; i < COUNT_OF(tenths); i++)
        assert_in_range(tenths[i], 4700, 5300);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sine_is_within_its_stated_error),
        cmocka_unit_test(right_angles_are_exact),
        cmocka_unit_test(sine_stays_in_range_for_any_finite_angle),
        cmocka_unit_test(what_is_not_a_number_is_passed_on),
        cmocka_unit_test(the_remainder_takes_the_sign_of_the_divisor),
        cmocka_unit_test(consecutive_keys_spread_evenly),
    };
    return cmocka_run_group_tests_name("maths", tests, NULL, NULL);
}
