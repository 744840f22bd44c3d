/* Whatever happens in the hall, every screen ends up showing what the server has. */
#include <string.h>

#include "tests/unit/agreement.h"
#include "tests/unit/fixture.h"

#define ORBIT(radius)                                                                  \
    "{'params': {'radius': {'value': " #radius ", 'min': 0, 'max': 10}, 'lift': 0,"    \
    "            'angle': {'min': 0, 'max': 360, 'wrap': true, 'rate': '10*radius'}}," \
    " 'nodes': [{'name': 'table', 'rotation': [0, 'angle', 0]},"                       \
    "   {'name': 'box', 'shape': 'box', 'position': ['radius*cos(t)', 'lift', 0]}],"   \
    " 'keys': {'ArrowUp': {'hold': {'radius': 2}}, 'ArrowLeft': {'hold': {'angle': 9}}}}"

enum { RADIUS = CHANNEL_FIRST_PARAM, LIFT };

static hall_t *hall;
static device_t *presenter, *phone;

static int set_up(void **unused)
{
    (void)unused;
    hall = hall_create(fixture_show(ORBIT(4)), 0);
    presenter = hall_add_screen(hall, SCREEN_PRESENTER, 0.005, 0.03);
    phone = hall_add_screen(hall, SCREEN_AUDIENCE, 0.005, 0.03);
    hall_add_screen(hall, SCREEN_DISPLAY, 0.001, 0);
    hall_add_screen(hall, SCREEN_AUDIENCE, 0.1, 0.05);
    hall_run(hall, 2);
    return 0;
}

static int tear_down(void **unused)
{
    (void)unused;
    hall_destroy(hall);
    return 0;
}

TEST(a_latecomer_is_in_step_and_then_almost_silent)
{
    hall_command(hall, "{'type':'drag','dx':0.3,'dy':0.1}");
    hall_command(hall, "{'type':'parent','node':'box','to':'table'}");
    hall_run(hall, 7);
    device_t *late = hall_add_screen(hall, SCREEN_AUDIENCE, 0.005, 0.03);
    assert_int_equal(viewer_status(late->viewer), VIEWER_CONNECTING);
    assert_string_equal(screen_text(late, SLOT_CENTRE), "Connecting…");
    hall_run(hall, 3);
    assert_near(screen_value(late, CHANNEL_TIME), 12, 0.005);

    late->sent_count = 0;
    assert_all_converge(hall, 30);
    assert_in_range(late->sent_count, 3, 10);
}

TEST(a_viewer_that_is_cut_off_keeps_animating_says_so_and_comes_back)
{
    phone->cut_off = true;
    hall_command(hall, "{'type':'set','name':'radius','value':7}");
    hall_run(hall, 13);
    assert_int_equal(viewer_status(phone->viewer), VIEWER_RECONNECTING);
    assert_string_equal(screen_text(phone, SLOT_TOP), "Reconnecting…");
    assert_near(screen_value(phone, CHANNEL_TIME), 15, 0.01);
    assert_exactly(screen_value(phone, RADIUS), 4);
    uint32_t serial = viewer_frame(phone->viewer, screen_time(phone))->pose_serial;
    hall_run(hall, 0.1);
    assert_int_not_equal(viewer_frame(phone->viewer, screen_time(phone))->pose_serial, serial);

    phone->cut_off = false;
    assert_all_converge(hall, 2);
    assert_int_equal(phone->fetch_count, 1);
}

TEST(a_still_picture_need_not_be_redrawn)
{
    assert_all_converge(hall, 1);
    uint32_t serial = viewer_frame(phone->viewer, screen_time(phone))->serial;
    hall_run(hall, 10);
    assert_int_equal(viewer_frame(phone->viewer, screen_time(phone))->serial, serial);
}

TEST(a_presenter_who_drops_lets_go)
{
    screen_input(presenter, (input_t){.kind = INPUT_KEY, .name = "ArrowUp", .down = true});
    hall_run(hall, 0.5);
    screen_drop(presenter);
    assert_all_converge(hall, 2);
    assert_near(screen_value(phone, RADIUS), 5, 0.1);
}

TEST(a_press_that_lands_after_control_is_lent_again_is_let_go)
{
    const char *grant = "{'type':'grant','id':4}";
    device_t *distant = &hall->screens[3]; /* the last to have said hello */
    assert_true(hall_command(hall, grant));
    hall_run(hall, 1);
    hall_command(hall, "{'type':'revoke'}");
    hall_run(hall, 0.05);
    assert_true(screen_input(distant, (input_t){INPUT_KEY, "ArrowUp", .down = true}));
    hall_command(hall, grant);
    hall_run(hall, 3);
    assert_between(screen_value(phone, RADIUS), 4, 4.5);
}

TEST(screens_play_on_through_a_restart_and_then_follow_the_new_server)
{
    hall_command(hall, "{'type':'set','name':'radius','value':7}");
    hall_run(hall, 1);
    hall_stop_server(hall);
    hall_run(hall, 5);
    assert_string_equal(screen_text(phone, SLOT_TOP), "Reconnecting…");
    assert_near(screen_value(phone, CHANNEL_TIME), 8, 0.01);

    hall_start_server(hall, fixture_show(ORBIT(4)));
    hall_run(hall, 4);
    assert_near(screen_clock_error(phone), 0, 0.005);
    assert_true(viewer_is_presenter(presenter->viewer));
    assert_all_converge(hall, 1);
    assert_exactly(screen_value(phone, RADIUS), 4);
}

TEST(a_phone_whose_clock_slept_catches_up_on_waking)
{
    hall_run(hall, 1);
    phone->clock_offset_s -= 600;
    viewer_wake(phone->viewer, screen_time(phone));
    phone->due_s = -INFINITY;
    hall_run(hall, 3);
    assert_near(screen_value(phone, CHANNEL_TIME), 6, 0.005);
}

TEST(every_lesson_can_be_switched_to_without_a_gap)
{
    size_t index = 1;
    for (const embedded_t *lesson = embedded_lessons; lesson->name; lesson++) {
        viewer_choose_lesson(presenter->viewer, index++);
        for (int ms = 0; ms < 500; ms += 10) {
            hall_run(hall, 0.01);
            assert_int_equal(viewer_status(phone->viewer), VIEWER_LIVE);
        }
        assert_all_converge(hall, 1);
        json_t *report = hall_report(hall);
        assert_string_equal(json_string(json_get(report, "scene")), lesson->name);
        json_free(report);
    }
}

TEST(a_lesson_left_before_it_loaded_is_not_asked_for_again)
{
    device_t *distant = hall_add_screen(hall, SCREEN_DISPLAY, 0.1, 0);
    hall_run(hall, 1);
    hall_command(hall, "{'type':'lesson','name':'keys'}");
    hall_run(hall, 0.1);
    hall_command(hall, "{'type':'lesson','name':'fixture'}");
    assert_all_converge(hall, 5);
    assert_int_equal(distant->fetch_count, 2);
}

TEST(a_reload_keeps_what_the_file_did_not_change)
{
    hall_command(hall, "{'type':'set','name':'radius','value':7}");
    hall_command(hall, "{'type':'set','name':'lift','value':3}");
    hall_command(hall, "{'type':'parent','node':'box','to':'table'}");
    hall_reload(hall, fixture_show(ORBIT(2)));
    assert_all_converge(hall, 1);
    assert_exactly(screen_value(phone, RADIUS), 2);
    assert_exactly(screen_value(phone, LIFT), 3);
    assert_near(screen_value(phone, CHANNEL_TIME), 2, 0.002);
}

TEST(a_restart_that_resumes_puts_every_screen_back_where_it_was)
{
    buffer_t saved = {0};
    hall_command(hall, "{'type':'set','name':'radius','value':7}");
    hall_command(hall, "{'type':'parent','node':'box','to':'table'}");
    hall_command(hall, "{'type':'freeze','node':'table'}");
    assert_all_converge(hall, 1);
    mat4 before;
    memcpy(before, screen_frame(phone)->pose->world[1], sizeof before);
    hall_save(hall, &saved);
    hall_stop_server(hall);
    hall_run(hall, 5);

    hall_start_server(hall, fixture_show(ORBIT(4)));
    hall_resume(hall, &saved);
    hall_run(hall, 2);
    assert_all_agree(hall);
    for (int i = 0; i < 16; i++)
        assert_near(screen_frame(phone)->pose->world[1][i / 4][i % 4], before[i / 4][i % 4], 1e-5);
    buffer_free(&saved);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_latecomer_is_in_step_and_then_almost_silent),
        FIXTURE_TEST(a_viewer_that_is_cut_off_keeps_animating_says_so_and_comes_back),
        FIXTURE_TEST(a_still_picture_need_not_be_redrawn),
        FIXTURE_TEST(a_presenter_who_drops_lets_go),
        FIXTURE_TEST(a_press_that_lands_after_control_is_lent_again_is_let_go),
        FIXTURE_TEST(screens_play_on_through_a_restart_and_then_follow_the_new_server),
        FIXTURE_TEST(a_phone_whose_clock_slept_catches_up_on_waking),
        FIXTURE_TEST(every_lesson_can_be_switched_to_without_a_gap),
        FIXTURE_TEST(a_lesson_left_before_it_loaded_is_not_asked_for_again),
        FIXTURE_TEST(a_reload_keeps_what_the_file_did_not_change),
        FIXTURE_TEST(a_restart_that_resumes_puts_every_screen_back_where_it_was),
    };
    return cmocka_run_group_tests_name("convergence", tests, NULL, NULL);
}
