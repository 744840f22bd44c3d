/* What a screen shows between the courses that it is sent. */
#include "client/core/timeline.h"

#include "tests/unit/fixture.h"
#include "tests/unit/unit.h"

#define LEAD_S 0.1
#define CLOSE 1e-9

enum { X = CHANNEL_FIRST_PARAM };
_Static_assert(CHANNEL_THETA == 3 && X == 12, "the messages below spell these out");

static scene_t *scene;
static timeline_t timeline;

static void receive(const char *text)
{
    json_t *message = fixture_json(text);
    timeline_receive(&timeline, message);
    json_free(message);
}

static int set_up(void **unused)
{
    (void)unused;
    scene = fixture_scene("{'params': {'x': 0}, 'nodes': []}");
    timeline = (timeline_t){0};
    receive("{'type':'state','courses':[[0,0,0,0,1],[3,350],[12,0]]}");
    return 0;
}

static int tear_down(void **unused)
{
    (void)unused;
    scene_destroy(scene);
    return 0;
}

/* What is shown one lead after `input_s`. */
static double shown(uint32_t channel, double input_s)
{
    double values[CHANNEL_MAX];
    timeline_evaluate(&timeline, scene, input_s + LEAD_S, LEAD_S, values);
    return values[channel];
}

TEST(the_scene_time_has_no_lead)
{
    assert_near(shown(CHANNEL_TIME, 5), 5 + LEAD_S, CLOSE);
}

TEST(a_drag_is_a_line_through_its_samples_the_short_way_round)
{
    receive("{'type':'move','d':[1050,50,3,355]}");
    receive("{'type':'move','d':[1150,100,3,5]}");
    assert_exactly(shown(CHANNEL_THETA, 0.99), 350);
    for (int ms = 0; ms <= 150; ms += 7)
        assert_near(shown(CHANNEL_THETA, 1 + ms / 1000.0), fmod(350 + ms / 10.0, 360), CLOSE);
    assert_exactly(shown(CHANNEL_THETA, 9), 5);
}

TEST(a_released_key_arrives_without_overshooting)
{
    receive("{'type':'change','courses':[[12,0,1000,25,2,1]]}");
    receive("{'type':'change','courses':[[12,1,1500,25]]}");
    assert_near(shown(X, 1.25), 0.5, CLOSE);
    for (int ms = 900; ms < 1600; ms++)
        assert_between(shown(X, (ms + 1) / 1000.0), shown(X, ms / 1000.0), 1);
    assert_exactly(shown(X, 1.5), 1);
}

TEST(a_resting_rate_stops_when_the_pause_is_reached)
{
    receive("{'type':'change','courses':[[12,0,0,0,0,0,10]]}");
    receive("{'type':'change','courses':[[0,2,2000]]}");
    assert_near(shown(X, 1.95), 19.5, CLOSE);
    assert_near(shown(X, 3), 20, CLOSE);
}

TEST(a_course_replaces_those_that_it_does_not_follow)
{
    receive("{'type':'move','d':[1000,20,12,3.14]}");
    receive("{'type':'change','courses':[[12,3.14159,990,20]]}");
    assert_exactly(shown(X, 2), 3.14159);
}

TEST(only_the_oldest_courses_are_forgotten)
{
    buffer_t message = {0};
    for (int i = 1; i <= 300; i++) {
        buffer_truncate(&message, 0);
        buffer_append_text(&message, "{'type':'move','d':[");
        buffer_append_number(&message, 10 * i, 4);
        buffer_append_text(&message, ",10,12,");
        buffer_append_number(&message, i, 4);
        buffer_append_text(&message, "]}");
        receive(message.data);
    }
    buffer_free(&message);
    assert_near(shown(X, 2.955), 295.5, CLOSE);
    assert_exactly(shown(X, 1), 301 - TIMELINE_DEPTH);
}

TEST(letting_go_ends_a_hold_and_resumes_the_resting_rate)
{
    receive("{'type':'change','courses':[[12,0,1000,25,2,1,10,1]]}");
    timeline_let_go(&timeline, scene, 2);
    assert_near(shown(X, 2), 2, CLOSE);
    assert_near(shown(X, 3), 12, CLOSE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(the_scene_time_has_no_lead),
        FIXTURE_TEST(a_drag_is_a_line_through_its_samples_the_short_way_round),
        FIXTURE_TEST(a_released_key_arrives_without_overshooting),
        FIXTURE_TEST(a_resting_rate_stops_when_the_pause_is_reached),
        FIXTURE_TEST(a_course_replaces_those_that_it_does_not_follow),
        FIXTURE_TEST(only_the_oldest_courses_are_forgotten),
        FIXTURE_TEST(letting_go_ends_a_hold_and_resumes_the_resting_rate),
    };
    return cmocka_run_group_tests_name("timeline", tests, NULL, NULL);
}
