#include "client/core/gesture.h"

#include "tests/unit/unit.h"

static input_t inputs[GESTURE_MAX_INPUTS];

static size_t feed(gesture_t *gesture, pointer_t event)
{
    return gesture_feed(gesture, &event, inputs);
}

static void assert_drag(const input_t *input, uint32_t chord, double dx, double dy, bool down)
{
    assert_int_equal(input->kind, INPUT_DRAG);
    assert_int_equal(input->chord, chord);
    assert_near(input->dx, dx, 1e-12);
    assert_near(input->dy, dy, 1e-12);
    assert_int_equal(input->down, down);
}

TEST(a_drag_keeps_its_button_and_follows_the_modifiers)
{
    gesture_t gesture = {0};
    assert_int_equal(feed(&gesture, (pointer_t){POINTER_DOWN, 1, 0.5, 0.5, CHORD_RIGHT}), 1);
    assert_drag(inputs, CHORD_RIGHT, 0, 0, true);
    assert_int_equal(feed(&gesture, (pointer_t){POINTER_MOVE, 1, 0.6, 0.3, CHORD_SHIFT}), 1);
    assert_drag(inputs, CHORD_RIGHT | CHORD_SHIFT, 0.1, -0.2, true);
    assert_int_equal(feed(&gesture, (pointer_t){POINTER_MOVE, 1, 0.6, 0.3}), 0);
    assert_int_equal(feed(&gesture, (pointer_t){POINTER_UP, 1, 0.6, 0.3}), 1);
    assert_drag(inputs, CHORD_RIGHT, 0, 0, false);
}

TEST(hovering_and_a_third_finger_do_nothing)
{
    gesture_t gesture = {0};
    assert_int_equal(feed(&gesture, (pointer_t){POINTER_MOVE, 1, 0.5, 0.5}), 0);
    feed(&gesture, (pointer_t){POINTER_DOWN, 1});
    feed(&gesture, (pointer_t){POINTER_DOWN, 2});
    assert_int_equal(feed(&gesture, (pointer_t){POINTER_DOWN, 3}), 0);
    assert_int_equal(feed(&gesture, (pointer_t){POINTER_MOVE, 3, 0.5, 0.5}), 0);
    assert_int_equal(feed(&gesture, (pointer_t){POINTER_UP, 3}), 0);
}

TEST(spreading_two_fingers_twice_as_far_halves_the_distance)
{
    gesture_t gesture = {0};
    feed(&gesture, (pointer_t){POINTER_DOWN, 1, 0.1, 0.5});
    feed(&gesture, (pointer_t){POINTER_DOWN, 2, 0.5, 0.5});
    assert_int_equal(feed(&gesture, (pointer_t){POINTER_MOVE, 2, 0.9, 0.5}), 2);
    assert_int_equal(inputs[0].chord, CHORD_SHIFT);
    assert_near(pow(2, 4 * inputs[0].dy), 0.5, 0.01);
    assert_drag(&inputs[1], CHORD_MIDDLE, 0.2, 0, true);
}

TEST(two_fingers_in_one_place_give_finite_input)
{
    gesture_t gesture = {0};
    feed(&gesture, (pointer_t){POINTER_DOWN, 1, 0.5, 0.5});
    feed(&gesture, (pointer_t){POINTER_DOWN, 2, 0.6, 0.5});
    feed(&gesture, (pointer_t){POINTER_MOVE, 2, 0.5, 0.5});
    assert_between(inputs[0].dy, 0, 1);
}

TEST(the_finger_that_stays_drags_on_from_where_it_is)
{
    gesture_t gesture = {0};
    feed(&gesture, (pointer_t){POINTER_DOWN, 1, 0.1, 0.1});
    feed(&gesture, (pointer_t){POINTER_DOWN, 2, 0.7, 0.7});
    feed(&gesture, (pointer_t){POINTER_UP, 1});
    assert_drag(inputs, CHORD_LEFT, 0, 0, true);
    feed(&gesture, (pointer_t){POINTER_MOVE, 2, 0.8, 0.7});
    assert_drag(inputs, CHORD_LEFT, 0.1, 0, true);
    feed(&gesture, (pointer_t){POINTER_UP, 2});
    assert_drag(inputs, CHORD_LEFT, 0, 0, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_drag_keeps_its_button_and_follows_the_modifiers),
        cmocka_unit_test(hovering_and_a_third_finger_do_nothing),
        cmocka_unit_test(spreading_two_fingers_twice_as_far_halves_the_distance),
        cmocka_unit_test(two_fingers_in_one_place_give_finite_input),
        cmocka_unit_test(the_finger_that_stays_drags_on_from_where_it_is),
    };
    return cmocka_run_group_tests_name("gesture", tests, NULL, NULL);
}
