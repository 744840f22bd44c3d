/* The mirror and its feeds, as a subscriber sees them. */
#include "server/room/mirror.h"

#include <string.h>

#include "common/state/protocol.h"
#include "tests/unit/fixture.h"
#include "tests/unit/unit.h"

typedef struct {
    subscriber_t subscriber;
    state_t state;
    int messages;
    size_t bytes;
} reader_t;

static show_t *show;
static mirror_t *mirror;
static state_t state;
static reader_t readers[LANE_COUNT];
static long now_ms;

static double now_s(void)
{
    return (double)now_ms / 1000;
}

static void announce(change_t change)
{
    change.state = &state;
    mirror_apply(mirror, &change);
    memset(state.changed, 0, sizeof state.changed);
}

static void turn_to(double theta)
{
    state_set(&state, show->scene, CHANNEL_THETA, theta, now_s());
    announce((change_t){0});
}

/* Takes the reader's next message, which must be of the type given, unless that is NULL. */
static void receive(reader_t *reader, const char *type)
{
    const buffer_t *message = mirror_next(mirror, &reader->subscriber);
    assert_non_null(message);
    json_t *json = fixture_parse(message);
    if (type)
        assert_string_equal(json_string(json_get(json, "type")), type);
    assert_true(protocol_read_courses(json, &reader->state));
    json_free(json);
    reader->messages++;
    reader->bytes += message->size;
}

static void pass(long ms)
{
    for (long end_ms = now_ms + ms; now_ms < end_ms; now_ms++) {
        for (lane_t lane = 0; lane < LANE_COUNT; lane++) {
            if (now_s() >= mirror_due(mirror, lane)) {
                mirror_publish(mirror, lane, now_s());
                receive(&readers[lane], NULL);
            }
        }
    }
}

static double theta_of(const reader_t *reader)
{
    return reader->state.courses[CHANNEL_THETA].value;
}

static reader_t join(lane_t lane)
{
    reader_t reader = {.subscriber.lane = lane};
    receive(&reader, "state");
    return reader;
}

static int set_up(void **unused)
{
    (void)unused;
    now_ms = 5000;
    show = fixture_lesson("table");
    mirror = mirror_create();
    state_init(&state, show->scene, now_s());
    announce((change_t){.show = show});
    for (lane_t lane = 0; lane < LANE_COUNT; lane++)
        readers[lane] = join(lane);
    pass(1000);
    for (lane_t lane = 0; lane < LANE_COUNT; lane++)
        readers[lane] = join(lane);
    return 0;
}

static int tear_down(void **unused)
{
    (void)unused;
    mirror_destroy(mirror);
    show_destroy(show);
    return 0;
}

TEST(animation_alone_sends_nothing)
{
    for (lane_t lane = 0; lane < LANE_COUNT; lane++) {
        assert_true(isinf(mirror_due(mirror, lane)));
        assert_null(mirror_next(mirror, &readers[lane].subscriber));
    }
}

TEST(a_change_goes_at_once_and_is_encoded_once_for_everyone)
{
    reader_t first = join(LANE_AUDIENCE);
    reader_t second = join(LANE_AUDIENCE);
    turn_to(10);
    pass(1);
    const buffer_t *message = mirror_next(mirror, &first.subscriber);
    assert_non_null(message);
    assert_ptr_equal(mirror_next(mirror, &second.subscriber), message);
    assert_null(mirror_next(mirror, &first.subscriber));
}

TEST(a_reader_that_fell_behind_gets_the_present_in_one_message)
{
    reader_t slow = join(LANE_DISPLAY);
    for (int i = 1; i <= 20; i++) {
        turn_to(i);
        pass(50);
    }
    turn_to(77.125);
    receive(&slow, "state");
    assert_exactly(theta_of(&slow), 77.125);
    assert_null(mirror_next(mirror, &slow.subscriber));
}

TEST(each_lane_keeps_to_its_rate_however_fast_the_input)
{
    for (int i = 0; i < 2000; i++) {
        turn_to(i * 0.1234567);
        pass(1);
    }
    assert_in_range(readers[LANE_DISPLAY].messages, 2 * 58, 2 * 62);
    assert_in_range(readers[LANE_AUDIENCE].messages, 2 * 17, 2 * 21);
}

TEST(a_drag_costs_the_audience_under_a_kilobyte_a_second)
{
    readers[LANE_AUDIENCE].bytes = 0;
    for (int i = 0; i < 120; i++) {
        state_set(&state, show->scene, CHANNEL_PHI, 20 + i * 0.3456789, now_s());
        turn_to(i * 1.234567);
        pass(i % 3 ? 17 : 16);
    }
    assert_in_range(readers[LANE_AUDIENCE].bytes, 1, 2 * 1000);
}

TEST(a_rounded_drag_settles_exactly_and_then_falls_silent)
{
    const double last = 123.456789012;
    for (int i = 30; i >= 0; i--) {
        pass(16);
        turn_to(last - i);
    }
    pass(60);
    assert_exactly(theta_of(&readers[LANE_DISPLAY]), last);
    assert_near(theta_of(&readers[LANE_AUDIENCE]), last, 0.04);
    pass(300);
    assert_exactly(theta_of(&readers[LANE_AUDIENCE]), last);
    assert_true(isinf(mirror_due(mirror, LANE_AUDIENCE)));
}

TEST(an_acknowledgement_goes_once_and_to_its_owner_alone)
{
    subscriber_t owner = {.lane = LANE_DISPLAY, .ack = 7};
    subscriber_t other = {.lane = LANE_DISPLAY};
    assert_non_null(strstr(mirror_next(mirror, &owner)->data, "\"ack\":7"));
    assert_null(strstr(mirror_next(mirror, &other)->data, "\"ack\""));
    assert_null(mirror_next(mirror, &owner));
}

TEST(new_parents_reach_everyone_in_a_whole_state)
{
    reader_t reader = join(LANE_AUDIENCE);
    parents_t parents = {0};
    parents_put(&parents, "box", "top");
    announce((change_t){.parents = &parents});
    parents_free(&parents);
    pass(1);
    assert_non_null(strstr(mirror_next(mirror, &reader.subscriber)->data, "\"box\":\"top\""));
}

static double audience_lead_s(size_t crowd)
{
    mirror_set_audience(mirror, crowd);
    json_t *json = fixture_parse(mirror_next(mirror, &(subscriber_t){.lane = LANE_AUDIENCE}));
    double lead_s = json_number(json_get(json, "lead"));
    json_free(json);
    return lead_s;
}

TEST(a_crowd_gets_a_longer_lead_which_one_viewer_cannot_toggle)
{
    double small_s = audience_lead_s(2500);
    double large_s = audience_lead_s(2501);
    assert_true(large_s > small_s);
    assert_exactly(audience_lead_s(2500), large_s);
    assert_exactly(audience_lead_s(2000), small_s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(animation_alone_sends_nothing),
        FIXTURE_TEST(a_change_goes_at_once_and_is_encoded_once_for_everyone),
        FIXTURE_TEST(a_reader_that_fell_behind_gets_the_present_in_one_message),
        FIXTURE_TEST(each_lane_keeps_to_its_rate_however_fast_the_input),
        FIXTURE_TEST(a_drag_costs_the_audience_under_a_kilobyte_a_second),
        FIXTURE_TEST(a_rounded_drag_settles_exactly_and_then_falls_silent),
        FIXTURE_TEST(an_acknowledgement_goes_once_and_to_its_owner_alone),
        FIXTURE_TEST(new_parents_reach_everyone_in_a_whole_state),
        FIXTURE_TEST(a_crowd_gets_a_longer_lead_which_one_viewer_cannot_toggle),
    };
    return cmocka_run_group_tests_name("mirror", tests, NULL, NULL);
}
