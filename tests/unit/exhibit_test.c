/* A scene that loops its cues, with nobody there and with visitors. */
#include "tests/unit/fixture.h"
#include "tests/unit/hall.h"

#define EXHIBIT(loop)                                                                          \
    "{'loop':" loop ",'params':{'r':{'value':1,'min':0,'max':100}},'nodes':[{'shape':'box'}]," \
    "'keys':{'KeyA':{'hold':{'r':1}}},"                                                        \
    "'cues':[{'caption':'one'},{'caption':'two','seconds':5},{'caption':'three'}]}"

static hall_t *hall;
static device_t *display;

static int set_up(void **unused)
{
    (void)unused;
    hall = hall_create(fixture_show(EXHIBIT("{'every':2,'idle':8}")), 1);
    display = hall_add_screen(hall, SCREEN_DISPLAY, 0.001, 0);
    hall_run(hall, 1);
    return 0;
}

static int tear_down(void **unused)
{
    (void)unused;
    hall_destroy(hall);
    return 0;
}

static const char *caption_after(double seconds)
{
    hall_run(hall, seconds);
    return screen_text(display, SLOT_CAPTION);
}

TEST(it_starts_by_itself_and_goes_round)
{
    assert_string_equal(caption_after(0.9), "one");
    assert_string_equal(caption_after(0.2), "two");
    assert_string_equal(caption_after(4.8), "two");
    assert_string_equal(caption_after(0.2), "three");
    assert_string_equal(caption_after(2), "one");
    assert_string_equal(caption_after(2), "two");
}

TEST(input_stops_it_until_the_visitor_has_left)
{
    hall_run(hall, 2);
    assert_true(hall_command(hall, "{'type':'set','name':'r','value':7}"));
    assert_string_equal(caption_after(7), "two");
    assert_true(hall_command(hall, "{'type':'drag','dx':0.1}"));
    assert_string_equal(caption_after(7.9), "two");
    assert_string_equal(caption_after(1.4), "one");
    assert_exactly(screen_value(display, CHANNEL_FIRST_PARAM), 1);
    assert_string_equal(caption_after(1), "two");
}

TEST(a_held_key_is_input_for_as_long_as_it_is_down)
{
    device_t *kiosk = hall_add_screen(hall, SCREEN_PRESENTER, 0.001, 0);
    hall_run(hall, 2);
    screen_input(kiosk, (input_t){.kind = INPUT_KEY, .name = "KeyA", .down = true});
    assert_string_equal(caption_after(20), "two");
    screen_input(kiosk, (input_t){.kind = INPUT_KEY, .name = "KeyA"});
    assert_string_equal(caption_after(7.5), "two");
    assert_string_equal(caption_after(1), "one");
}

TEST(it_comes_back_from_whatever_a_visitor_left)
{
    static const char *const deeds[] = {
        "{'type':'lesson','name':'mobile'}", "{'type':'show','view':'blank'}",
        "{'type':'clock','paused':true}",    "{'type':'show','view':'wireframe'}",
        "{'type':'clock','speed':-4}",
    };
    for (size_t i = 0; i < COUNT_OF(deeds); i++) {
        assert_true(hall_command(hall, deeds[i]));
        assert_string_equal(caption_after(8.5), "one");
        assert_false(screen_frame(display)->wireframe);
        assert_exactly(screen_value(display, CHANNEL_PAUSED), 0);
        assert_exactly(screen_value(display, CHANNEL_SPEED), 1);
    }
}

TEST(a_look_around_ends_too_and_does_not_stop_the_loop)
{
    device_t *phone = hall_add_screen(hall, SCREEN_AUDIENCE, 0.001, 0);
    hall_run(hall, 0.5);
    screen_input(phone, (input_t){.kind = INPUT_DRAG, .dx = 0.2});
    assert_string_equal(caption_after(6), "three");
    assert_true(viewer_is_roaming(phone->viewer));
    hall_run(hall, 4);
    assert_false(viewer_is_roaming(phone->viewer));
}

TEST(a_reload_can_change_the_loop_or_end_it)
{
    hall_reload(hall, fixture_show(EXHIBIT("true")));
    assert_string_equal(caption_after(8.5), "one");
    assert_string_equal(caption_after(1), "two");
    hall_reload(hall, fixture_show(EXHIBIT("false")));
    assert_string_equal(caption_after(70), "two");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(it_starts_by_itself_and_goes_round),
        FIXTURE_TEST(input_stops_it_until_the_visitor_has_left),
        FIXTURE_TEST(a_held_key_is_input_for_as_long_as_it_is_down),
        FIXTURE_TEST(it_comes_back_from_whatever_a_visitor_left),
        FIXTURE_TEST(a_look_around_ends_too_and_does_not_stop_the_loop),
        FIXTURE_TEST(a_reload_can_change_the_loop_or_end_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
