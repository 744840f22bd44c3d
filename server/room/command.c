#include "server/room/command.h"

#include <math.h>

#include "common/base/memory.h"
#include "server/compile/suggest.h"
#include "server/compile/syntax.h"
#include "server/room/call.h"
#include "server/room/direction.h"

bool field_number(const json_t *message, const char *key, double min, double max, double *out,
                  failure_t *err)
{
    const json_t *value = json_get(message, key);
    double number = json_number(value);
    if (value && !(number >= min && number <= max))
        return fail(err, "%s: expected a number from %g to %g", key, min, max);
    *out = value ? number : *out;
    return true;
}

bool field_flag(const json_t *message, const char *key, bool *out, failure_t *err)
{
    json_type_t type = json_type(json_get(message, key));
    if (type != JSON_MISSING && type != JSON_TRUE && type != JSON_FALSE)
        return fail(err, "%s: expected true or false", key);
    *out = type == JSON_MISSING ? *out : type == JSON_TRUE;
    return true;
}

bool field_sequence(const json_t *message, uint32_t *out, failure_t *err)
{
    double number = *out;
    if (!field_number(message, "seq", 1, UINT32_MAX, &number, err) || number != floor(number))
        return fail(err, "seq: expected a whole number from 1 to %u", UINT32_MAX);
    *out = (uint32_t)number;
    return true;
}

bool call_require(const call_t *call, const char *key)
{
    return json_get(call->message, key) || fail(call->err, "%s: missing", key);
}

bool call_is_null(const call_t *call, const char *key)
{
    return json_type(json_get(call->message, key)) == JSON_NULL;
}

bool call_set_lecture(const call_t *call, const lecture_t *lecture)
{
    authority_set_lecture(call->authority, lecture, call->now_s);
    return true;
}

bool call_read_text(const call_t *call, const char *key, char *out, size_t size)
{
    return json_copy_text(json_get(call->message, key), out, size) ||
           fail(call->err, "%s: expected text of at most %zu bytes", key, size - 1);
}

typedef enum { FOR_ANYONE, FOR_DRIVER, FOR_PRESENTER } rank_t;

typedef struct {
    const char *type;
    bool (*run)(const call_t *call);
    rank_t rank;     /* the least that may send it */
    bool takes_back; /* from a presenter, it ends a lending of control */
    const char *fields[6];
    bool in_replay; /* it means something there too */
} command_t;

static const command_t commands[] = {
    {"drag", run_drag, FOR_DRIVER, true, {"dx", "dy", "button", "shift", "alt", "held"}},
    {"key", run_key, FOR_DRIVER, true, {"code", "down"}, true},
    {"wheel", run_wheel, FOR_DRIVER, true, {"dy", "shift", "alt"}},
    {"button", run_button, FOR_DRIVER, true, {"name", "down"}},
    {"set", run_set, FOR_DRIVER, true, {"name", "value"}},
    {"blur", run_blur, FOR_DRIVER, false, {NULL}, true},
    {"point", run_point, FOR_PRESENTER, true, {"pointer"}},
    {"clock", run_clock, FOR_PRESENTER, true, {"time", "paused", "speed", "do"}, true},
    {"cue", run_cue, FOR_PRESENTER, true, {"to"}, true},
    {"select", run_select, FOR_PRESENTER, true, {"node", "step"}},
    {"show", run_show, FOR_PRESENTER, true, {"view", "on"}, true},
    {"freeze", run_freeze, FOR_PRESENTER, true, {"node", "on"}},
    {"build", run_build, FOR_PRESENTER, true, {"steps", "order"}},
    {"parent", run_parent, FOR_PRESENTER, true, {"node", "to"}},
    {"lesson", run_lesson, FOR_PRESENTER, true, {"name"}},
    {"save", run_save, FOR_PRESENTER, false, {"caption"}},
    {"recall", run_recall, FOR_PRESENTER, false, {NULL}, true},
    {"lock", run_lock, FOR_PRESENTER, false, {"on"}, true},
    {"grant", run_grant, FOR_PRESENTER, false, {"id"}},
    {"revoke", run_revoke, FOR_PRESENTER, false, {NULL}},
    {"restore", run_restore, FOR_PRESENTER, false, {NULL}},
    {"pair", run_pair, FOR_PRESENTER, false, {"on"}, true},
    {"hand", run_hand, FOR_ANYONE, false, {"up", "name"}, true},
    {"watch", run_watch, FOR_ANYONE, false, {"on"}, true},
};

/* Letting go of what was held before control was lent is not new input. */
static bool is_release(const json_t *message)
{
    bool moves = fabs(json_number(json_get(message, "dx"))) > 0 ||
                 fabs(json_number(json_get(message, "dy"))) > 0;
    return json_type(json_get(message, "down")) == JSON_FALSE ||
           (json_type(json_get(message, "held")) == JSON_FALSE && !moves);
}

/* A misspelt field would otherwise be ignored, and the message would do something else. */
static bool check_fields(const command_t *command, const json_t *message, failure_t *err)
{
    JSON_FOR_EACH (member, message) {
        const char *key = json_key(member);
        bool known = strcmp(key, "type") == 0 || strcmp(key, "seq") == 0;
        for (size_t i = 0; !known && i < COUNT_OF(command->fields) && command->fields[i]; i++)
            known = strcmp(key, command->fields[i]) == 0;
        if (!known) {
            suggestion_t near = {.typed = key};
            suggestion_consider_all(&near, command->fields, COUNT_OF(command->fields));
            return fail(err, "unknown field \"%.32s\"%s", key, near.text);
        }
        if (json_get(message, key) != member)
            return fail(err, "%s: given twice", key);
    }
    return true;
}

bool command_run(room_t *room, session_t *session, const json_t *message, double now_s,
                 failure_t *err)
{
    const char *type = json_string(json_get(message, "type"));
    const command_t *command = commands;
    while (command < commands + COUNT_OF(commands) && strcmp(command->type, type) != 0)
        command++;
    if (command == commands + COUNT_OF(commands)) {
        suggestion_t near = {.typed = type};
        for (size_t i = 0; i < COUNT_OF(commands); i++)
            suggestion_consider(&near, commands[i].type);
        return fail(err, "unknown message type \"%.32s\"%s", type, near.text);
    }
    authority_t *authority = room->authority;
    controller_t *controller = session ? &session->controller : authority_script(authority);
    rank_t rank = controller->presenter ? FOR_PRESENTER
                  : controller->driver  ? FOR_DRIVER
                                        : FOR_ANYONE;
    if (rank < command->rank)
        return fail(err, "%s: only the presenter can do this, with the presenter's key", type);

    if (authority && authority_player(authority) && !command->in_replay)
        return fail(err, "%s: this is a replay, so only its playhead can be moved", type);

    call_t call = {room,    session, authority, controller, mirror_show(room->mirror)->scene,
                   message, now_s,   err};
    if (!check_fields(command, message, err) || !command->run(&call))
        return fail(err, "%s: %s", type, err->message);
    if (rank == FOR_PRESENTER && command->takes_back && !is_release(message))
        audience_revoke(room, now_s);
    if (command->takes_back)
        authority_note_input(authority, now_s);
    return true;
}

json_t *command_parse(const char *text, size_t size, failure_t *err)
{
    /* Cleaning refuses what cJSON would silently cut short, such as \u0000 in a name. */
    char cleaned[PROTOCOL_MAX_MESSAGE + 1];
    size_t offset;
    if (size > PROTOCOL_MAX_MESSAGE) {
        failure_set(err, "a message may have at most %d bytes", PROTOCOL_MAX_MESSAGE);
        return NULL;
    }
    memcpy(cleaned, text, size + 1);
    bool clean = syntax_clean(cleaned, size, &offset, err);
    json_t *message = clean ? json_parse(text, size, &offset) : NULL;
    if (!message)
        failure_set(err, "the message is not valid JSON in UTF-8, at byte %zu", offset);
    else if (!json_string(json_get(message, "type")))
        failure_set(err, "expected a JSON object with a \"type\"");
    else
        return message;
    json_free(message);
    return NULL;
}
