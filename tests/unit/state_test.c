/* Courses, and what bindings and the built-in gestures do to them. */
#include <stdio.h>
#include <string.h>

#include "common/state/input.h"
#include "tests/unit/fixture.h"
#include "tests/unit/unit.h"

#define START_S 100.0
#define CLOSE 1e-9

enum { X = CHANNEL_FIRST_PARAM, Y, PACE, ANGLE };

static const char source[] =
    "{'params': {'x': {'value': 0, 'min': -10, 'max': 10}, 'y': 0, 'pace': 1,"
    "            'angle': {'min': 0, 'max': 360, 'wrap': true, 'rate': '10*pace'}},"
    " 'camera': {'theta': 90, 'phi': 0, 'distance': 10, 'target': [0, 0, 0]},"
    " 'nodes': [{'shape': 'box'}],"
    " 'keys': {'ArrowRight': {'hold': {'x': 2}}, 'ArrowLeft': {'hold': {'x': -2}},"
    "          'ArrowUp': {'hold': {'y': 3}}, 'KeyA': {'hold': {'angle': -50}},"
    "          'KeyS': {'step': {'y': 'y + 1'}}, 'KeyN': {'set': {'y': '1/x'}},"
    "          'Space': {'set': {'x': 'y', 'y': 'x'}}},"
    " 'drags': {'middle': {'x': {'angle': 100}}}}";

static scene_t *scene;
static state_t state;
static hands_t ann, bob;
static double now_s;

static int set_up(void **unused)
{
    (void)unused;
    scene = fixture_scene(source);
    ann = bob = (hands_t){0};
    now_s = START_S;
    state_init(&state, scene, now_s);
    return 0;
}

static int tear_down(void **unused)
{
    (void)unused;
    scene_destroy(scene);
    return 0;
}

static double value_of(uint32_t channel)
{
    double values[CHANNEL_MAX];
    state_evaluate(&state, scene, now_s, values);
    return values[channel];
}

static void apply(hands_t *hands, input_t input)
{
    input_apply(&input, scene, &state, hands, now_s);
}

static void key(hands_t *hands, const char *code, bool down)
{
    input_t input = {.kind = INPUT_KEY, .down = down};
    snprintf(input.name, sizeof input.name, "%s", code);
    apply(hands, input);
}

static void set(uint32_t channel, double value)
{
    input_t input = {.kind = INPUT_SET, .value = value};
    snprintf(input.name, sizeof input.name, "%s", scene_text(scene, scene->channels[channel].name));
    apply(&ann, input);
}

static void drag(uint32_t chord, double dx, double dy, bool down)
{
    apply(&ann, (input_t){.kind = INPUT_DRAG, .chord = chord, .dx = dx, .dy = dy, .down = down});
}

TEST(the_clock_pauses_scrubs_and_changes_speed_without_a_jump)
{
    now_s += 2;
    set(CHANNEL_SPEED, 3);
    now_s += 1;
    assert_near(value_of(CHANNEL_TIME), 5, CLOSE);
    set(CHANNEL_PAUSED, 1);
    now_s += 9;
    assert_near(value_of(CHANNEL_TIME), 5, CLOSE);
    set(CHANNEL_TIME, 20);
    set(CHANNEL_PAUSED, 0);
    now_s += 1;
    assert_near(value_of(CHANNEL_TIME), 23, CLOSE);
}

TEST(a_setting_clamps_or_wraps)
{
    set(X, 99);
    set(ANGLE, -30);
    set(CHANNEL_THETA, 360);
    set(CHANNEL_PHI, -1e-20);
    assert_exactly(value_of(X), 10);
    assert_exactly(value_of(ANGLE), 330);
    assert_exactly(value_of(CHANNEL_THETA), 0);
    assert_exactly(value_of(CHANNEL_PHI), 0);
}

TEST(a_resting_rate_pauses_and_scrubs_with_the_clock)
{
    now_s += 2;
    set(CHANNEL_PAUSED, 1);
    now_s += 5;
    assert_near(value_of(ANGLE), 20, CLOSE);
    set(CHANNEL_TIME, 37);
    assert_near(value_of(ANGLE), 10, CLOSE);
}

TEST(a_change_of_rate_does_not_jump)
{
    now_s += 2;
    set(PACE, 4);
    assert_near(value_of(ANGLE), 20, CLOSE);
    now_s += 1;
    assert_near(value_of(ANGLE), 60, CLOSE);
}

TEST(several_keys_are_held_at_once)
{
    key(&ann, "ArrowRight", true);
    now_s += 1;
    key(&ann, "ArrowUp", true);
    now_s += 1;
    key(&ann, "ArrowRight", false);
    now_s += 1;
    assert_near(value_of(X), 4, CLOSE);
    assert_near(value_of(Y), 6, CLOSE);
}

TEST(opposite_keys_cancel_until_one_is_released)
{
    key(&ann, "ArrowRight", true);
    key(&ann, "ArrowLeft", true);
    now_s += 1;
    assert_exactly(value_of(X), 0);
    key(&ann, "ArrowRight", false);
    now_s += 1;
    assert_near(value_of(X), -2, CLOSE);
}

TEST(a_repeated_press_or_a_stray_release_changes_no_rate)
{
    key(&ann, "ArrowRight", true);
    key(&ann, "ArrowRight", true);
    key(&ann, "ArrowLeft", false);
    key(&bob, "ArrowRight", false);
    now_s += 1;
    assert_near(value_of(X), 2, CLOSE);
}

TEST(controllers_add_up_and_let_go_separately)
{
    key(&ann, "ArrowRight", true);
    key(&ann, "ArrowUp", true);
    key(&bob, "ArrowRight", true);
    now_s += 1;
    apply(&ann, (input_t){.kind = INPUT_BLUR});
    now_s += 1;
    assert_near(value_of(X), 6, CLOSE);
    assert_near(value_of(Y), 3, CLOSE);
}

TEST(holding_against_a_limit_stores_nothing_up)
{
    key(&ann, "ArrowRight", true);
    now_s += 60;
    key(&ann, "ArrowRight", false);
    key(&ann, "ArrowLeft", true);
    now_s += 1;
    assert_near(value_of(X), 8, CLOSE);
}

TEST(a_hold_replaces_the_resting_rate)
{
    now_s += 10;
    key(&ann, "KeyA", true);
    now_s += 1;
    assert_near(value_of(ANGLE), 50, CLOSE);
    key(&ann, "KeyA", false);
    now_s += 1;
    assert_near(value_of(ANGLE), 60, CLOSE);
}

TEST(a_hold_works_while_paused_and_scrubbing_goes_on_from_it)
{
    now_s += 10;
    set(CHANNEL_PAUSED, 1);
    key(&ann, "KeyA", true);
    now_s += 1;
    set(CHANNEL_TIME, 30);
    key(&ann, "KeyA", false);
    assert_near(value_of(ANGLE), 50, CLOSE);
    set(CHANNEL_TIME, 28);
    assert_near(value_of(ANGLE), 30, CLOSE);
}

TEST(a_held_drag_stops_the_resting_rate_until_it_lifts_or_changes_chord)
{
    drag(CHORD_MIDDLE, 0.5, 0, true);
    now_s += 3;
    drag(CHORD_MIDDLE, 0.25, 0, false);
    now_s += 1;
    assert_near(value_of(ANGLE), 85, CLOSE);

    drag(CHORD_MIDDLE, 0, 0, true);
    drag(CHORD_MIDDLE | CHORD_SHIFT, 0, 0, true);
    now_s += 1;
    assert_near(value_of(ANGLE), 95, CLOSE);
}

TEST(formulas_read_the_values_from_before_the_press)
{
    key(&ann, "KeyS", true);
    key(&ann, "KeyS", false);
    key(&ann, "KeyS", true);
    key(&ann, "Space", true);
    assert_exactly(value_of(X), 3);
    assert_exactly(value_of(Y), 0);
}

TEST(a_formula_without_a_value_changes_nothing)
{
    set(Y, 7);
    key(&ann, "KeyN", true);
    assert_exactly(value_of(Y), 7);
}

TEST(unbound_input_marks_nothing_changed)
{
    memset(state.changed, 0, sizeof state.changed);
    key(&ann, "KeyZ", true);
    drag(CHORD_LEFT, 0, 0, true);
    apply(&ann, (input_t){.kind = INPUT_BLUR});
    assert_null(memchr(state.changed, true, sizeof state.changed));
}

TEST(any_keys_leave_everything_at_rest_once_released)
{
    static const char *const codes[] = {"ArrowRight", "ArrowLeft", "ArrowUp", "KeyA"};
    dice_t dice = {1};
    for (int i = 0; i < 2000; i++) {
        now_s += dice_between(&dice, 0, 0.5);
        double before = value_of(X);
        key(i % 3 ? &ann : &bob, codes[dice_below(&dice, COUNT_OF(codes))], dice_below(&dice, 2));
        assert_exactly(value_of(X), before);
    }
    apply(&ann, (input_t){.kind = INPUT_BLUR});
    apply(&bob, (input_t){.kind = INPUT_BLUR});
    for (uint32_t i = X; i <= ANGLE; i++) {
        assert_exactly(state.courses[i].rate, 0);
        assert_int_equal(state.courses[i].holds, 0);
    }
}

TEST(a_drag_turns_the_view)
{
    drag(CHORD_LEFT, 0.25, -0.125, false);
    assert_exactly(value_of(CHANNEL_THETA), 180);
    assert_exactly(value_of(CHANNEL_PHI), 315);
}

TEST(shift_zooms_and_alt_raises_the_target)
{
    drag(CHORD_SHIFT, 0.3, 0.25, false);
    assert_near(value_of(CHANNEL_DISTANCE), 20, CLOSE);
    drag(CHORD_ALT, 0.3, 0.25, false);
    assert_near(value_of(CHANNEL_TARGET_Y), 5, CLOSE);
    assert_exactly(value_of(CHANNEL_THETA), 90);
}

TEST(a_right_drag_pulls_the_scene_along)
{
    drag(CHORD_RIGHT, 0.1, 0.2, false);
    assert_near(value_of(CHANNEL_TARGET_X), -1, CLOSE);
    assert_near(value_of(CHANNEL_TARGET_Y), 2, CLOSE);
    assert_near(value_of(CHANNEL_TARGET_Z), 0, CLOSE);
}

TEST(the_wheel_zooms_and_with_alt_raises_the_target)
{
    set(CHANNEL_SIZE, 4);
    apply(&ann, (input_t){.kind = INPUT_WHEEL, .dy = 2});
    assert_near(value_of(CHANNEL_DISTANCE), 12.1, CLOSE);
    assert_near(value_of(CHANNEL_SIZE), 4.84, CLOSE);
    apply(&ann, (input_t){.kind = INPUT_WHEEL, .chord = CHORD_ALT, .dy = 1});
    assert_near(value_of(CHANNEL_TARGET_Y), 1.21, CLOSE);
}

TEST(the_largest_zooms_stop_at_the_limits)
{
    drag(CHORD_SHIFT, 0, 1000, false);
    assert_exactly(value_of(CHANNEL_DISTANCE), scene->channels[CHANNEL_DISTANCE].max);
    drag(CHORD_SHIFT, 0, -1000, false);
    assert_exactly(value_of(CHANNEL_DISTANCE), scene->channels[CHANNEL_DISTANCE].min);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(the_clock_pauses_scrubs_and_changes_speed_without_a_jump),
        FIXTURE_TEST(a_setting_clamps_or_wraps),
        FIXTURE_TEST(a_resting_rate_pauses_and_scrubs_with_the_clock),
        FIXTURE_TEST(a_change_of_rate_does_not_jump),
        FIXTURE_TEST(several_keys_are_held_at_once),
        FIXTURE_TEST(opposite_keys_cancel_until_one_is_released),
        FIXTURE_TEST(a_repeated_press_or_a_stray_release_changes_no_rate),
        FIXTURE_TEST(controllers_add_up_and_let_go_separately),
        FIXTURE_TEST(holding_against_a_limit_stores_nothing_up),
        FIXTURE_TEST(a_hold_replaces_the_resting_rate),
        FIXTURE_TEST(a_hold_works_while_paused_and_scrubbing_goes_on_from_it),
        FIXTURE_TEST(a_held_drag_stops_the_resting_rate_until_it_lifts_or_changes_chord),
        FIXTURE_TEST(formulas_read_the_values_from_before_the_press),
        FIXTURE_TEST(a_formula_without_a_value_changes_nothing),
        FIXTURE_TEST(unbound_input_marks_nothing_changed),
        FIXTURE_TEST(any_keys_leave_everything_at_rest_once_released),
        FIXTURE_TEST(a_drag_turns_the_view),
        FIXTURE_TEST(shift_zooms_and_alt_raises_the_target),
        FIXTURE_TEST(a_right_drag_pulls_the_scene_along),
        FIXTURE_TEST(the_wheel_zooms_and_with_alt_raises_the_target),
        FIXTURE_TEST(the_largest_zooms_stop_at_the_limits),
    };
    return cmocka_run_group_tests_name("state", tests, NULL, NULL);
}
