/* How input looks as it travels: on the presenter's own screen, and on the others. */
#include "tests/unit/fixture.h"
#include "tests/unit/hall.h"

enum { RADIUS = CHANNEL_FIRST_PARAM };

static hall_t *hall;
static device_t *presenter, *display, *phone;

static int set_up(void **unused)
{
    (void)unused;
    hall = hall_create(fixture_lesson("table"), 1);
    presenter = hall_add_screen(hall, SCREEN_PRESENTER, 0.02, 0);
    display = hall_add_screen(hall, SCREEN_DISPLAY, 0.001, 0);
    phone = hall_add_screen(hall, SCREEN_AUDIENCE, 0.005, 0.03);
    hall_run(hall, 3);
    return 0;
}

static int tear_down(void **unused)
{
    (void)unused;
    hall_destroy(hall);
    return 0;
}

static input_t turn(double degrees)
{
    return (input_t){.kind = INPUT_DRAG, .dx = degrees / 360, .down = true};
}

static input_t arrow_up(bool down)
{
    return (input_t){.kind = INPUT_KEY, .name = "ArrowUp", .down = down};
}

TEST(the_presenter_sees_a_drag_in_the_same_frame_and_only_once)
{
    double expected = screen_value(presenter, CHANNEL_THETA);
    for (int ms = 0; ms < 1500; ms++) {
        if (ms < 400 && ms % 5 == 0) {
            assert_true(screen_input(presenter, turn(0.5)));
            expected += 0.5;
        }
        assert_near(screen_value(presenter, CHANNEL_THETA), expected, 1e-4);
        hall_run(hall, 0.001);
    }
    assert_near(screen_value(phone, CHANNEL_THETA), expected, 1e-4);
}

TEST(a_fast_mouse_is_merged_and_loses_nothing)
{
    double start = screen_value(display, CHANNEL_THETA);
    presenter->sent_count = 0;
    for (int ms = 0; ms < 1000; ms++) {
        screen_input(presenter, turn(0.1));
        hall_run(hall, 0.001);
    }
    hall_run(hall, 0.5);
    assert_in_range(presenter->sent_count, 55, 90);
    assert_near(screen_value(display, CHANNEL_THETA), start + 100, 1e-4);
}

TEST(a_display_shows_a_change_within_its_lead)
{
    hall_command(hall, "{'type':'set','name':'radius','value':9}");
    hall_run(hall, 0.032);
    assert_near(screen_value(display, RADIUS), 9, 1e-9);
}

TEST(a_steady_drag_is_steady_on_every_screen)
{
    device_t *const watchers[] = {display, phone};
    double before[COUNT_OF(watchers)] = {0};
    for (int frame = 0; frame < 120; frame++) {
        double frame_s = frame % 3 ? 0.017 : 0.016;
        hall_run(hall, frame_s);
        screen_input(presenter, turn(60 * frame_s));
        for (size_t i = 0; i < COUNT_OF(watchers); i++) {
            double theta = screen_value(watchers[i], CHANNEL_THETA);
            if (frame > 15)
                assert_near((theta - before[i]) / frame_s, 60, 3);
            before[i] = theta;
        }
    }
}

TEST(a_held_key_costs_two_messages_and_never_overshoots)
{
    presenter->sent_count = 0;
    screen_input(presenter, arrow_up(true));
    hall_run(hall, 0.01);
    assert_near(screen_value(presenter, RADIUS), 4.02, 1e-6);
    hall_run(hall, 0.49);
    screen_input(presenter, arrow_up(false));
    for (int ms = 0; ms < 300; ms++) {
        hall_run(hall, 0.001);
        assert_between(screen_value(display, RADIUS), 4, 5.005);
        assert_between(screen_value(phone, RADIUS), 4, 5.005);
    }
    assert_near(screen_value(phone, RADIUS), 5, 0.005);
    assert_int_equal(presenter->sent_count, 2);
}

TEST(a_late_change_blends_in)
{
    display->cut_off = true;
    hall_command(hall, "{'type':'set','name':'radius','value':9}");
    hall_run(hall, 0.5);
    display->cut_off = false;
    for (int ms = 0; ms < 200; ms++) {
        double before = screen_value(display, RADIUS);
        hall_run(hall, 0.001);
        assert_between(screen_value(display, RADIUS) - before, 0, 0.1);
    }
    assert_exactly(screen_value(display, RADIUS), 9);
}

TEST(a_view_size_does_not_grow_from_the_zero_that_means_automatic)
{
    hall_command(hall, "{'type':'set','name':'camera.size','value':8}");
    for (int ms = 0; ms < 300; ms++) {
        hall_run(hall, 0.001);
        for (size_t i = 0; i < hall->screen_count; i++) {
            double size = screen_value(&hall->screens[i], CHANNEL_SIZE);
            assert_true(size == 0 || size == 8);
        }
    }
    assert_exactly(screen_value(phone, CHANNEL_SIZE), 8);
}

TEST(a_viewer_cannot_drive)
{
    double theta = screen_value(phone, CHANNEL_THETA);
    phone->sent_count = 0;
    screen_input(phone, turn(90));
    assert_false(screen_input(phone, arrow_up(true)));
    assert_exactly(screen_value(phone, CHANNEL_THETA), theta);
    assert_int_equal(phone->sent_count, 0);
}

TEST(refused_input_is_taken_back)
{
    screen_input(presenter, (input_t){.kind = INPUT_SET, .name = "clock.speed", .value = 5});
    hall_run(hall, 0.1);
    assert_exactly(screen_value(presenter, CHANNEL_SPEED), 1);
    assert_string_not_equal(screen_text(presenter, SLOT_NOTICE), "");
}

TEST(a_key_stays_held_while_its_presenter_answers_and_no_longer)
{
    screen_input(presenter, arrow_up(true));
    hall_run(hall, 0.1);
    hall_command(hall, "{'type':'set','name':'radius','value':0.5}");
    hall_run(hall, 2.5);
    presenter->cut_off = true;
    hall_run(hall, 3);
    assert_between(screen_value(display, RADIUS), 0.5 + 2 * 4, 0.5 + 2 * 4.5);
}

TEST(a_press_that_crosses_a_change_of_lesson_does_not_stick)
{
    screen_input(presenter, arrow_up(true));
    hall_command(hall, "{'type':'lesson','name':'keys'}");
    hall_run(hall, 0.03);
    screen_input(presenter, arrow_up(false));
    hall_run(hall, 2);
    assert_between(screen_value(display, CHANNEL_FIRST_PARAM + 1), 0, 0.2);
}

TEST(input_acknowledged_while_another_lesson_loads_is_not_applied_again)
{
    double theta = screen_value(presenter, CHANNEL_THETA);
    screen_input(presenter, turn(90));
    hall_command(hall, "{'type':'lesson','name':'keys'}");
    hall_run(hall, 0.025);
    hall_command(hall, "{'type':'lesson','name':'table'}");
    hall_run(hall, 1);
    assert_near(screen_value(presenter, CHANNEL_THETA), theta, 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(the_presenter_sees_a_drag_in_the_same_frame_and_only_once),
        FIXTURE_TEST(a_fast_mouse_is_merged_and_loses_nothing),
        FIXTURE_TEST(a_display_shows_a_change_within_its_lead),
        FIXTURE_TEST(a_steady_drag_is_steady_on_every_screen),
        FIXTURE_TEST(a_held_key_costs_two_messages_and_never_overshoots),
        FIXTURE_TEST(a_late_change_blends_in),
        FIXTURE_TEST(a_view_size_does_not_grow_from_the_zero_that_means_automatic),
        FIXTURE_TEST(a_viewer_cannot_drive),
        FIXTURE_TEST(refused_input_is_taken_back),
        FIXTURE_TEST(a_key_stays_held_while_its_presenter_answers_and_no_longer),
        FIXTURE_TEST(a_press_that_crosses_a_change_of_lesson_does_not_stick),
        FIXTURE_TEST(input_acknowledged_while_another_lesson_loads_is_not_applied_again),
    };
    return cmocka_run_group_tests_name("prediction", tests, NULL, NULL);
}
