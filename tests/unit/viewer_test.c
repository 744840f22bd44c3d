/* One viewer, with the test playing a server that may be absent, broken or of another version. */
#include "client/core/viewer.h"

#include <string.h>

#include "tests/unit/fixture.h"
#include "tests/unit/unit.h"

#define STATE \
    "{'type':'state','name':'table','scene':'a.scene','lead':0.1,'courses':[[0,0,0,0,1],[12,4]]}"

static viewer_t *viewer;
static show_t *show;
static double now_s;
static struct {
    int connects, disconnects, fetches, forgets, sends;
} calls;

static void count_connect(void *context)
{
    (void)context;
    calls.connects++;
}

static void count_disconnect(void *context)
{
    (void)context;
    calls.disconnects++;
}

static void count_send(void *context, const char *text, size_t size)
{
    (void)context;
    assert_int_equal(strlen(text), size);
    calls.sends++;
}

static void count_fetch(void *context, const char *asset)
{
    (void)context;
    assert_null(strchr(asset, '/'));
    calls.fetches++;
}

static void count_forget(void *context, const char *asset)
{
    (void)context;
    (void)asset;
    calls.forgets++;
}

static int set_up(void **unused)
{
    (void)unused;
    host_t host = {NULL, count_connect, count_disconnect, count_send, count_fetch, count_forget};
    memset(&calls, 0, sizeof calls);
    now_s = 0;
    show = fixture_lesson("table");
    viewer = viewer_create(&host, &(viewer_options_t){.key = "key"});
    viewer_tick(viewer, now_s);
    return 0;
}

static int tear_down(void **unused)
{
    (void)unused;
    viewer_destroy(viewer);
    show_destroy(show);
    return 0;
}

static void receive(const char *text)
{
    json_t *message = fixture_json(text);
    viewer_receive(viewer, message, now_s);
    viewer_tick(viewer, now_s);
    json_free(message);
}

static void greet(void)
{
    viewer_opened(viewer, now_s);
    receive("{'type':'welcome','id':1,'role':'presenter','epoch':1,'lessons':['table','hat']}");
    receive("{'type':'pong','now':0}");
    receive(STATE);
}

static void deliver(const char *asset, size_t size)
{
    viewer_fetched(viewer, asset, show->scene->bytes, size);
    viewer_tick(viewer, now_s);
}

static const char *text_in(slot_t slot, bool projected)
{
    viewer_set_screen(viewer, (screen_t){1, 1, .projected = projected});
    return viewer_text(viewer, slot, now_s);
}

TEST(an_absent_server_is_tried_two_or_three_times_a_second)
{
    while (now_s < 100) {
        viewer_closed(viewer, now_s);
        double due_s = viewer_tick(viewer, now_s);
        assert_between(due_s - now_s, 0.05, 0.6);
        now_s = due_s;
        viewer_tick(viewer, now_s);
    }
    assert_in_range(calls.connects, 230, 280);
}

TEST(a_socket_that_never_opens_is_given_up)
{
    for (int i = 0; i < 3; i++)
        now_s = viewer_tick(viewer, now_s);
    assert_int_equal(calls.disconnects, 1);
    assert_int_equal(calls.connects, 2);
}

TEST(a_failed_download_is_tried_again)
{
    greet();
    viewer_fetch_failed(viewer, "a.scene", now_s);
    assert_string_equal(text_in(SLOT_CENTRE, false), "Loading…");
    assert_null(viewer_frame(viewer, now_s));
    now_s += 1;
    viewer_tick(viewer, now_s);
    assert_int_equal(calls.fetches, 2);
    deliver("a.scene", show->scene->size);
    assert_int_equal(viewer_status(viewer), VIEWER_LIVE);
}

TEST(an_unreadable_scene_is_reported_until_another_comes)
{
    greet();
    deliver("a.scene", 100);
    assert_true(viewer_has_failed(viewer));
    assert_non_null(strstr(text_in(SLOT_CENTRE, false), "another version"));

    receive("{'type':'state','name':'table','scene':'b.scene'}");
    deliver("b.scene", show->scene->size);
    assert_false(viewer_has_failed(viewer));
    assert_int_equal(viewer_status(viewer), VIEWER_LIVE);
    assert_int_equal(calls.forgets, 1);
}

TEST(a_projector_shows_nothing_private)
{
    greet();
    deliver("a.scene", show->scene->size);
    receive("{'type':'notice','message':'secret.json:1:1: oops'}");
    assert_string_equal(text_in(SLOT_NOTICE, false), "secret.json:1:1: oops");
    assert_non_null(strstr(text_in(SLOT_HINT, false), "presenting"));
    for (slot_t slot = 0; slot < SLOT_COUNT; slot++)
        assert_string_equal(text_in(slot, true), "");
}

TEST(the_scenes_controls_are_described)
{
    greet();
    deliver("a.scene", show->scene->size);
    viewer_toggle_help(viewer);
    assert_non_null(strstr(text_in(SLOT_HELP, false), "↑\tWiden the circle\n"));

    json_t *widgets = fixture_json(viewer_describe(viewer));
    const json_t *radius = json_first(json_get(widgets, "params"));
    assert_int_equal(json_count(json_get(widgets, "lessons")), 2);
    assert_string_equal(json_string(json_get(radius, "name")), "radius");
    assert_exactly(json_number(json_get(radius, "max")), 10);
    json_free(widgets);
}

TEST(nonsense_from_the_server_is_survived)
{
    static const char *const nonsense[] = {
        "[]",
        "{'type':7}",
        "{'type':'state'}",
        "{'type':'state','name':'table','scene':'../../etc'}",
        "{'type':'state','name':'table','scene':'a.scene','lead':'x','parents':{'box':'box'}}",
        "{'type':'state','name':'table','scene':'a.scene','parents':[1],'ack':1e300}",
        "{'type':'change','courses':[[0,1e308,-1e308,1e308,1e308,1e308,-1e308,1e308]]}",
        "{'type':'change','courses':[[5,1e308,-1e308,0,-1e308,-1,1e308,-1e308],[139,1]]}",
        "{'type':'move','d':[1e300,1e300,3,1e300,12]}",
        "{'type':'pong','now':1e999}",
        "{'type':'welcome','epoch':1,'lessons':[1,null]}",
        "{'type':'error'}",
        "{'type':'notice','message':[]}",
    };
    dice_t dice = {1};
    greet();
    deliver("a.scene", show->scene->size);
    for (int i = 0; i < 2000; i++) {
        now_s += 0.001;
        receive(nonsense[dice_below(&dice, COUNT_OF(nonsense))]);
        viewer_input(viewer, &(input_t){.kind = INPUT_WHEEL, .dy = 1}, now_s);
        assert_non_null(viewer_frame(viewer, now_s));
    }
    receive(STATE);
    now_s += 1;
    assert_exactly(viewer_frame(viewer, now_s)->values[CHANNEL_FIRST_PARAM], 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(an_absent_server_is_tried_two_or_three_times_a_second),
        FIXTURE_TEST(a_socket_that_never_opens_is_given_up),
        FIXTURE_TEST(a_failed_download_is_tried_again),
        FIXTURE_TEST(an_unreadable_scene_is_reported_until_another_comes),
        FIXTURE_TEST(a_projector_shows_nothing_private),
        FIXTURE_TEST(the_scenes_controls_are_described),
        FIXTURE_TEST(nonsense_from_the_server_is_survived),
    };
    return cmocka_run_group_tests_name("viewer", tests, NULL, NULL);
}
