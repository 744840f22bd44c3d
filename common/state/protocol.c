#include "common/state/protocol.h"

#include "common/base/json_writer.h"
#include "common/base/maths.h"

/* A course is an array of these. Trailing zeroes are left out. */
enum {
    CHANNEL,
    VALUE,
    AT_MS,
    GLIDE_MS,
    RATE,
    HOLDS,
    DRIFT,
    ANCHOR,
    REMAINDER,
    EASED_MS,
    FIELD_COUNT
};

static double to_ms(double seconds)
{
    return round(seconds * 1000);
}

static void write_course(uint32_t channel, const course_t *course, buffer_t *out)
{
    const double fields[FIELD_COUNT] = {
        [CHANNEL] = channel,
        [VALUE] = course->value,
        [AT_MS] = to_ms(course->at_s),
        [GLIDE_MS] = to_ms(course->glide_s),
        [RATE] = course->rate,
        [HOLDS] = course->holds,
        [DRIFT] = course->drift,
        [ANCHOR] = course->drift != 0 ? course->anchor : 0,
        [REMAINDER] = course->remainder,
        [EASED_MS] = to_ms(course->eased_s),
    };
    int count = FIELD_COUNT;
    while (count > AT_MS && fields[count - 1] == 0)
        count--;
    json_begin_array(out, NULL);
    for (int i = 0; i < count; i++)
        json_put_number(out, NULL, fields[i]);
    json_end_array(out);
}

void protocol_write_courses(const state_t *state, buffer_t *out)
{
    json_begin_array(out, "courses");
    for (uint32_t i = 0; i < CHANNEL_MAX; i++) {
        if (state->changed[i])
            write_course(i, &state->courses[i], out);
    }
    json_end_array(out);
}

void protocol_write_first_courses(const state_t *state, uint32_t count, buffer_t *out)
{
    json_begin_array(out, "courses");
    for (uint32_t i = 0; i < count; i++)
        write_course(i, &state->courses[i], out);
    json_end_array(out);
}

bool protocol_is_move(const course_t *previous, const course_t *next)
{
    bool at_rest = next->rate == 0 && next->remainder == 0 && (next->drift == 0 || next->holds > 0);
    return at_rest && next->glide_s > 0 && previous->rate == 0 && previous->drift == next->drift &&
           previous->holds == next->holds;
}

void protocol_write_move(const state_t *state, const int digits[CHANNEL_MAX], buffer_t *out)
{
    double begin_s = INFINITY;
    double end_s = -INFINITY;
    for (uint32_t i = 0; i < CHANNEL_MAX; i++) {
        if (state->changed[i]) {
            begin_s = maths_min(begin_s, state->courses[i].at_s - state->courses[i].glide_s);
            end_s = maths_max(end_s, state->courses[i].at_s);
        }
    }
    json_begin_message(out, "move");
    json_begin_array(out, "d");
    json_put_number(out, NULL, to_ms(end_s));
    json_put_number(out, NULL, to_ms(end_s - begin_s));
    for (uint32_t i = 0; i < CHANNEL_MAX; i++) {
        if (state->changed[i]) {
            json_put_number(out, NULL, i);
            json_put_rounded(out, NULL, state->courses[i].value, digits[i]);
        }
    }
    json_end_array(out);
    json_end_object(out);
}

/* Reads from two to `most` numbers, and moves the cursor past them. */
static bool read_numbers(const json_t **cursor, double *numbers, int most)
{
    for (int i = 0; i < 2 || (*cursor && i < most); i++, *cursor = json_next(*cursor)) {
        numbers[i] = json_number(*cursor);
        if (!isfinite(numbers[i]))
            return false;
    }
    return true;
}

static course_t *place_course(state_t *state, const double fields[FIELD_COUNT])
{
    if (fields[CHANNEL] < 0 || fields[CHANNEL] >= CHANNEL_MAX ||
        fields[CHANNEL] != floor(fields[CHANNEL]) || fields[GLIDE_MS] < 0)
        return NULL;
    uint32_t channel = (uint32_t)fields[CHANNEL];
    course_t *course = &state->courses[channel];
    course->value = fields[VALUE];
    course->at_s = fields[AT_MS] / 1000;
    course->glide_s = fields[GLIDE_MS] / 1000;
    course->remainder = fields[REMAINDER];
    course->eased_s = fields[EASED_MS] / 1000;
    state->changed[channel] = true;
    return course;
}

static bool read_move(const json_t *cursor, state_t *state)
{
    double fields[FIELD_COUNT] = {0};
    bool sound = read_numbers(&cursor, &fields[AT_MS], 2);
    while (sound && cursor)
        sound = read_numbers(&cursor, &fields[CHANNEL], 2) && place_course(state, fields);
    return sound;
}

static bool read_course(const json_t *cursor, state_t *state)
{
    double fields[FIELD_COUNT] = {0};
    course_t *course =
        read_numbers(&cursor, fields, FIELD_COUNT) ? place_course(state, fields) : NULL;
    if (!course)
        return false;
    course->rate = fields[RATE];
    course->holds = (uint32_t)maths_clamp(fields[HOLDS], 0, UINT32_MAX);
    course->drift = fields[DRIFT];
    course->anchor = fields[ANCHOR];
    return true;
}

bool protocol_read_courses(const json_t *message, state_t *state)
{
    if (json_is_text(json_get(message, "type"), "move"))
        return read_move(json_first(json_get(message, "d")), state);
    JSON_FOR_EACH (course, json_get(message, "courses")) {
        if (!read_course(json_first(course), state))
            return false;
    }
    return true;
}
