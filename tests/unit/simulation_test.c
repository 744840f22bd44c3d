/* Random lectures, in which anything that can go wrong does. Each must end with every screen on the
 * server's state. FIRST_SEED and SEEDS in the environment choose others. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/core/viewer_state.h"
#include "tests/unit/agreement.h"
#include "tests/unit/fixture.h"

enum { SEEDS = 1024, EVENTS = 50, CROWDED_EVERY = 64, FEW_SCREENS = 5 };

#define SCENE(radius)                                                                       \
    "{'params': {'radius': {'value': " #radius ", 'min': 0, 'max': 10}, 'lift': 0,"         \
    "            'angle': {'min': 0, 'max': 360, 'wrap': true, 'rate': '10*radius'}},"      \
    " 'nodes': [{'name': 'table', 'rotation': [0, 'angle', 0]},"                            \
    "   {'name': 'box', 'shape': 'box', 'position': ['radius*cos(t)', 'lift', 0]}],"        \
    " 'keys': {'ArrowUp': {'hold': {'radius': 2}}, 'ArrowLeft': {'hold': {'angle': 9}}},"   \
    " 'buttons': {'Lift': {'step': {'lift': 1}}},"                                          \
    " 'cues': [{'caption': 'One', 'set': {'radius': 1, 'angle': 350}, 'highlight': 'box'}," \
    "          {'camera': {'theta': 10}, 'show': ['matrices', 'input']}, {'caption': 'Three'}]}"

#define ANY(array) (array)[dice_below(&dice, COUNT_OF(array))]

static uint64_t seed;
static dice_t dice;
static hall_t *hall;

static device_t *any_screen(void)
{
    return &hall->screens[dice_below(&dice, hall->screen_count)];
}

/* The presenter, or whoever has been lent control, or someone who may only look around. */
static device_t *any_hand(void)
{
    device_t *screen = any_screen();
    for (size_t i = 0; i < hall->screen_count; i++)
        screen = viewer_is_driving(hall->screens[i].viewer) ? &hall->screens[i] : screen;
    return dice_below(&dice, 3) ? screen : &hall->screens[0];
}

static void give_input(void)
{
    static const uint32_t chords[] = {CHORD_LEFT, CHORD_RIGHT, CHORD_SHIFT, CHORD_ALT};
    static const input_t inputs[] = {
        {INPUT_KEY, "ArrowUp"}, {INPUT_KEY, "ArrowLeft"},
        {INPUT_BUTTON, "Lift"}, {INPUT_SET, "radius"},
        {INPUT_SET, "angle"},   {INPUT_WHEEL},
        {INPUT_DRAG},           {INPUT_DRAG},
        {INPUT_BLUR},
    };
    input_t input = ANY(inputs);
    input.down = dice_below(&dice, 3);
    input.chord = ANY(chords);
    input.dx = dice_between(&dice, -0.05, 0.05);
    input.dy = dice_between(&dice, -0.05, 0.05);
    input.value = dice_between(&dice, -5, 15);
    screen_input(any_hand(), input);
}

static void touch(void)
{
    device_t *screen = any_hand();
    viewer_set_laser(screen->viewer, dice_below(&dice, 4) == 0);
    screen_frame(screen);
    screen_touch(screen, POINTER_DOWN, 0.5, 0.5);
    if (dice_below(&dice, 2))
        screen_touch(screen, POINTER_MOVE, dice_between(&dice, 0, 1), 0.4);
    if (dice_below(&dice, 4))
        screen_touch(screen, POINTER_UP, 0.5, 0.5);
}

static void send_command(const char *command)
{
    char *text = fixture_text(command);
    if (dice_below(&dice, 2))
        hall_command(hall, command);
    else
        viewer_command(hall->screens[0].viewer, text);
    free(text);
}

static void direct(void)
{
    static const char *const commands[] = {
        "{'type':'clock','do':'toggle'}",
        "{'type':'clock','paused':false,'speed':-2}",
        "{'type':'clock','time':12.5}",
        "{'type':'set','name':'camera.projection','value':'orthographic'}",
        "{'type':'parent','node':'box','to':'table'}",
        "{'type':'parent','node':'table','to':'box'}",
        "{'type':'parent','node':'box','to':null}",
        "{'type':'cue','to':'next'}",
        "{'type':'cue','to':'previous'}",
        "{'type':'cue','to':1}",
        "{'type':'select','step':'next'}",
        "{'type':'select','node':'box'}",
        "{'type':'freeze'}",
        "{'type':'freeze','node':'table'}",
        "{'type':'build'}",
        "{'type':'build','steps':'next'}",
        "{'type':'build','order':'next'}",
        "{'type':'lock','on':true}",
        "{'type':'recall'}",
        "{'type':'revoke'}",
        "{'type':'restore'}",
    };
    if (dice_below(&dice, 20))
        send_command(ANY(commands));
    else
        hall_command(hall, "{'type':'key','code':'ArrowUp','down':true}");
}

static void toggle_view(void)
{
    static const char *const others[] = {"blank", "join", "plain"};
    char command[64];
    snprintf(command, sizeof command, "{'type':'show','view':'%s'}",
             dice_below(&dice, 4) ? ANY(view_names) : ANY(others));
    send_command(command);
}

static void lend(void)
{
    char command[64];
    viewer_t *viewer = any_screen()->viewer;
    viewer_raise_hand(viewer, "A student");
    snprintf(command, sizeof command, "{'type':'grant','id':%u}", viewer->connection.id);
    send_command(command);
}

static show_t *any_version(void)
{
    return fixture_show(dice_below(&dice, 2) ? SCENE(4) : SCENE(2));
}

static void change_scene(void)
{
    static const char *const lessons[] = {"{'type':'lesson','name':'fixture'}",
                                          "{'type':'lesson','name':'keys'}"};
    if (dice_below(&dice, 2))
        hall_reload(hall, any_version());
    else
        send_command(ANY(lessons));
}

static void disturb_screen(void)
{
    device_t *screen = any_screen();
    size_t roll = dice_below(&dice, 6);
    if (roll == 0)
        screen_drop(screen);
    else if (roll == 1)
        screen_sleep(screen);
    else if (roll == 2)
        screen->cut_off = true;
    else if (roll == 3)
        screen->jitter_s = maths_max(screen->jitter_s, dice_between(&dice, 0, 0.3));
    else
        screen_wake(screen);
}

static void disturb_server(void)
{
    size_t roll = dice_below(&dice, 4);
    if (roll == 0) {
        hall_sleep_server(hall, dice_between(&dice, 0.1, 6));
        return;
    }
    buffer_t saved = {0};
    hall_save(hall, &saved);
    hall_run(hall, dice_between(&dice, 0, 0.4));
    hall_stop_server(hall);
    hall_run(hall, dice_between(&dice, 0, 1));
    hall_start_server(hall, any_version());
    if (roll > 1)
        hall_resume(hall, &saved);
    buffer_free(&saved);
}

/* Long enough for a screen that is cut off to give up its socket, and a held key to be let go. */
static void linger(void)
{
    hall_run(hall, dice_between(&dice, 0, 10));
}

static void happen(void)
{
    static const struct {
        void (*run)(void);
        int percent;
    } events[] = {
        {give_input, 38},  {touch, 6},           {direct, 26},        {toggle_view, 7}, {lend, 5},
        {change_scene, 2}, {disturb_screen, 14}, {disturb_server, 1}, {linger, 1},
    };
    size_t i = 0;
    for (int roll = (int)dice_below(&dice, 100); roll >= events[i].percent;)
        roll -= events[i++].percent;
    events[i].run();
}

static void seat_audience(size_t count)
{
    for (size_t i = 0; i < count; i++) {
        screen_kind_t kind = i == 0 ? SCREEN_PRESENTER : i == 1 ? SCREEN_DISPLAY : SCREEN_AUDIENCE;
        kind = i > 2 && dice_below(&dice, 4) == 0 ? dice_below(&dice, 3) : kind;
        device_t *screen = hall_add_screen(hall, kind, dice_between(&dice, 0.001, 0.1),
                                           dice_between(&dice, 0, 0.05));
        screen->drift = dice_between(&dice, -10e-6, 10e-6);
    }
}

static void assert_nothing_is_held(void)
{
    const stage_t *stage = hall->screens[0].viewer->shown;
    for (uint32_t i = 0; i < stage->scene->channel_count; i++)
        assert_int_equal(stage->timeline.latest.courses[i].holds, 0);
    assert_null(memchr(stage->lecture.views.held, true, sizeof stage->lecture.views.held));
}

static void simulate(void)
{
    dice = (dice_t){seed << 40 | 1ULL << 31};
    hall = hall_create(any_version(), seed);
    hall->frame_ms = 0;
    seat_audience(seed % CROWDED_EVERY ? FEW_SCREENS : HALL_MAX_SCREENS);
    hall_run(hall, dice_between(&dice, 0, 1.5));
    for (int event = 0; event < EVENTS; event++) {
        happen();
        hall_run(hall, dice_between(&dice, 0, 0.08));
        screen_frame(any_screen());
    }

    for (size_t i = 0; i < hall->screen_count; i++)
        screen_wake(&hall->screens[i]);
    hall_run(hall, 3);
    for (size_t i = 0; i < hall->screen_count; i++)
        screen_input(&hall->screens[i], (input_t){.kind = INPUT_BLUR});
    hall_run(hall, 4);
    assert_all_agree(hall);
    assert_nothing_is_held();
    for (size_t i = 0; i < hall->screen_count; i++)
        screen_frame(&hall->screens[i]);
    assert_all_converge(hall, 1);
    hall_destroy(hall);
    hall = NULL;
}

static uint64_t setting(const char *name, uint64_t otherwise)
{
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : otherwise;
}

TEST(any_history_ends_in_agreement)
{
    seed = setting("FIRST_SEED", 1);
    for (uint64_t end = seed + setting("SEEDS", SEEDS); seed < end; seed++)
        simulate();
}

static int name_the_seed(void **unused)
{
    (void)unused;
    if (hall)
        print_error("To see it again: FIRST_SEED=%llu SEEDS=1 build/unit/simulation_test\n",
                    (unsigned long long)seed);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(any_history_ends_in_agreement, name_the_seed),
    };
    return cmocka_run_group_tests_name("simulation", tests, NULL, NULL);
}
