#include "tests/fuzz/theatre.h"

#include <math.h>

#include "server/files/deed.h"
#include "server/room/internal.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/samples.h"

enum { MAX_LINES = 64 };

static void count_change(void *theatre, const change_t *change)
{
    (void)change;
    ((theatre_t *)theatre)->changes++;
}

void theatre_open(theatre_t *theatre, show_t *show)
{
    static pass_t pass = {"", THEATRE_KEY, "http://hall"};
    if (!pass.code[0])
        deed_derive_code(pass.key, pass.code);
    *theatre = (theatre_t){room_create(show, &pass, 1, 0)};
    room_tap(theatre->room, (change_sink_t){count_change, theatre}, 0);
    spectator_init(&theatre->spectator, theatre->room, (viewer_options_t){THEATRE_KEY},
                   (screen_t){1280, 720});
}

static void take_seat(theatre_t *theatre, seat_t *seat)
{
    static const char *const hellos[sizeof THEATRE_SEATS - 1] = {
        "{\"type\":\"hello\",\"protocol\":1,\"key\":\"" THEATRE_KEY "\"}",
        "{\"type\":\"hello\",\"protocol\":1,\"display\":true}",
        "{\"type\":\"hello\",\"protocol\":1}",
    };
    const char *hello = hellos[seat - theatre->seats];
    seat_open(seat, theatre->room);
    if (hello)
        session_receive(seat->session, hello, strlen(hello), theatre->now_s);
}

/* A room that is always due, or always has more to write, would spin the server's loop. */
static void settle(theatre_t *theatre)
{
    for (int round = 0, busy = true; busy; round++) {
        FUZZ_CHECK(round < 100);
        busy = !(room_tick(theatre->room, theatre->now_s) > theatre->now_s);
        for (seat_t *seat = theatre->seats; seat < theatre->seats + COUNT_OF(theatre->seats);
             seat++) {
            if (!seat->session)
                take_seat(theatre, seat);
            busy |= seat->woken;
            json_t *message = seat_read(seat, theatre->now_s);
            if (message && seat == theatre->seats)
                spectator_hear(&theatre->spectator, message, theatre->now_s);
            json_free(message);
        }
    }
}

static seat_t *find_seat(theatre_t *theatre, char letter)
{
    const char *found = letter ? strchr(THEATRE_SEATS, letter) : NULL;
    return found ? &theatre->seats[found - THEATRE_SEATS] : NULL;
}

static void speak(theatre_t *theatre, session_t *session, const char *text)
{
    bool allowed = session->controller.presenter || session->controller.driver;
    unsigned changes = theatre->changes;
    if (session_may_speak(session, theatre->now_s))
        session_receive(session, text, strlen(text), theatre->now_s);
    FUZZ_CHECK(allowed || theatre->changes == changes);
}

static void play_line(theatre_t *theatre, const char *line)
{
    failure_t err;
    if (find_seat(theatre, line[0])) {
        speak(theatre, find_seat(theatre, line[0])->session, line + 1);
    } else if (line[0] == 'h') {
        room_command(theatre->room, line + 1, strlen(line + 1), theatre->now_s, &err);
    } else if (line[0] == 'x' && find_seat(theatre, line[1])) {
        seat_close(find_seat(theatre, line[1]), theatre->now_s);
    } else if (line[0] == 'r') {
        room_reload(theatre->room, sample_show(NULL), NULL, theatre->now_s);
    } else if (line[0] == 'w') {
        theatre->now_s += ldexp(0.03, line[1] & 0xf);
        settle(theatre);
        spectator_look(&theatre->spectator, false, theatre->now_s);
    }
}

void theatre_play(theatre_t *theatre, char *lines)
{
    settle(theatre);
    for (int i = 0; lines && i < MAX_LINES; i++) {
        play_line(theatre, strsep(&lines, "\n"));
        settle(theatre);
    }
}

void theatre_play_text(theatre_t *theatre, const char *text)
{
    buffer_t lines = {0};
    fuzz_append_text(&lines, text);
    theatre_play(theatre, lines.data);
    buffer_free(&lines);
}

void theatre_tour(theatre_t *theatre)
{
    theatre_play_text(theatre,
                      "w3\np{'type':'cue','to':'next'}\np{'type':'cue','to':'next'}\n"
                      "p{'type':'key','code':'ArrowUp','down':true}\n"
                      "p{'type':'button','name':'More','down':true}\n"
                      "p{'type':'drag','dx':0.1,'dy':0.1}\np{'type':'wheel','dy':1}\nw4\n"
                      "p{'type':'select','step':'next'}\np{'type':'select','step':'next'}\n"
                      "p{'type':'show','view':'matrices','on':true}\n"
                      "p{'type':'show','view':'path','on':true}\n"
                      "p{'type':'show','view':'tree','on':true}\n"
                      "p{'type':'show','view':'input','on':true}\nw3\n"
                      "p{'type':'show','view':'plain'}\np{'type':'freeze'}\np{'type':'build'}\n"
                      "p{'type':'show','view':'camera'}\np{'type':'show','view':'frustum'}");
}

void theatre_check_report(room_t *room, double now_s)
{
    buffer_t report = {0};
    room_report(room, true, now_s, &report);
    json_free(fuzz_parse(report.data, report.size));
    buffer_free(&report);
}

void theatre_close(theatre_t *theatre)
{
    theatre_play_text(theatre, "w3");
    spectator_fidget(&theatre->spectator, theatre->now_s);
    spectator_look(&theatre->spectator, true, theatre->now_s);
    theatre_check_report(theatre->room, theatre->now_s);
    spectator_free(&theatre->spectator);
    for (size_t i = 0; i < COUNT_OF(theatre->seats); i++)
        seat_close(&theatre->seats[i], theatre->now_s);
    uplink_destroy(theatre->uplink, theatre->now_s);
    keeper_stop(theatre->keeper, theatre->now_s);
    room_destroy(theatre->room);
}
