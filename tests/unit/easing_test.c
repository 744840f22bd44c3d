/* How a cue comes in, on each kind of screen. */
#include "tests/unit/fixture.h"
#include "tests/unit/hall.h"

#define SCENE                                                                   \
    "{'params': {'speed': 10, 'angle': {'rate': 'speed'}},"                     \
    " 'camera': {'theta': 20, 'phi': 10, 'distance': 10, 'target': [0, 0, 0]}," \
    " 'nodes': [{'shape': 'box', 'rotation': [0, 'angle', 0]}],"                \
    " 'cues': [{'time': 0, 'set': {'speed': 50, 'angle': 0},"                   \
    "           'camera': {'theta': 340, 'distance': 20}},"                     \
    "          {'time': 2, 'paused': true, 'camera': {'phi': 60}}]}"

enum { SPEED = CHANNEL_FIRST_PARAM, ANGLE };

static hall_t *hall;
static device_t *presenter, *display, *phone;

static int set_up(void **unused)
{
    (void)unused;
    hall = hall_create(fixture_show(SCENE), 1);
    presenter = hall_add_screen(hall, SCREEN_PRESENTER, 0.005, 0);
    display = hall_add_screen(hall, SCREEN_DISPLAY, 0.001, 0);
    phone = hall_add_screen(hall, SCREEN_AUDIENCE, 0.005, 0.02);
    hall_run(hall, 3);
    return 0;
}

static int tear_down(void **unused)
{
    (void)unused;
    hall_destroy(hall);
    return 0;
}

static void assert_all_show(uint32_t channel, double value, double tolerance)
{
    for (size_t i = 0; i < hall->screen_count; i++)
        assert_near(screen_value(&hall->screens[i], channel), value, tolerance);
}

TEST(a_cue_eases_in_together_and_ends_exactly)
{
    assert_true(hall_command(hall, "{'type':'cue','to':0}"));
    double before = 10;
    for (int frame = 0; frame < 120; frame++) {
        hall_run(hall, 0.01);
        double distance = screen_value(display, CHANNEL_DISTANCE);
        assert_between(distance - before, 0, 0.16);
        assert_between(distance - screen_value(phone, CHANNEL_DISTANCE), 0, 1.2); /* its lead */
        assert_between(fmod(screen_value(phone, CHANNEL_THETA) + 20, 360), 0,
                       40); /* the short way */
        before = distance;
    }
    assert_all_show(CHANNEL_DISTANCE, 20, 0);
    assert_all_show(CHANNEL_THETA, 340, 0);
}

TEST(a_rate_follows_a_parameter_that_eases)
{
    hall_command(hall, "{'type':'cue','to':0}");
    hall_run(hall, 2);
    hall_command(hall, "{'type':'clock','paused':true}");
    hall_run(hall, 0.5);
    assert_all_show(SPEED, 50, 0);
    assert_all_show(ANGLE, 100, 1e-6);
}

TEST(input_takes_over_what_it_touches_and_the_rest_eases_on)
{
    hall_command(hall, "{'type':'cue','to':0}");
    hall_run(hall, 0.5);
    screen_input(presenter, (input_t){.kind = INPUT_WHEEL, .dy = 0.01});
    for (int frame = 0; frame < 100; frame++) {
        double before = screen_value(phone, CHANNEL_DISTANCE);
        hall_run(hall, 0.01);
        assert_near(screen_value(phone, CHANNEL_DISTANCE), before, 0.35);
    }
    assert_near(screen_value(display, CHANNEL_DISTANCE), 15, 0.2);
    assert_all_show(CHANNEL_DISTANCE, screen_value(display, CHANNEL_DISTANCE), 0);
    assert_all_show(CHANNEL_THETA, 340, 0);
}

TEST(a_cue_that_interrupts_another_looks_as_it_does_by_a_jump)
{
    hall_command(hall, "{'type':'cue','to':1}");
    hall_run(hall, 1.5);
    frame_t jumped = *screen_frame(display);
    hall_command(hall, "{'type':'set','name':'speed','value':-7}");
    hall_command(hall, "{'type':'cue','to':'previous'}");
    hall_run(hall, 0.4);
    hall_command(hall, "{'type':'cue','to':'next'}");
    hall_run(hall, 1.5);
    for (uint32_t channel = 0; channel <= ANGLE; channel++)
        assert_all_show(channel, jumped.values[channel], 1e-9);
}

TEST(a_latecomer_joins_an_ease_where_it_has_got_to)
{
    hall_command(hall, "{'type':'cue','to':0}");
    hall_run(hall, 0.2);
    device_t *late = hall_add_screen(hall, SCREEN_DISPLAY, 0.001, 0);
    hall_run(hall, 0.3);
    assert_near(screen_value(late, CHANNEL_DISTANCE), screen_value(display, CHANNEL_DISTANCE),
                0.05);
}

TEST(reduced_motion_cuts)
{
    device_t *calm = hall_add_viewer(hall, (viewer_options_t){.calm = true}, 0.005, 0);
    hall_run(hall, 1);
    hall_command(hall, "{'type':'cue','to':0}");
    for (int ms = 0; ms < 200; ms++) {
        hall_run(hall, 0.001);
        double distance = screen_value(calm, CHANNEL_DISTANCE);
        assert_true(distance == 10 || distance == 20);
    }
    assert_exactly(screen_value(calm, CHANNEL_DISTANCE), 20);
}

TEST(the_picture_is_still_once_a_paused_cue_is_in_and_while_blank)
{
    static const char *const stillers[] = {"{'type':'show','view':'blank'}",
                                           "{'type':'cue','to':1}"};
    for (size_t i = 0; i < COUNT_OF(stillers); i++) {
        hall_command(hall, stillers[i]);
        hall_run(hall, 1.5);
        uint32_t serial = screen_frame(phone)->serial;
        hall_command(hall, "{'type':'recall'}");
        hall_run(hall, 6);
        assert_int_equal(screen_frame(phone)->serial, serial);
        assert_int_equal(screen_frame(phone)->blank, i == 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_cue_eases_in_together_and_ends_exactly),
        FIXTURE_TEST(a_rate_follows_a_parameter_that_eases),
        FIXTURE_TEST(input_takes_over_what_it_touches_and_the_rest_eases_on),
        FIXTURE_TEST(a_cue_that_interrupts_another_looks_as_it_does_by_a_jump),
        FIXTURE_TEST(a_latecomer_joins_an_ease_where_it_has_got_to),
        FIXTURE_TEST(reduced_motion_cuts),
        FIXTURE_TEST(the_picture_is_still_once_a_paused_cue_is_in_and_while_blank),
    };
    return cmocka_run_group_tests_name("easing", tests, NULL, NULL);
}
