/* How long a pairing code lasts, on a made-up clock. */
#include <stdio.h>
#include <string.h>

#include "common/state/lecture.h"
#include "server/room/room.h"
#include "tests/unit/fixture.h"
#include "tests/unit/unit.h"

static room_t *room;

static void ignore_wake(void *connection)
{
    (void)connection;
}

static void say(session_t *session, const char *text, double now_s)
{
    session_receive(session, text, strlen(text), now_s);
}

/* Copies a text from the session's next message of this type. */
static void hear(session_t *session, const char *type, const char *key, char out[CARD_MAX_LINK],
                 double now_s)
{
    for (bool found = false; !found;) {
        output_t output = session_next(session, now_s);
        assert_int_equal(output.kind, OUTPUT_TEXT);
        json_t *message = json_parse(output.text, output.size, NULL);
        found = json_is_text(json_get(message, "type"), type) &&
                json_copy_text(json_get(message, key), out, CARD_MAX_LINK);
        json_free(message);
    }
}

/* The presenter has gone by the time that its code is used. */
static void offer(char link[CARD_MAX_LINK], double now_s)
{
    session_t *presenter = session_open(room, ignore_wake, NULL);
    say(presenter, "{\"type\":\"hello\",\"protocol\":1,\"key\":\"secret\"}", now_s);
    say(presenter, "{\"type\":\"pair\"}", now_s);
    hear(presenter, "pairing", "link", link, now_s);
    session_close(presenter, now_s);
}

static bool pairs(const char *link, double now_s)
{
    char hello[2 * CARD_MAX_LINK];
    char role[CARD_MAX_LINK];
    snprintf(hello, sizeof hello, "{\"type\":\"hello\",\"protocol\":1,\"pair\":\"%s\"}",
             link + strcspn(link, "=") + 1);
    session_t *phone = session_open(room, ignore_wake, NULL);
    say(phone, hello, now_s);
    hear(phone, "welcome", "role", role, now_s);
    session_close(phone, now_s);
    return strcmp(role, "presenter") == 0;
}

static int set_up(void **unused __attribute__((unused)))
{
    pass_t pass = {.code = "ABCD2345", .key = "secret", .origin = "http://hall.test"};
    room = room_create(fixture_show("{'nodes': []}"), &pass, 1, 0);
    return 0;
}

static int tear_down(void **unused __attribute__((unused)))
{
    room_destroy(room);
    return 0;
}

TEST(a_code_lasts_two_minutes)
{
    char link[CARD_MAX_LINK];
    offer(link, 10);
    assert_true(pairs(link, 129.9));
    offer(link, 200);
    assert_false(pairs(link, 320.1));
}

TEST(a_new_code_has_its_own_two_minutes)
{
    char old[CARD_MAX_LINK];
    char new[CARD_MAX_LINK];
    offer(old, 0);
    offer(new, 100);
    assert_false(pairs(old, 101));
    assert_true(pairs(new, 219));
}

TEST(nothing_pairs_before_an_offer)
{
    assert_false(pairs("#pair=", 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_code_lasts_two_minutes),
        FIXTURE_TEST(a_new_code_has_its_own_two_minutes),
        FIXTURE_TEST(nothing_pairs_before_an_offer),
    };
    return cmocka_run_group_tests_name("pairing", tests, NULL, NULL);
}
