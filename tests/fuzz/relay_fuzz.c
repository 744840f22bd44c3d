/* Messages between a server and a relay. Both are real, and talk as usual, since little gets past
 * their counters otherwise; the input tampers with what passes. Each line begins with a letter:
 *   ^ or _   the rest is an object whose members override those of the next message that goes up,
 * or down. Any text after a tab replaces that message's tail s        the rest is a message from a
 * viewer at the relay o        the rest is posted there with the key Any other line is for
 * theatre_play(). */
#include "server/relay/relay.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/samples.h"
#include "tests/fuzz/theatre.h"

enum { MAX_LINES = 32, MAX_ROUNDS = 200 };

typedef struct {
    buffer_t queue; /* buffer_t */
    char *tampering;
} way_t;

typedef struct {
    theatre_t theatre;
    relay_t *relay;
    way_t up, down;
    room_t *room; /* the relay's, while it has a session */
    seat_t seat;
} campus_t;

static void sow(void)
{
    fuzz_seed_text("s{'type':'hello','protocol':1,'key':'" THEATRE_KEY "'}\n"
                   "^{'id':16777217,'kind':0}\t{'type':'blur'}\ns{'type':'wheel','dy':1,'seq':1}\n"
                   "_{'kind':3}\t7\ns{'type':'key','code':'ArrowUp','down':true,'seq':2}\nw5\nw5");
    fuzz_seed_text(
        "s{'type':'hello','protocol':1}\ns{'type':'hand','up':true,'name':'A'}\n"
        "p{'type':'grant','id':16777217}\n^{'viewers':9,'audience':9,'broken':true}\nw5\n"
        "_{'asked':0,'now':1,'viewers':2,'audience':1,'line':1,'sent':0}\nw5");
    fuzz_seed_text(
        "_{'seq':9}\np{'type':'cue','to':0}\n_{'block':2,'link':'l','epoch':2}\nw5\n"
        "_{'courses':[[12,1,2,3,4]],'selected':'box','parents':{'box':null},'name':'n'}\n"
        "p{'type':'show','view':'join'}\n_{'type':'bye'}\nw8");
    fuzz_seed_text("^{'offset':1,'relay':'other'}\np{'type':'lesson','name':'keys'}\n"
                   "_{'type':'piece','offset':0,'size':3}\tabc\nw5\nw5\n"
                   "^{'ticket':2,'key':'k'}\n_{'answer':1}\twhy\no{'type':'clock','time':2}");
}

static void publish(void *context, const char *subject, const buffer_t *message)
{
    (void)subject;
    way_t *way = context;
    buffer_t *copy = BUFFER_PUSH(&way->queue, buffer_t);
    json_free(fuzz_parse(message->data, strlen(message->data)));
    char *tail = way->tampering;
    char *members = strsep(&tail, "\t");
    way->tampering = NULL;
    if (!members || !members[0]) {
        buffer_append(copy, message->data, message->size);
        return;
    }
    /* Of two members with one key, the first counts. */
    buffer_append(copy, members, strlen(members) - 1);
    buffer_append_text(copy, ",");
    buffer_append(copy, message->data + 1, tail ? strlen(message->data) : message->size - 1);
    buffer_append_text(copy, tail ? tail : "");
}

/* With a NULL campus, throws it all away. Returns whether there was anything. */
static bool deliver(campus_t *campus, way_t *way)
{
    buffer_t queue = way->queue;
    way->queue = (buffer_t){0};
    size_t count = BUFFER_COUNT(&queue, buffer_t);
    for (size_t i = 0; i < count; i++) {
        buffer_t *message = &BUFFER_ITEMS(&queue, buffer_t)[i];
        if (campus && way == &campus->up)
            uplink_receive(campus->theatre.uplink, message, campus->theatre.now_s);
        else if (campus)
            relay_receive(campus->relay, uplink_subject(campus->theatre.uplink), message,
                          campus->theatre.now_s);
        buffer_free(message);
    }
    buffer_free(&queue);
    return count > 0;
}

static void settle(campus_t *campus)
{
    double now_s = campus->theatre.now_s;
    venue_t venue = relay_venue(campus->relay);
    const char *code = room_pass(campus->theatre.room)->code;
    for (int round = 0, busy = true; busy; round++) {
        FUZZ_CHECK(round < MAX_ROUNDS);
        room_tick(campus->theatre.room, now_s);
        busy = deliver(campus, &campus->down);
        venue.tick(venue.context, now_s);
        busy |= deliver(campus, &campus->up);
        if (!campus->seat.session &&
            venue.find(venue.context, code, strlen(code), &campus->room) == ANSWER_YES)
            seat_open(&campus->seat, campus->room);
        busy |= campus->seat.woken;
        json_free(seat_read(&campus->seat, now_s));
    }
}

static void play_line(campus_t *campus, char *line)
{
    failure_t err;
    double now_s = campus->theatre.now_s;
    session_t *session = campus->seat.session;
    if (line[0] == '^' || line[0] == '_') {
        (line[0] == '^' ? &campus->up : &campus->down)->tampering = line + 1;
    } else if (line[0] == 's' && session && session_may_speak(session, now_s)) {
        session_receive(session, line + 1, strlen(line + 1), now_s);
    } else if (line[0] == 'o' && session) {
        post_t post = {THEATRE_KEY, &(buffer_t){line + 1, strlen(line + 1)}};
        room_post(campus->room, &post, now_s, &err);
        settle(campus);
        if (campus->seat.session)
            room_post(campus->room, &post, now_s, &err);
    } else {
        theatre_play(&campus->theatre, line);
    }
}

static void run(buffer_t *input)
{
    failure_t err;
    campus_t campus = {0};
    theatre_open(&campus.theatre, sample_show(NULL));
    campus.theatre.uplink =
        uplink_create(campus.theatre.room, "space", (postbox_t){publish, &campus.down}, 0, &err);
    campus.relay = relay_create("relay", (postbox_t){publish, &campus.up}, 1 << 20);
    relay_set_connected(campus.relay, true, 0);
    char *lines = input->data;
    for (int i = 0; lines && i < MAX_LINES; i++) {
        settle(&campus);
        play_line(&campus, strsep(&lines, "\n"));
    }
    settle(&campus);
    if (campus.seat.session)
        theatre_check_report(campus.room, campus.theatre.now_s);

    seat_close(&campus.seat, campus.theatre.now_s);
    relay_destroy(campus.relay);
    theatre_close(&campus.theatre);
    deliver(NULL, &campus.up);
    deliver(NULL, &campus.down);
}

const fuzz_target_t fuzz_target = {sow, run};
