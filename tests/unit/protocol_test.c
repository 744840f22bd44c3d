#include "common/state/protocol.h"

#include "common/base/json_writer.h"
#include "tests/unit/fixture.h"
#include "tests/unit/unit.h"

static void read_into(const buffer_t *message, state_t *state)
{
    json_t *json = fixture_parse(message);
    assert_true(protocol_read_courses(json, state));
    json_free(json);
}

/* Often 0, since zeroes are what the encoding leaves out. */
static double thousandths(dice_t *dice, double low, double high)
{
    return dice_below(dice, 2) ? round(1000 * dice_between(dice, low, high)) / 1000 : 0;
}

static course_t random_course(dice_t *dice)
{
    course_t course = {.holds = (uint32_t)dice_below(dice, 2)};
    course.value = thousandths(dice, -1e6, 1e6);
    course.at_s = thousandths(dice, 0, 1e8);
    course.glide_s = thousandths(dice, 0, 0.1);
    course.rate = thousandths(dice, -9, 9);
    course.drift = thousandths(dice, -9, 9);
    course.anchor = course.drift != 0 ? thousandths(dice, -1e6, 1e6) : 0;
    return course;
}

static void assert_same_course(const course_t *course, const course_t *expected)
{
    assert_exactly(course->value, expected->value);
    assert_exactly(course->at_s, expected->at_s);
    assert_exactly(course->glide_s, expected->glide_s);
    assert_exactly(course->rate, expected->rate);
    assert_exactly(course->drift, expected->drift);
    assert_exactly(course->anchor, expected->anchor);
    assert_int_equal(course->holds, expected->holds);
}

TEST(changed_courses_arrive_and_others_are_left_alone)
{
    dice_t dice = {1};
    buffer_t message = {0};
    state_t sent = {0};
    state_t received = {0};
    for (int trial = 0; trial < 100; trial++) {
        for (size_t i = 0; i < CHANNEL_MAX; i++) {
            received.changed[i] = false;
            sent.changed[i] = dice_below(&dice, 4) == 0;
            if (sent.changed[i])
                sent.courses[i] = random_course(&dice);
        }
        json_begin_message(&message, "change");
        protocol_write_courses(&sent, &message);
        json_end_object(&message);
        read_into(&message, &received);

        assert_memory_equal(received.changed, sent.changed, sizeof sent.changed);
        for (size_t i = 0; i < CHANNEL_MAX; i++)
            assert_same_course(&received.courses[i], &sent.courses[i]);
    }
    buffer_free(&message);
}

TEST(a_move_is_short_and_keeps_the_rest_of_each_course)
{
    state_t sent = {
        .courses = {[3] = {.value = 12.3456, .at_s = 2.01, .glide_s = 0.02},
                    [4] = {.value = -7, .at_s = 2.03, .glide_s = 0.01}},
        .changed = {[3] = true, [4] = true},
    };
    buffer_t message = {0};
    protocol_write_move(&sent, (int[CHANNEL_MAX]){[3] = 4, [4] = 4}, &message);
    assert_string_equal(message.data, "{\"type\":\"move\",\"d\":[2030,40,3,12.35,4,-7]}");

    state_t received = {.courses[3] = {.drift = 5, .holds = 1}};
    read_into(&message, &received);
    assert_same_course(
        &received.courses[3],
        &(course_t){.value = 12.35, .at_s = 2.03, .glide_s = 0.04, .drift = 5, .holds = 1});
    buffer_free(&message);
}

TEST(only_a_new_resting_place_is_a_move)
{
    const course_t resting = {.glide_s = 0.01};
    const course_t keyed = {.glide_s = 0.01, .rate = 2, .holds = 1};
    const course_t drifting = {.glide_s = 0.01, .drift = 5};
    const course_t gripped = {.glide_s = 0.01, .drift = 5, .holds = 1};
    assert_true(protocol_is_move(&resting, &resting));
    assert_true(protocol_is_move(&gripped, &gripped));
    assert_false(protocol_is_move(&resting, &keyed));
    assert_false(protocol_is_move(&keyed, &resting));
    assert_false(protocol_is_move(&drifting, &drifting));
    assert_false(protocol_is_move(&drifting, &gripped));
    assert_false(protocol_is_move(&resting, &(course_t){0}));
}

TEST(malformed_messages_are_refused)
{
    static const char *const messages[] = {
        "{'type':'change','courses':[[]]}",
        "{'type':'change','courses':[7]}",
        "{'type':'change','courses':[[3]]}",
        "{'type':'change','courses':[[-1,0]]}",
        "{'type':'change','courses':[[140,0]]}",
        "{'type':'change','courses':[[3.5,0]]}",
        "{'type':'change','courses':[[3,'1']]}",
        "{'type':'change','courses':[[3,1e999]]}",
        "{'type':'change','courses':[[3,1,0,-5]]}",
        "{'type':'move'}",
        "{'type':'move','d':[1000]}",
        "{'type':'move','d':[1000,10,3]}",
        "{'type':'move','d':[1000,10,3,1,4]}",
        "{'type':'move','d':[1000,10,1e30,1]}",
        "{'type':'move','d':[1000,10,3,null]}",
    };
    for (size_t i = 0; i < COUNT_OF(messages); i++) {
        state_t state = {0};
        json_t *json = fixture_json(messages[i]);
        bool accepted = protocol_read_courses(json, &state);
        json_free(json);
        assert_string_equal(accepted ? messages[i] : "", "");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(changed_courses_arrive_and_others_are_left_alone),
        cmocka_unit_test(a_move_is_short_and_keeps_the_rest_of_each_course),
        cmocka_unit_test(only_a_new_resting_place_is_a_move),
        cmocka_unit_test(malformed_messages_are_refused),
    };
    return cmocka_run_group_tests_name("protocol", tests, NULL, NULL);
}
