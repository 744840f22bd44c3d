/* Whatever happens in the hall, every screen ends up showing what the server has. */
#include <stdio.h>
#include <string.h>

#include "tests/unit/fixture.h"
#include "tests/unit/hall.h"

#define ORBIT(radius)                                                                  \
    "{'params': {'radius': {'value': " #radius ", 'min': 0, 'max': 10}, 'lift': 0,"    \
    "            'angle': {'min': 0, 'max': 360, 'wrap': true, 'rate': '10*radius'}}," \
    " 'nodes': [{'name': 'table', 'rotation': [0, 'angle', 0]},"                       \
    "   {'name': 'box', 'shape': 'box', 'position': ['radius*cos(t)', 'lift', 0]}],"   \
    " 'keys': {'ArrowUp': {'hold': {'radius': 2}}, 'ArrowLeft': {'hold': {'angle': 9}}}}"

enum { RADIUS = CHANNEL_FIRST_PARAM, LIFT };

static hall_t *hall;
static device_t *presenter, *phone;

static void open_hall(uint64_t seed)
{
    hall = hall_create(fixture_show(ORBIT(4)), seed);
    presenter = hall_add_screen(hall, SCREEN_PRESENTER, 0.005, 0.03);
    phone = hall_add_screen(hall, SCREEN_AUDIENCE, 0.005, 0.03);
    hall_add_screen(hall, SCREEN_DISPLAY, 0.001, 0);
    hall_add_screen(hall, SCREEN_AUDIENCE, 0.1, 0.05);
    hall_run(hall, 2);
}

static int set_up(void **unused)
{
    (void)unused;
    open_hall(0);
    return 0;
}

static int tear_down(void **unused)
{
    (void)unused;
    hall_destroy(hall);
    return 0;
}

static void assert_reported(double shown, const json_t *reported)
{
    assert_near(shown, json_number(reported), 1e-5 * (1 + fabs(shown)));
}

static void assert_shows(device_t *screen, const json_t *report)
{
    assert_int_equal(viewer_status(screen->viewer), VIEWER_LIVE);
    assert_string_equal(screen_text(screen, SLOT_TOP), "");
    const frame_t *frame = viewer_frame(screen->viewer, screen_time(screen));
    const scene_t *scene = frame->pose->scene;
    const json_t *camera = json_get(report, "camera");
    assert_reported(frame->values[CHANNEL_TIME], json_get(report, "time"));
    assert_reported(frame->panes[0].camera.fov, json_get(camera, "fov"));

    size_t index = 0;
    JSON_FOR_EACH (number, json_get(camera, "eye"))
        assert_reported(frame->panes[0].camera.eye[index++], number);
    JSON_FOR_EACH (param, json_get(report, "params")) {
        uint32_t channel = scene_find_channel(scene, json_key(param));
        assert_int_not_equal(channel, SCENE_NONE);
        assert_reported(frame->values[channel], param);
    }
    JSON_FOR_EACH (node, json_get(report, "nodes")) {
        uint32_t id = scene_find_id(scene, json_key(node));
        assert_int_not_equal(id, SCENE_NONE);
        index = 0;
        JSON_FOR_EACH (number, json_get(node, "world")) {
            assert_reported(frame->pose->world[id][index / 4][index % 4], number);
            index++;
        }
    }
}

/* Pauses, since only then do the screens' leads and clock errors make no difference. */
static void assert_all_converge(double within_s)
{
    assert_true(hall_command(hall, "{'type':'clock','paused':true}"));
    hall_run(hall, within_s);
    json_t *report = hall_report(hall);
    assert_exactly(json_number(json_get(report, "viewers")), (double)hall->screen_count);
    for (size_t i = 0; i < hall->screen_count; i++)
        assert_shows(&hall->screens[i], report);
    json_free(report);
}

static double clock_error_s(const device_t *screen)
{
    return viewer_server_time(screen->viewer, screen_time(screen)) - hall_server_time(hall);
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
    assert_all_converge(30);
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
    assert_all_converge(2);
    assert_int_equal(phone->fetch_count, 1);
}

TEST(a_still_picture_need_not_be_redrawn)
{
    assert_all_converge(1);
    uint32_t serial = viewer_frame(phone->viewer, screen_time(phone))->serial;
    hall_run(hall, 10);
    assert_int_equal(viewer_frame(phone->viewer, screen_time(phone))->serial, serial);
}

TEST(a_presenter_who_drops_lets_go)
{
    screen_input(presenter, (input_t){.kind = INPUT_KEY, .name = "ArrowUp", .down = true});
    hall_run(hall, 0.5);
    screen_drop(presenter);
    assert_all_converge(2);
    assert_near(screen_value(phone, RADIUS), 5, 0.1);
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
    assert_near(clock_error_s(phone), 0, 0.005);
    assert_true(viewer_is_presenter(presenter->viewer));
    assert_all_converge(1);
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
        assert_all_converge(1);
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
    assert_all_converge(5);
    assert_int_equal(distant->fetch_count, 2);
}

TEST(a_reload_keeps_what_the_file_did_not_change)
{
    hall_command(hall, "{'type':'set','name':'radius','value':7}");
    hall_command(hall, "{'type':'set','name':'lift','value':3}");
    hall_command(hall, "{'type':'parent','node':'box','to':'table'}");
    hall_reload(hall, fixture_show(ORBIT(2)));
    assert_all_converge(1);
    assert_exactly(screen_value(phone, RADIUS), 2);
    assert_exactly(screen_value(phone, LIFT), 3);
    assert_near(screen_value(phone, CHANNEL_TIME), 2, 0.002);
}

static void drive_at_random(dice_t *dice)
{
    static const uint32_t chords[] = {CHORD_LEFT, CHORD_RIGHT, CHORD_SHIFT, CHORD_ALT};
    input_t key = {.kind = INPUT_KEY, .down = dice_below(dice, 2)};
    snprintf(key.name, sizeof key.name, "Arrow%s", dice_below(dice, 2) ? "Up" : "Left");
    input_t drag = {.kind = INPUT_DRAG, .chord = chords[dice_below(dice, COUNT_OF(chords))]};
    drag.down = dice_below(dice, 4);
    drag.dx = dice_between(dice, -0.05, 0.05);
    drag.dy = dice_between(dice, -0.05, 0.05);
    screen_input(presenter, dice_below(dice, 3) ? drag : key);
}

static void disturb_at_random(dice_t *dice)
{
    static const char *const commands[] = {
        "{'type':'clock','paused':true}",
        "{'type':'clock','paused':false,'speed':-2}",
        "{'type':'clock','time':12.5}",
        "{'type':'key','code':'ArrowUp','down':true}",
        "{'type':'set','name':'radius','value':1}",
        "{'type':'parent','node':'box','to':'table'}",
        "{'type':'parent','node':'table','to':'box'}",
        "{'type':'lesson','name':'fixture'}",
        "{'type':'lesson','name':'table'}",
        "{'type':'lesson','name':'turntable'}",
    };
    device_t *screen = &hall->screens[dice_below(dice, hall->screen_count)];
    size_t roll = dice_below(dice, 20);
    if (roll == 0) {
        hall_stop_server(hall);
        hall_run(hall, dice_between(dice, 0, 0.5));
        hall_start_server(hall, fixture_show(ORBIT(4)));
    } else if (roll < 3) {
        hall_reload(hall, fixture_show(roll == 1 ? ORBIT(4) : ORBIT(2)));
    } else if (roll < 5) {
        screen_drop(screen);
    } else if (roll < 10) {
        screen->cut_off = roll == 5;
    } else {
        hall_command(hall, commands[dice_below(dice, COUNT_OF(commands))]);
    }
}

TEST(any_history_ends_in_agreement)
{
    for (uint64_t seed = 1; seed <= 25; seed++) {
        dice_t dice = {seed << 48};
        hall_destroy(hall);
        open_hall(seed);
        for (int event = 0; event < 120; event++) {
            (dice_below(&dice, 4) ? drive_at_random : disturb_at_random)(&dice);
            hall_run(hall, dice_between(&dice, 0, 0.06));
        }
        screen_input(presenter, (input_t){.kind = INPUT_BLUR});
        for (size_t i = 0; i < hall->screen_count; i++)
            hall->screens[i].cut_off = false;
        assert_all_converge(5);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_latecomer_is_in_step_and_then_almost_silent),
        FIXTURE_TEST(a_viewer_that_is_cut_off_keeps_animating_says_so_and_comes_back),
        FIXTURE_TEST(a_still_picture_need_not_be_redrawn),
        FIXTURE_TEST(a_presenter_who_drops_lets_go),
        FIXTURE_TEST(screens_play_on_through_a_restart_and_then_follow_the_new_server),
        FIXTURE_TEST(a_phone_whose_clock_slept_catches_up_on_waking),
        FIXTURE_TEST(every_lesson_can_be_switched_to_without_a_gap),
        FIXTURE_TEST(a_lesson_left_before_it_loaded_is_not_asked_for_again),
        FIXTURE_TEST(a_reload_keeps_what_the_file_did_not_change),
        FIXTURE_TEST(any_history_ends_in_agreement),
    };
    return cmocka_run_group_tests_name("convergence", tests, NULL, NULL);
}
