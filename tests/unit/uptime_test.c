/* Neither a long run nor a sleep leaves a screen jittery or wrong. */
#include "tests/unit/agreement.h"
#include "tests/unit/fixture.h"

#define SPIN                                                                  \
    "{'params': {'angle': {'min': 0, 'max': 360, 'wrap': true, 'rate': 90}}," \
    " 'nodes': [{'name': 'by time', 'position': ['cos(t)', 'sin(t)', 0]},"    \
    "           {'name': 'by rate', 'rotation': [0, 0, 'angle']}]}"
#define FRAME_S 0.016
#define DAY_S 86400.0

enum { SEEDS = 16, BY_TIME = 0, BY_RATE = 1 };

static hall_t *hall;
static device_t *phone;
static dice_t dice;

static void open_hall(uint64_t seed)
{
    dice = (dice_t){seed << 48};
    hall = hall_create(fixture_show(SPIN), seed);
    hall->frame_ms = 0;
    phone = hall_add_screen(hall, SCREEN_AUDIENCE, 0.005, 0.02);
    phone->drift = dice_between(&dice, -20e-6, 20e-6);
    hall_run(hall, 3);
}

/* In seconds of motion, from the matrices that would be drawn. */
static void read_phases(double phases[2])
{
    mat4 *world = screen_frame(phone)->pose->world;
    phases[BY_TIME] = atan2(world[BY_TIME][3][1], (double)world[BY_TIME][3][0]);
    phases[BY_RATE] = atan2(world[BY_RATE][0][1], (double)world[BY_RATE][0][0]) / (TAU / 4);
}

/* Each frame moves on by a frame's worth, give or take the slewing of the clock. */
static void assert_smooth(double seconds)
{
    static const double periods_s[] = {[BY_TIME] = TAU, [BY_RATE] = 4};
    double before[2];
    double after[2];
    for (long frame = lround(seconds / FRAME_S); frame > 0; frame--) {
        read_phases(before);
        hall_run(hall, FRAME_S);
        read_phases(after);
        for (int i = 0; i < 2; i++)
            assert_near(remainder(after[i] - before[i], periods_s[i]), FRAME_S, 0.06 * FRAME_S);
    }
}

static void assert_in_step(void)
{
    assert_smooth(8);
    assert_near(screen_clock_error(phone), 0, 0.005);
    assert_all_agree(hall);
}

static double scene_time(void)
{
    json_t *report = hall_report(hall);
    double time = json_number(json_get(report, "time"));
    json_free(report);
    return time;
}

TEST(the_seventh_day_is_as_smooth_as_the_first)
{
    open_hall(1);
    for (int day = 0; day < 7; day++) {
        hall_run(hall, DAY_S);
        assert_in_step();
    }
    assert_int_equal(phone->socket, 1);
    assert_near(screen_value(phone, CHANNEL_TIME), scene_time(), 0.005);
    hall_command(hall, "{'type':'drag','dx':0.123,'dy':0.01}");
    assert_all_converge(hall, 1);
    hall_destroy(hall);
}

TEST(the_scene_waits_while_the_server_sleeps)
{
    static const double naps_s[] = {0.11, 0.3, 3, 3600};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        open_hall(seed);
        hall_run(hall, dice_between(&dice, 0, 5));
        double time = scene_time();
        hall_sleep_server(hall, naps_s[seed % COUNT_OF(naps_s)]);
        assert_near(scene_time(), time, 1e-6);
        hall_run(hall, 2);
        assert_near(screen_value(phone, CHANNEL_TIME), time + 2, 0.01);
        assert_in_step();
        hall_destroy(hall);
    }
}

TEST(a_phone_is_back_in_step_a_moment_after_it_wakes)
{
    static const double naps_s[] = {0.2, 30, 3600, DAY_S};
    for (uint64_t seed = 0; seed < 2 * (uint64_t)SEEDS; seed++) {
        double nap_s = naps_s[seed % COUNT_OF(naps_s)];
        open_hall(seed);
        screen_sleep(phone);
        hall_run(hall, nap_s);
        hall_command(hall, "{'type':'set','name':'angle','value':10}");
        if (seed & 4)
            phone->clock_offset_s -= nap_s; /* on some devices the clock sleeps too */
        if (seed & 8)
            screen_drop(phone);
        screen_wake(phone);
        hall_run(hall, 2);
        assert_near(screen_value(phone, CHANNEL_TIME), scene_time(), 0.01);
        assert_in_step();
        hall_destroy(hall);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_seventh_day_is_as_smooth_as_the_first),
        cmocka_unit_test(the_scene_waits_while_the_server_sleeps),
        cmocka_unit_test(a_phone_is_back_in_step_a_moment_after_it_wakes),
    };
    return cmocka_run_group_tests_name("uptime", tests, NULL, NULL);
}
