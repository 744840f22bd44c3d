/* Whatever the bus does, a relay's viewers end up with what the server's own have. */
#include <stdio.h>

#include "server/relay/fetcher.h"
#include "tests/unit/campus.h"
#include "tests/unit/fixture.h"

#define HELLO(more) "{'type': 'hello', 'protocol': 1" more "}"
#define KEY(code, down) "{'type': 'key', 'code': '" code "', 'down': " #down "}"
#define STEP_S 0.005

enum { RADIUS = CHANNEL_FIRST_PARAM };

static campus_t *campus;
static guest_t *projector, *presenter, *student, *watcher;

static void run(double seconds)
{
    campus_run(campus, seconds, STEP_S);
}

static void open_campus(uint64_t seed)
{
    campus = campus_create(seed);
    projector = campus_add_guest(campus, CAMPUS_SERVER, HELLO(", 'display': true"));
    presenter = campus_add_guest(campus, 0, HELLO(", 'key': '" CAMPUS_KEY "'"));
    student = campus_add_guest(campus, 1, HELLO(", 'name': 'Zoë'"));
    watcher = campus_add_guest(campus, 0, HELLO(""));
    campus_add_guest(campus, 1, HELLO(", 'display': true"));
    run(1);
}

static int set_up(void **unused)
{
    (void)unused;
    open_campus(0);
    return 0;
}

static int tear_down(void **unused)
{
    (void)unused;
    campus_destroy(campus);
    return 0;
}

static answer_t status_at(int machine)
{
    room_t *room;
    return campus_find(campus, machine, &room);
}

static double reported(int machine, const char *key)
{
    room_t *room;
    buffer_t text = {0};
    assert_int_equal(campus_find(campus, machine, &room), ANSWER_YES);
    room_report(room, true, campus_time(campus, machine), &text);
    json_t *report = fixture_parse(&text);
    double number = json_number(json_get(report, key));
    json_free(report);
    buffer_free(&text);
    return number;
}

static void assert_converged(void)
{
    const present_t *truth = &projector->present;
    for (guest_t *guest = campus->guests; guest < campus->guests + campus->guest_count; guest++) {
        const present_t *seen = &guest->present;
        assert_int_not_equal(guest->id, 0);
        assert_string_equal(seen->scene, truth->scene);
        assert_string_equal(seen->lecture.caption, truth->lecture.caption);
        assert_int_equal(seen->lecture.driver, truth->lecture.driver);
        assert_int_equal(seen->lecture.locked, truth->lecture.locked);
        assert_int_equal(seen->spot.on, truth->spot.on);
        for (uint32_t i = 0; i < truth->channel_count; i++) {
            assert_near(seen->state.courses[i].value, truth->state.courses[i].value, 1e-9);
            assert_near(seen->state.courses[i].rate, truth->state.courses[i].rate, 1e-9);
            assert_int_equal(seen->state.courses[i].holds, truth->state.courses[i].holds);
        }
        assert_exactly(reported(guest->machine, "viewers"), (double)campus->guest_count);
    }
}

static void post_and_forget(int machine)
{
    static const char text[] = "{\"type\":\"recall\"}";
    buffer_t body = {(char *)text, sizeof text - 1};
    room_t *room;
    if (campus_find(campus, machine, &room) == ANSWER_YES)
        room_post(room, &(post_t){CAMPUS_KEY, &body}, campus_time(campus, machine),
                  &(failure_t){0});
}

static void do_something(void)
{
    static const char *const messages[] = {
        KEY("ArrowUp", true),
        KEY("ArrowUp", false),
        "{'type': 'drag', 'dx': 0.013, 'dy': 0.002, 'seq': 7}",
        "{'type': 'drag', 'dx': -0.02, 'dy': 0, 'held': true}",
        "{'type': 'wheel', 'dy': 1}",
        "{'type': 'cue', 'to': 'next'}",
        "{'type': 'lock', 'on': true}",
        "{'type': 'lock', 'on': false}",
        "{'type': 'point', 'pointer': [0, 1, 2, 3]}",
        "{'type': 'show', 'view': 'join', 'on': true}",
        "{'type': 'parent', 'node': 'box', 'to': null}",
        "{'type': 'lesson', 'name': 'keys'}",
        "{'type': 'lesson', 'name': 'table'}",
        "{'type': 'hand', 'up': true}",
        "{'type': 'pair'}",
        "{'type': 'ping', 'fps': 60}",
    };
    guest_t *anyone = &campus->guests[1 + dice_below(&campus->dice, campus->guest_count - 1)];
    const char *message = messages[dice_below(&campus->dice, COUNT_OF(messages))];
    int machine = (int)dice_below(&campus->dice, CAMPUS_SERVER + 1);
    size_t roll = dice_below(&campus->dice, 200);
    char grant[64];
    snprintf(grant, sizeof grant, "{'type': 'grant', 'id': %u}", anyone->id);
    if (roll < 2) {
        campus_stop(campus, machine, roll == 0);
        run(dice_between(&campus->dice, 0, 7));
        campus_start(campus, machine);
    } else if (roll < 8) {
        campus_leave(campus, anyone);
    } else if (roll < 14) {
        post_and_forget(machine);
    } else if (roll < 30) {
        campus_say(campus, presenter, grant);
    } else {
        campus_say(campus, roll < 130 ? presenter : anyone, message);
    }
    run(dice_between(&campus->dice, 0, 0.1));
    if (status_at(machine) == ANSWER_YES)
        reported(machine, "time");
}

TEST(everyone_converges_after_loss_delay_and_restarts)
{
    for (uint64_t seed = 1; seed <= 12; seed++) {
        open_campus(seed);
        campus->delay_s = dice_between(&campus->dice, 0, 0.05);
        campus->jitter_s = dice_between(&campus->dice, 0, 0.1);
        campus->lost = dice_between(&campus->dice, 0, 0.2);
        for (int i = 0; i < 300; i++)
            do_something();
        for (size_t i = 0; i < campus->guest_count; i++)
            campus_say(campus, &campus->guests[i], "{'type': 'blur'}");
        campus->lost = 0;
        run(8);
        assert_converged();
        for (uint32_t i = 0; i < projector->present.channel_count; i++)
            assert_int_equal(projector->present.state.courses[i].holds, 0);
        campus_destroy(campus);
    }
}

TEST(malformed_messages_harm_nothing_that_outlasts_the_epoch)
{
    for (uint64_t seed = 1; seed <= 12; seed++) {
        open_campus(seed);
        campus->spoilt = dice_between(&campus->dice, 0.02, 0.4);
        for (int i = 0; i < 300; i++)
            do_something();
        campus->spoilt = 0;
        campus_stop(campus, CAMPUS_SERVER, true);
        campus_start(campus, CAMPUS_SERVER);
        run(8);
        assert_converged();
        campus_destroy(campus);
    }
}

TEST(a_lost_release_lets_the_key_go_and_spares_watchers)
{
    campus_say(campus, presenter, KEY("ArrowUp", true));
    run(3);
    assert_int_equal(projector->present.state.courses[RADIUS].holds, 1);
    campus->lost = 1;
    campus_say(campus, presenter, KEY("ArrowUp", false));
    campus->lost = 0;
    run(0.7);
    assert_int_equal(projector->present.state.courses[RADIUS].holds, 0);
    assert_int_equal(presenter->welcomes, 2);
    assert_int_equal(watcher->welcomes + student->welcomes, 2);
}

TEST(a_short_outage_closes_no_socket)
{
    campus->lost = 1;
    room_command(campus->room, "{\"type\":\"cue\",\"to\":1}", 21,
                 campus_time(campus, CAMPUS_SERVER), &(failure_t){0});
    run(3.5);
    campus->lost = 0;
    run(1);
    assert_int_equal(watcher->present.lecture.cue, 2);
    assert_int_equal(presenter->welcomes + watcher->welcomes + student->welcomes, 3);
}

TEST(a_relay_keeps_the_servers_time_through_jitter_and_a_sleep)
{
    campus->delay_s = 0.01;
    campus->jitter_s = 0.02;
    campus_stop(campus, 0, false);
    campus_start(campus, 0);
    campus_run(campus, 5, 0.0005);
    assert_near(reported(0, "time"), reported(CAMPUS_SERVER, "time"), 0.002);
    assert_int_equal(watcher->wakings, 0);

    campus->machines[CAMPUS_SERVER].clock_offset_s -= 2;
    campus->now_s += 2;
    campus_run(campus, 5, 0.0005);
    assert_near(reported(0, "time"), reported(CAMPUS_SERVER, "time"), 0.002);
    assert_int_equal(watcher->wakings, 1);
}

TEST(a_room_whose_server_cannot_hear_goes_offline)
{
    campus->machines[CAMPUS_SERVER].deaf = true;
    run(6);
    assert_int_equal(status_at(0), ANSWER_OFFLINE);
    campus->machines[CAMPUS_SERVER].deaf = false;
    run(2);
    assert_converged();
}

TEST(a_room_is_offline_after_five_seconds_and_forgotten_after_ten_minutes)
{
    campus_stop(campus, CAMPUS_SERVER, true);
    run(4);
    assert_int_equal(status_at(0), ANSWER_YES);
    run(2);
    assert_int_equal(status_at(0), ANSWER_OFFLINE);
    assert_null(watcher->session);
    campus_run(campus, 590, 0.5);
    assert_int_equal(status_at(0), ANSWER_OFFLINE);
    campus_run(campus, 5, 0.5);
    assert_int_equal(status_at(0), ANSWER_NO);

    campus_start(campus, CAMPUS_SERVER);
    run(1);
    assert_converged();
    assert_int_equal(campus->fetch_count, CAMPUS_RELAYS);
}

TEST(a_goodbye_takes_effect_at_once)
{
    campus_stop(campus, 1, false);
    run(0.02);
    assert_exactly(reported(CAMPUS_SERVER, "viewers"), 3);
    campus_stop(campus, CAMPUS_SERVER, false);
    run(0.02);
    assert_int_equal(status_at(0), ANSWER_OFFLINE);
}

TEST(relays_that_have_gone_give_up_their_ids)
{
    for (int i = 0; i < ID_BLOCKS + 10; i++) {
        campus_stop(campus, 1, true);
        campus_start(campus, 1);
        campus_run(campus, 1, 0.05);
    }
    run(6);
    assert_converged();
    assert_int_equal(watcher->welcomes, 1);
}

static void count_request(void *count, const char *name, size_t offset)
{
    (void)name;
    (void)offset;
    ++*(int *)count;
}

static bool give_piece(fetcher_t *fetcher, const char *name, const char *text)
{
    char head[200];
    snprintf(head, sizeof head, "{'name': '%s', 'offset': 0, 'size': %zu}", name, strlen(text));
    wire_message_t piece = {fixture_json(head), {(char *)text, strlen(text)}};
    bool complete = fetcher_take(fetcher, piece, 0);
    json_free(piece.head);
    return complete;
}

TEST(an_asset_that_is_gone_or_forged_holds_up_no_other)
{
    int requests = 0;
    store_t store = {.limit = 1 << 20};
    fetcher_t fetcher = {&store, count_request, &requests};
    buffer_t bytes = {0};
    buffer_append_text(&bytes, "genuine");
    asset_t *genuine = asset_create(&bytes, true, "bin");
    asset_t *found;
    assert_int_equal(fetcher_get(&fetcher, "huge.bin", store.limit + 1, &found, 0), ANSWER_NO);
    assert_int_equal(fetcher_get(&fetcher, "gone.bin", store.limit, &found, 0), ANSWER_WAIT);
    assert_int_equal(fetcher_get(&fetcher, genuine->name, 0, &found, 0), ANSWER_WAIT);
    assert_int_equal(requests, 8);
    assert_false(give_piece(&fetcher, "gone.bin", ""));
    assert_int_equal(requests, 9);

    assert_false(give_piece(&fetcher, genuine->name, "forgery"));
    assert_int_equal(fetcher_get(&fetcher, genuine->name, 0, &found, 0), ANSWER_WAIT);
    assert_true(give_piece(&fetcher, genuine->name, "genuine"));
    assert_int_equal(fetcher_get(&fetcher, genuine->name, 0, &found, 0), ANSWER_YES);
    asset_release(genuine);
    fetcher_free(&fetcher);
    store_free(&store);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(everyone_converges_after_loss_delay_and_restarts),
        cmocka_unit_test(malformed_messages_harm_nothing_that_outlasts_the_epoch),
        FIXTURE_TEST(a_lost_release_lets_the_key_go_and_spares_watchers),
        FIXTURE_TEST(a_short_outage_closes_no_socket),
        FIXTURE_TEST(a_relay_keeps_the_servers_time_through_jitter_and_a_sleep),
        FIXTURE_TEST(a_room_whose_server_cannot_hear_goes_offline),
        FIXTURE_TEST(a_room_is_offline_after_five_seconds_and_forgotten_after_ten_minutes),
        FIXTURE_TEST(a_goodbye_takes_effect_at_once),
        FIXTURE_TEST(relays_that_have_gone_give_up_their_ids),
        cmocka_unit_test(an_asset_that_is_gone_or_forged_holds_up_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
