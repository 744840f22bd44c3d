/* Who may do what from where they sit: looking around, sleeping, driving and pairing. */
#include <stdio.h>
#include <string.h>

#include "server/room/internal.h"
#include "tests/unit/fixture.h"
#include "tests/unit/hall.h"

#define SCENE(size)                                                                                \
    "{'params': {'x': 0}, 'camera': {'theta': 90, 'phi': 0, 'distance': 10, 'target': [0, 0, 0]}," \
    " 'nodes': [{'shape': 'box', 'size': " #size ", 'position': ['x', 0, 0]}],"                    \
    " 'keys': {'ArrowUp': {'hold': {'x': 1}}}}"

enum { X = CHANNEL_FIRST_PARAM };

static hall_t *hall;
static device_t *presenter, *display, *phone;

static int set_up(void **unused)
{
    (void)unused;
    hall = hall_create(fixture_show(SCENE(1)), 1);
    presenter = hall_add_screen(hall, SCREEN_PRESENTER, 0.02, 0);
    display = hall_add_screen(hall, SCREEN_DISPLAY, 0.001, 0);
    phone = hall_add_viewer(hall, (viewer_options_t){.touch = true}, 0.02, 0);
    viewer_set_screen(display->viewer, (screen_t){1, 1, .projected = true});
    hall_run(hall, 3);
    return 0;
}

static int tear_down(void **unused)
{
    (void)unused;
    hall_destroy(hall);
    return 0;
}

static void command(const char *message)
{
    assert_true(hall_command(hall, message));
    hall_run(hall, 0.8);
}

static bool press(device_t *screen, const char *code)
{
    input_t key = {.kind = INPUT_KEY, .down = true};
    snprintf(key.name, sizeof key.name, "%s", code);
    return screen_input(screen, key);
}

/* Turns the view by 36 degrees. */
static void swipe(device_t *screen)
{
    screen_touch(screen, POINTER_DOWN, 0.5, 0.5);
    screen_touch(screen, POINTER_MOVE, 0.6, 0.5);
    screen_touch(screen, POINTER_UP, 0.6, 0.5);
}

static double theta_on(device_t *screen)
{
    return screen_frame(screen)->panes[0].camera.theta;
}

static void set_asleep(device_t *screen, bool asleep)
{
    (asleep ? viewer_sleep : viewer_wake)(screen->viewer, screen_time(screen));
    screen->due_s = -INFINITY;
}

static void reconnect(device_t *screen)
{
    screen_drop(screen);
    hall_run(hall, 1);
    assert_int_equal(viewer_status(screen->viewer), VIEWER_LIVE);
}

static void lend(device_t *screen)
{
    char message[64];
    snprintf(message, sizeof message, "{'type':'grant','id':%u}", screen->session->id);
    command(message);
}

TEST(a_look_around_is_private_and_glides_back)
{
    phone->sent_count = 0;
    swipe(phone);
    assert_int_equal(phone->sent_count, 0);
    command("{'type':'set','name':'camera.theta','value':100}");
    command("{'type':'set','name':'x','value':2}");
    assert_near(theta_on(phone), 126, 1e-9);
    assert_exactly(screen_value(phone, X), 2);
    uint32_t serial = screen_frame(phone)->serial;
    hall_run(hall, 1);
    assert_int_equal(screen_frame(phone)->serial, serial);

    viewer_follow(phone->viewer, screen_time(phone));
    hall_run(hall, 0.25);
    assert_near(theta_on(phone), 113, 0.1);
    hall_run(hall, 0.3);
    assert_exactly(theta_on(phone), 100);
}

TEST(neither_a_trembling_thumb_nor_a_projector_looks_around)
{
    screen_touch(phone, POINTER_DOWN, 0.5, 0.5);
    screen_touch(phone, POINTER_MOVE, 0.51, 0.5);
    screen_touch(phone, POINTER_UP, 0.51, 0.5);
    swipe(display);
    assert_exactly(theta_on(phone), 90);
    assert_exactly(theta_on(display), 90);
}

TEST(a_recall_ends_a_look_around_and_a_lock_forbids_it)
{
    swipe(phone);
    command("{'type':'recall'}");
    assert_exactly(theta_on(phone), 90);
    swipe(phone);
    assert_true(viewer_is_roaming(phone->viewer));
    command("{'type':'lock','on':true}");
    swipe(phone);
    assert_exactly(theta_on(phone), 90);
    assert_non_null(strstr(screen_text(phone, SLOT_HINT), "locked"));
    command("{'type':'lock','on':false}");
    swipe(phone);
    assert_true(viewer_is_roaming(phone->viewer));
}

TEST(a_look_around_outlasts_a_reload_but_not_a_lock_that_comes_with_it)
{
    swipe(phone);
    hall_reload(hall, fixture_show(SCENE(2)));
    hall_run(hall, 1);
    assert_true(viewer_is_roaming(phone->viewer));
    hall_reload(hall, fixture_show(SCENE(3)));
    command("{'type':'lock','on':true}");
    assert_false(viewer_is_roaming(phone->viewer));
}

TEST(a_sleeper_is_sent_nothing_even_after_reconnecting_and_catches_up)
{
    set_asleep(phone, true);
    hall_run(hall, 0.1);
    for (int round = 0; round < 2; round++) {
        phone->received_count = 0;
        command("{'type':'wheel','dy':1}");
        command("{'type':'recall'}");
        assert_int_equal(phone->received_count, 0);
        reconnect(phone);
    }
    command("{'type':'set','name':'x','value':2}");
    set_asleep(phone, false);
    hall_run(hall, 0.4);
    assert_exactly(screen_value(phone, X), 2);
}

TEST(a_presenter_who_sleeps_lets_go_and_wakes_with_nothing_stale)
{
    press(presenter, "ArrowUp");
    screen_touch(presenter, POINTER_DOWN, 0.5, 0.5);
    hall_run(hall, 0.5);
    set_asleep(presenter, true);
    hall_run(hall, 5);
    set_asleep(presenter, false);
    assert_false(press(presenter, "Space"));
    assert_false(press(presenter, "ArrowUp"));
    hall_run(hall, 0.5);
    screen_touch(presenter, POINTER_MOVE, 0.9, 0.5);
    hall_run(hall, 1);
    assert_near(screen_value(display, X), 0.5, 0.005);
    assert_exactly(screen_value(presenter, X), screen_value(display, X));
    assert_exactly(theta_on(display), 90);
    assert_true(press(presenter, "Space"));
}

TEST(a_socket_found_dead_on_waking_is_replaced)
{
    unsigned socket = presenter->socket;
    set_asleep(presenter, true);
    presenter->cut_off = true;
    hall_run(hall, 0.1);
    set_asleep(presenter, false);
    swipe(presenter);
    hall_run(hall, 1.6);
    assert_int_not_equal(presenter->socket, socket);
    presenter->cut_off = false;
    hall_run(hall, 1);
    assert_exactly(theta_on(display), 90);
    swipe(presenter);
    hall_run(hall, 0.5);
    assert_near(theta_on(display), 126, 1e-4);
}

TEST(a_raised_hand_survives_a_reconnection_whatever_its_name)
{
    device_t *nameless = hall_add_screen(hall, SCREEN_AUDIENCE, 0.02, 0);
    viewer_raise_hand(nameless->viewer, "");
    viewer_raise_hand(phone->viewer, "A一二三四五六七八九十一二三四五六七八九十一二三");
    hall_run(hall, 1);
    reconnect(phone);
    reconnect(nameless);
    assert_true(phone->session->hand_up && nameless->session->hand_up);
    assert_string_equal(phone->session->name, "A一二三四五六七八九十一二三四五六七八九十");
}

TEST(a_driver_is_named_on_the_wall_and_sees_their_input_at_once)
{
    viewer_raise_hand(phone->viewer, "Ada");
    swipe(phone);
    hall_run(hall, 0.1);
    lend(phone);
    assert_false(viewer_hand_is_up(phone->viewer) || viewer_is_roaming(phone->viewer));
    assert_non_null(strstr(screen_text(display, SLOT_TOP), "Ada"));
    assert_false(press(phone, "Space"));
    swipe(phone);
    assert_near(theta_on(phone), 126, 1e-4);
    hall_run(hall, 0.5);
    assert_near(theta_on(display), 126, 1e-4);
}

TEST(a_driver_loses_control_cleanly_in_mid_gesture)
{
    lend(phone);
    press(phone, "ArrowUp");
    screen_touch(phone, POINTER_DOWN, 0, 0.5);
    for (int frame = 0; frame < 60; frame++) {
        if (frame == 20)
            screen_input(presenter, (input_t){.kind = INPUT_WHEEL, .dy = 1});
        screen_touch(phone, POINTER_MOVE, 0.005 * frame, 0.5);
        hall_run(hall, 0.016);
    }
    hall_run(hall, 1);
    assert_false(viewer_is_driving(phone->viewer) || viewer_is_roaming(phone->viewer));
    assert_near(theta_on(phone), 126, 4);
    assert_exactly(theta_on(phone), theta_on(display));
    assert_near(screen_value(phone, X), 0.32, 0.01);
    assert_string_equal(screen_text(phone, SLOT_NOTICE), "");
    assert_string_equal(screen_text(display, SLOT_TOP), "");

    press(presenter, "Backspace");
    hall_run(hall, 1.5);
    assert_exactly(theta_on(phone), 90);
}

TEST(a_projected_screen_never_shows_the_pairing_code)
{
    viewer_set_screen(presenter->viewer, (screen_t){1, 1, .projected = true});
    press(presenter, "KeyP");
    hall_run(hall, 0.2);
    viewer_set_screen(presenter->viewer, (screen_t){1, 1, .projected = false});
    assert_null(viewer_card(presenter->viewer, screen_time(presenter)));

    press(presenter, "KeyP");
    hall_run(hall, 0.2);
    assert_non_null(viewer_card(presenter->viewer, screen_time(presenter)));
    viewer_set_screen(presenter->viewer, (screen_t){1, 1, .projected = true});
    assert_null(viewer_card(presenter->viewer, screen_time(presenter)));
}

TEST(pairing_earns_a_key_once_and_for_good)
{
    press(presenter, "KeyP");
    hall_run(hall, 0.2);
    assert_null(viewer_card(display->viewer, screen_time(display)));
    const card_t *card = viewer_card(presenter->viewer, screen_time(presenter));
    assert_non_null(card);
    viewer_options_t options = {.pairing_token = strchr(card->link, '=') + 1};
    device_t *remote = hall_add_viewer(hall, options, 0.01, 0);
    device_t *second = hall_add_viewer(hall, options, 0.05, 0);
    hall_run(hall, 1);
    assert_null(viewer_card(presenter->viewer, screen_time(presenter)));
    assert_false(viewer_is_presenter(second->viewer));
    reconnect(remote);
    assert_string_equal(viewer_key(remote->viewer), HALL_KEY);
}

TEST(a_touch_screen_is_told_of_fingers_and_not_of_keys)
{
    for (int presenting = 0; presenting < 2; presenting++) {
        viewer_options_t options = {.key = presenting ? HALL_KEY : NULL, .touch = true};
        device_t *screen = hall_add_viewer(hall, options, 0.01, 0);
        hall_run(hall, 1);
        assert_int_equal(strstr(screen_text(screen, SLOT_HINT), "pinch") != NULL, presenting);
        viewer_toggle_help(screen->viewer);
        const char *help = screen_text(screen, SLOT_HELP);
        assert_non_null(strstr(help, "Pinch\t"));
        assert_int_equal(strstr(help, "Tap\t") != NULL, presenting);
        assert_false(strstr(help, "F11") || strstr(help, "heel") || strstr(help, "↑"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_look_around_is_private_and_glides_back),
        FIXTURE_TEST(neither_a_trembling_thumb_nor_a_projector_looks_around),
        FIXTURE_TEST(a_recall_ends_a_look_around_and_a_lock_forbids_it),
        FIXTURE_TEST(a_look_around_outlasts_a_reload_but_not_a_lock_that_comes_with_it),
        FIXTURE_TEST(a_sleeper_is_sent_nothing_even_after_reconnecting_and_catches_up),
        FIXTURE_TEST(a_presenter_who_sleeps_lets_go_and_wakes_with_nothing_stale),
        FIXTURE_TEST(a_socket_found_dead_on_waking_is_replaced),
        FIXTURE_TEST(a_raised_hand_survives_a_reconnection_whatever_its_name),
        FIXTURE_TEST(a_driver_is_named_on_the_wall_and_sees_their_input_at_once),
        FIXTURE_TEST(a_driver_loses_control_cleanly_in_mid_gesture),
        FIXTURE_TEST(a_projected_screen_never_shows_the_pairing_code),
        FIXTURE_TEST(pairing_earns_a_key_once_and_for_good),
        FIXTURE_TEST(a_touch_screen_is_told_of_fingers_and_not_of_keys),
    };
    return cmocka_run_group_tests_name("seats", tests, NULL, NULL);
}
