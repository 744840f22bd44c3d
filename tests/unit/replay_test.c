/* One lecture is recorded in a made-up hall, and its replay is held against what the hall saw. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "server/room/recorder.h"
#include "tests/unit/fixture.h"
#include "tests/unit/hall.h"

#define SCENE(height)                                                                              \
    "{'params':{'r':{'value':2,'min':0,'max':50},'spin':{'value':0,'rate':30}},"                   \
    "'camera':{'distance':12},'keys':{'KeyA':{'hold':{'r':2}}},"                                   \
    "'nodes':[{'name':'hub','rotation':[0,'spin',0],'children':[{'name':'moon','shape':'box',"     \
    "'position':['r*cos(t)'," height ",0]}]},{'name':'sun','shape':'sphere','position':[0,4,0]}]," \
    "'cues':[{'caption':'one','camera':{'phi':70},'set':{'r':5}},"                                 \
    "{'caption':'two','highlight':'moon','show':['matrices'],'speed':0.5}]}"

enum { STEP_MS = 200, STEPS_PER_DEED = 4 };

/* Each has four steps to take effect. Those that are not messages are acted out by act(). */
static const char *const deeds[] = {
    "",
    "turn",
    "{'type':'key','code':'KeyA','down':true}",
    "{'type':'key','code':'KeyA','down':false}",
    "{'type':'cue','to':0}",
    "pan",
    "{'type':'clock','paused':true}",
    "turn",
    "{'type':'clock','time':40,'paused':false,'speed':-2}",
    "{'type':'cue','to':'next'}",
    "{'type':'parent','node':'moon','to':'sun'}",
    "{'type':'build','steps':1}",
    "{'type':'freeze','node':'hub'}",
    "reload",
    "{'type':'show','view':'frustum'}",
    "{'type':'set','name':'camera.projection','value':'orthographic'}",
    "",
    "",
    "{'type':'lesson','name':'table'}",
    "{'type':'cue','to':5}",
    "{'type':'show','view':'blank'}",
    "drop",
    "turn",
    "",
};

enum { SAMPLES = COUNT_OF(deeds) * STEPS_PER_DEED };

typedef struct {
    double position_s;
    bool dragging;
    buffer_t report;
    double shown[CHANNEL_MAX]; /* by a display */
    char caption[32];
} sample_t;

static sample_t samples[SAMPLES];
static recording_t recording;

/* Half a step, in which a drag goes on at about 60 Hz. */
static void pass_time(hall_t *hall, const char *deed)
{
    for (int i = 0; i < STEP_MS / 2 / 20; i++) {
        hall_run(hall, 0.007);
        if (strcmp(deed, "turn") == 0)
            assert_true(hall_command(hall, "{'type':'drag','dx':0.0031,'dy':0.0007}"));
        if (strcmp(deed, "pan") == 0)
            assert_true(hall_command(hall, "{'type':'drag','dx':0.003,'dy':0.001,'button':2}"));
        hall_run(hall, 0.013);
    }
}

static void act(hall_t *hall, const char *deed)
{
    if (deed[0] == '{')
        assert_true(hall_command(hall, deed));
    else if (strcmp(deed, "reload") == 0)
        hall_reload(hall, fixture_show(SCENE("3")));
    else if (strcmp(deed, "drop") == 0)
        room_present(hall->room, fixture_lesson("mobile"), hall_server_time(hall));
}

static int record_lecture(void **unused)
{
    (void)unused;
    char path[] = "/tmp/scenecast-test-XXXXXX";
    failure_t err;
    close(mkstemp(path));
    recorder_t *recorder = recorder_open(path, &err);
    hall_t *hall = hall_create(fixture_show(SCENE("1")), 1);
    device_t *display = hall_add_screen(hall, SCREEN_DISPLAY, 0.001, 0);
    hall_run(hall, 2);
    double begin_s = course_stamp(hall_server_time(hall));
    room_tap(hall->room, recorder_sink(recorder), hall_server_time(hall));

    for (size_t i = 0; i < SAMPLES; i++) {
        const char *deed = deeds[i / STEPS_PER_DEED];
        sample_t *sample = &samples[i];
        act(hall, i % STEPS_PER_DEED == 0 ? deed : "");
        pass_time(hall, deed);
        sample->position_s = hall_server_time(hall) - begin_s;
        sample->dragging = strcmp(deed, "turn") == 0 || strcmp(deed, "pan") == 0;
        room_report(hall->room, true, hall_server_time(hall), &sample->report);
        memcpy(sample->shown, screen_frame(display)->values, sizeof sample->shown);
        snprintf(sample->caption, sizeof sample->caption, "%s", screen_text(display, SLOT_CAPTION));
        pass_time(hall, deed);
    }
    double end_s = hall_server_time(hall);
    hall_destroy(hall);
    recorder_close(recorder, end_s);
    assert_true(recording_open(&recording, path, &err));
    return unlink(path);
}

static int forget_lecture(void **unused)
{
    (void)unused;
    for (size_t i = 0; i < SAMPLES; i++)
        buffer_free(&samples[i].report);
    recording_free(&recording);
    return 0;
}

static hall_t *start_replay(const recording_t *played)
{
    failure_t err;
    show_t *show = recording_first_show(played, &err);
    if (!show)
        return NULL;
    hall_t *hall = hall_create(show, 2);
    room_replay(hall->room, played, hall_server_time(hall));
    return hall;
}

static void move_playhead(hall_t *hall, double position_s, double speed)
{
    char text[128];
    snprintf(text, sizeof text, "{'type':'clock','time':%.9f,'paused':%s,'speed':%g}", position_s,
             speed == 0 ? "true" : "false", speed == 0 ? 1 : speed);
    assert_true(hall_command(hall, text));
    hall_run(hall, 0);
}

/* From one member up to another, or the end. Numbers may differ in their last printed digit. */
static void assert_same_between(const char *a, const char *b, const char *from, const char *to)
{
    a = strstr(a, from);
    b = strstr(b, from);
    for (const char *end = to ? strstr(a, to) : a + strlen(a); a < end;) {
        char *after_a = (char *)a + 1;
        char *after_b = (char *)b + 1;
        bool same = *a == *b;
        if (isdigit(*a) || *a == '-')
            same = fabs(strtod(a, &after_a) - strtod(b, &after_b)) < 1e-4;
        if (!same)
            print_error("live: %.60s\nreplay: %.60s\n", a, b);
        assert_true(same);
        a = after_a;
        b = after_b;
    }
}

static void assert_reports(hall_t *hall, const sample_t *sample)
{
    buffer_t report = {0};
    room_report(hall->room, true, hall_server_time(hall), &report);
    assert_same_between(sample->report.data, report.data, "\"scene\"", "\"paused\"");
    assert_same_between(sample->report.data, report.data, "\"cue\"", "\"viewers\"");
    assert_same_between(sample->report.data, report.data, "\"selected\"", NULL);
    buffer_free(&report);
}

TEST(any_seek_gives_the_live_state)
{
    hall_t *hall = start_replay(&recording);
    for (size_t i = 0; i < SAMPLES; i++) {
        const sample_t *sample = &samples[i * 37 % SAMPLES];
        move_playhead(hall, sample->position_s, 0);
        assert_reports(hall, sample);
    }
    hall_destroy(hall);
}

TEST(playing_at_any_speed_gives_the_live_state)
{
    const double speeds[] = {1, 0.5, 4, 20, 200, -1, -4};
    for (size_t s = 0; s < COUNT_OF(speeds); s++) {
        hall_t *hall = start_replay(&recording);
        bool backward = speeds[s] < 0;
        move_playhead(hall, samples[backward ? SAMPLES - 1 : 0].position_s, speeds[s]);
        for (size_t i = 0; i < SAMPLES; i++) {
            const sample_t *sample = &samples[backward ? SAMPLES - 1 - i : i];
            /* Backward, the playhead is followed once a frame, and a drag changes more often. */
            if (!backward || !sample->dragging)
                assert_reports(hall, sample);
            hall_run(hall, STEP_MS / 1000.0 / fabs(speeds[s]));
        }
        hall_destroy(hall);
    }
}

TEST(a_viewer_shows_the_live_state_wherever_it_is_paused)
{
    hall_t *hall = start_replay(&recording);
    device_t *phone = hall_add_screen(hall, SCREEN_AUDIENCE, 0.01, 0.005);
    hall_run(hall, 1);
    for (size_t i = 0; i < SAMPLES; i++) {
        const sample_t *sample = &samples[i * 37 % SAMPLES];
        move_playhead(hall, sample->position_s, 0);
        hall_run(hall, 0.4);
        json_t *live = fixture_parse(&sample->report);
        const json_t *camera = json_get(live, "camera");
        assert_near(screen_value(phone, CHANNEL_TIME), json_number(json_get(live, "time")), 1e-4);
        assert_near(screen_value(phone, CHANNEL_THETA), json_number(json_get(camera, "theta")),
                    1e-4);
        assert_near(screen_value(phone, CHANNEL_PHI), json_number(json_get(camera, "phi")), 1e-4);
        uint32_t channel = CHANNEL_FIRST_PARAM;
        JSON_FOR_EACH (param, json_get(live, "params"))
            assert_near(screen_value(phone, channel++), json_number(param), 1e-3);
        assert_true(strncmp(screen_text(phone, SLOT_CAPTION), sample->caption, 31) == 0);
        json_free(live);
    }
    hall_destroy(hall);
}

TEST(a_display_shows_what_the_halls_display_showed)
{
    hall_t *hall = start_replay(&recording);
    device_t *display = hall_add_screen(hall, SCREEN_DISPLAY, 0.001, 0);
    hall_run(hall, 2);
    move_playhead(hall, samples[0].position_s, 1);
    for (size_t i = 1; i < SAMPLES; i++) {
        hall_run(hall, STEP_MS / 1000.0);
        const frame_t *frame = screen_frame(display);
        /* The two estimates of the clock differ by under a millisecond. */
        for (uint32_t channel = 0; channel < frame->pose->scene->channel_count; channel++)
            assert_near(frame->values[channel], samples[i].shown[channel], 0.2);
    }
    hall_destroy(hall);
}

static double position_of(hall_t *hall)
{
    json_t *report = hall_report(hall);
    double position_s = json_number(json_get(json_get(report, "replay"), "position"));
    json_free(report);
    return position_s;
}

TEST(the_playhead_stops_at_either_end)
{
    hall_t *hall = start_replay(&recording);
    move_playhead(hall, 1, -4);
    hall_run(hall, 1);
    assert_exactly(position_of(hall), 0);
    assert_true(hall_command(hall, "{'type':'cue','to':'next'}"));
    hall_run(hall, 1);
    assert_exactly(position_of(hall), 10);
    move_playhead(hall, 1e6, 1);
    hall_run(hall, 1);
    assert_near(position_of(hall), recording.duration_s, 1e-9);
    assert_true(hall_command(hall, "{'type':'clock','do':'toggle'}"));
    hall_run(hall, 1);
    assert_near(position_of(hall), 1, 0.002);
    hall_destroy(hall);
}

TEST(a_crash_at_any_moment_would_lose_under_a_second)
{
    uint64_t written_ms = 0;
    chunk_head_t head;
    for (size_t at = sizeof(recording_head_t); at < recording.bytes.size;
         at += sizeof head + head.size) {
        memcpy(&head, recording.bytes.data + at, sizeof head);
        if (head.kind == CHUNK_SCENE)
            continue;
        assert_in_range(head.end_ms, written_ms, written_ms + 900);
        written_ms = head.end_ms;
    }
    assert_in_range(written_ms, SAMPLES * STEP_MS - 1, SAMPLES * STEP_MS + 1);
}

/* Plays it through, and returns its length. */
static double play_spoiled(buffer_t *bytes)
{
    failure_t err;
    recording_t spoiled;
    hall_t *hall = recording_parse(&spoiled, bytes, &err) ? start_replay(&spoiled) : NULL;
    double duration_s = hall ? spoiled.duration_s : 0;
    if (hall) {
        move_playhead(hall, 0, 400);
        hall_run(hall, 0.06);
        json_free(hall_report(hall));
        hall_destroy(hall);
    }
    recording_free(&spoiled);
    return duration_s;
}

TEST(a_file_that_is_cut_anywhere_keeps_what_came_before)
{
    double longest_s = 0;
    for (size_t size = 0; size <= recording.bytes.size; size += size < 64 ? 1 : 97) {
        buffer_t bytes = {0};
        buffer_append(&bytes, recording.bytes.data, size);
        double duration_s = play_spoiled(&bytes);
        assert_true(duration_s >= longest_s);
        longest_s = duration_s;
    }
    assert_true(longest_s > recording.duration_s - 3);
}

TEST(damage_anywhere_costs_only_its_own_chunk)
{
    dice_t dice = {7};
    for (int i = 0; i < 100; i++) {
        buffer_t bytes = {0};
        buffer_append(&bytes, recording.bytes.data, recording.bytes.size);
        size_t at = sizeof(recording_head_t);
        at += dice_below(&dice, bytes.size - at);
        ((uint8_t *)bytes.data)[at] ^= (uint8_t)(1 + dice_below(&dice, 255));
        assert_between(play_spoiled(&bytes), recording.duration_s - 1, recording.duration_s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_seek_gives_the_live_state),
        cmocka_unit_test(playing_at_any_speed_gives_the_live_state),
        cmocka_unit_test(a_viewer_shows_the_live_state_wherever_it_is_paused),
        cmocka_unit_test(a_display_shows_what_the_halls_display_showed),
        cmocka_unit_test(the_playhead_stops_at_either_end),
        cmocka_unit_test(a_crash_at_any_moment_would_lose_under_a_second),
        cmocka_unit_test(a_file_that_is_cut_anywhere_keeps_what_came_before),
        cmocka_unit_test(damage_anywhere_costs_only_its_own_chunk),
    };
    return cmocka_run_group_tests(tests, record_lecture, forget_lecture);
}
