#include "tests/unit/campus.h"

#include <stdio.h>
#include <stdlib.h>

#include "server/files/deed.h"
#include "tests/unit/fixture.h"

enum { STORE_BYTES = 1 << 20 };

typedef struct letter {
    char subject[WIRE_MAX_SUBJECT];
    buffer_t bytes;
    double due_s;
    STAILQ_ENTRY(letter) link;
} letter_t;

static bool by_chance(campus_t *campus, double share)
{
    return dice_between(&campus->dice, 0, 1) < share;
}

/* Most stay JSON, with one value of the wrong kind or size, so that they reach the handlers. */
static void spoil(campus_t *campus, buffer_t *bytes)
{
    static const char *const values[] = {
        "0",     "1",      "-1",   "2",    "5",  "0.5",      "255",     "16777217", "4294967295",
        "1e300", "-1e999", "null", "true", "[]", "[[0,[]]]", "\"\\n\"", "\"\"",     "{\"a\":1}"};
    size_t at = dice_below(&campus->dice, bytes->size);
    size_t start = at + strcspn(bytes->data + at, ":,[") + 1;
    if (by_chance(campus, 0.1)) {
        buffer_truncate(bytes, at);
    } else if (by_chance(campus, 0.1) || start >= bytes->size) {
        bytes->data[at] = (char)dice_below(&campus->dice, 128);
    } else {
        size_t end = start + strcspn(bytes->data + start, ",]}");
        buffer_t spoilt = {0};
        buffer_append(&spoilt, bytes->data, start);
        buffer_append_text(&spoilt, values[dice_below(&campus->dice, COUNT_OF(values))]);
        buffer_append(&spoilt, bytes->data + end, bytes->size - end);
        buffer_free(bytes);
        *bytes = spoilt;
    }
}

static bool is_subscribed(const campus_t *campus, int machine, const char *subject)
{
    const relay_t *relay = campus->machines[machine].relay;
    const char *last_word = strrchr(subject, '.');
    if (machine == CAMPUS_SERVER)
        return campus->room && strcmp(subject, uplink_subject(campus->uplink)) == 0;
    for (int i = 0; relay && i < RELAY_SUBJECTS; i++) {
        if (strcmp(last_word, strrchr(relay_subject(relay, i), '.')) == 0)
            return true;
    }
    return false;
}

static void publish(void *context, const char *subject, const buffer_t *message)
{
    campus_t *campus = context;
    campus->fetch_count += strstr(message->data, "\"fetch\"") != NULL;
    for (int i = 0; i <= CAMPUS_SERVER; i++) {
        if (!is_subscribed(campus, i, subject) || campus->machines[i].deaf ||
            by_chance(campus, campus->lost))
            continue;
        letter_t *letter = memory_alloc(1, sizeof *letter);
        snprintf(letter->subject, sizeof letter->subject, "%s", subject);
        buffer_append(&letter->bytes, message->data, message->size);
        if (by_chance(campus, campus->spoilt))
            spoil(campus, &letter->bytes);
        letter->due_s =
            campus->now_s + campus->delay_s + dice_between(&campus->dice, 0, campus->jitter_s);
        STAILQ_INSERT_TAIL(&campus->machines[i].inbox, letter, link);
    }
}

/* A machine that is down takes all of its letters, and reads none. */
static void deliver(campus_t *campus, int index, bool up)
{
    machine_t *machine = &campus->machines[index];
    for (letter_t *letter;
         (letter = STAILQ_FIRST(&machine->inbox)) && (!up || letter->due_s <= campus->now_s);) {
        STAILQ_REMOVE_HEAD(&machine->inbox, link);
        if (up && index == CAMPUS_SERVER)
            uplink_receive(campus->uplink, &letter->bytes, campus_time(campus, index));
        else if (up)
            relay_receive(machine->relay, letter->subject, &letter->bytes,
                          campus_time(campus, index));
        buffer_free(&letter->bytes);
        free(letter);
    }
}

double campus_time(const campus_t *campus, int machine)
{
    return campus->now_s + campus->machines[machine].clock_offset_s;
}

answer_t campus_find(const campus_t *campus, int machine, room_t **room)
{
    relay_t *relay = campus->machines[machine].relay;
    *room = machine == CAMPUS_SERVER ? campus->room : NULL;
    if (!relay)
        return *room ? ANSWER_YES : ANSWER_NO;
    return relay_venue(relay).find(relay, campus->pass.code, PASS_CODE_LENGTH, room);
}

guest_t *campus_add_guest(campus_t *campus, int machine, const char *hello)
{
    assert_true(campus->guest_count < CAMPUS_MAX_GUESTS);
    campus->guests[campus->guest_count] = (guest_t){machine, hello};
    return &campus->guests[campus->guest_count++];
}

void campus_say(campus_t *campus, guest_t *guest, const char *message)
{
    double now_s = campus_time(campus, guest->machine);
    char *text = fixture_text(message);
    if (guest->session && session_may_speak(guest->session, now_s))
        session_receive(guest->session, text, strlen(text), now_s);
    free(text);
}

void campus_leave(campus_t *campus, guest_t *guest)
{
    if (guest->session)
        session_close(guest->session, campus_time(campus, guest->machine));
    guest->session = NULL;
    guest->woken = false;
    guest->id = 0;
}

static void wake(void *guest)
{
    ((guest_t *)guest)->woken = true;
}

static void read_message(guest_t *guest, output_t output)
{
    json_t *message = json_parse(output.text, output.size, NULL);
    const json_t *type = json_get(message, "type");
    if (json_is_text(type, "welcome")) {
        guest->id = wire_count(message, "id");
        guest->welcomes++;
    }
    guest->wakings += json_is_text(type, "slept");
    if (json_is_text(type, "state") || json_is_text(type, "change") || json_is_text(type, "move"))
        present_receive(&guest->present, message);
    json_free(message);
}

static void serve_guest(campus_t *campus, guest_t *guest)
{
    double now_s = campus_time(campus, guest->machine);
    room_t *room;
    if (!guest->session && campus_find(campus, guest->machine, &room) == ANSWER_YES) {
        guest->session = session_open(room, wake, guest);
        campus_say(campus, guest, guest->hello);
    }
    while (guest->woken) {
        guest->woken = false;
        output_t output = session_next(guest->session, now_s);
        if (output.kind == OUTPUT_TEXT)
            read_message(guest, output);
        else if (output.kind == OUTPUT_PING)
            session_receive_pong(guest->session, now_s);
        else if (output.kind == OUTPUT_CLOSE)
            campus_leave(campus, guest);
    }
}

void campus_run(campus_t *campus, double seconds, double step_s)
{
    for (long steps = lround(seconds / step_s); steps > 0; steps--) {
        campus->now_s += step_s;
        deliver(campus, CAMPUS_SERVER, campus->room);
        if (campus->room)
            room_tick(campus->room, campus_time(campus, CAMPUS_SERVER));
        for (int i = 0; i < CAMPUS_RELAYS; i++) {
            relay_t *relay = campus->machines[i].relay;
            deliver(campus, i, relay);
            if (relay)
                relay_venue(relay).tick(relay, campus_time(campus, i));
        }
        for (size_t i = 0; i < campus->guest_count; i++)
            serve_guest(campus, &campus->guests[i]);
    }
}

void campus_start(campus_t *campus, int machine)
{
    postbox_t postbox = {publish, campus};
    campus->machines[machine].clock_offset_s = -campus->now_s;
    campus->starts++;
    if (machine == CAMPUS_SERVER) {
        room_t *room = room_create(fixture_lesson("table"), &campus->pass, campus->starts, 0);
        campus->uplink = uplink_create(room, "graphics", postbox, 0, &(failure_t){0});
        campus->room = room;
        return;
    }
    char name[WIRE_MAX_NAME];
    snprintf(name, sizeof name, "relay-%u", campus->starts);
    campus->machines[machine].relay = relay_create(name, postbox, STORE_BYTES);
    relay_set_connected(campus->machines[machine].relay, true, 0);
}

void campus_stop(campus_t *campus, int machine, bool killed)
{
    double lost = campus->lost;
    campus->lost = killed ? 1 : lost;
    for (size_t i = 0; i < campus->guest_count; i++) {
        if (campus->guests[i].machine == machine)
            campus_leave(campus, &campus->guests[i]);
    }
    if (machine == CAMPUS_SERVER && campus->room) {
        uplink_destroy(campus->uplink, campus_time(campus, machine));
        room_destroy(campus->room);
        campus->room = NULL;
    } else if (campus->machines[machine].relay) {
        relay_destroy(campus->machines[machine].relay);
        campus->machines[machine].relay = NULL;
    }
    deliver(campus, machine, false);
    campus->lost = lost;
}

campus_t *campus_create(uint64_t seed)
{
    campus_t *campus = memory_alloc(1, sizeof *campus);
    campus->dice.rolls = seed << 32;
    campus->pass = (pass_t){.key = CAMPUS_KEY, .origin = "http://hall.test"};
    deed_derive_code(CAMPUS_KEY, campus->pass.code);
    for (int i = 0; i <= CAMPUS_SERVER; i++) {
        STAILQ_INIT(&campus->machines[i].inbox);
        campus->now_s += 1000; /* so that no two clocks agree */
        campus_start(campus, i);
    }
    return campus;
}

void campus_destroy(campus_t *campus)
{
    for (int i = 0; i <= CAMPUS_SERVER; i++)
        campus_stop(campus, i, true);
    for (size_t i = 0; i < campus->guest_count; i++)
        present_free(&campus->guests[i].present);
    free(campus);
}
