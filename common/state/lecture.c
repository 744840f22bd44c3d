#include "common/state/lecture.h"

#include <math.h>
#include <string.h>

#include "common/base/json_writer.h"

static void put_text(buffer_t *out, const char *key, const char *text)
{
    if (text[0])
        json_put_string(out, key, text);
}

static void put_flag(buffer_t *out, const char *key, bool on)
{
    if (on)
        json_put_bool(out, key, true);
}

static void put_count(buffer_t *out, const char *key, uint32_t count)
{
    if (count)
        json_put_number(out, key, count);
}

void lecture_write(const lecture_t *lecture, bool for_wall, buffer_t *out)
{
    if (lecture->cue)
        json_put_number(out, "cue", lecture->cue - 1);
    put_count(out, "cues", lecture->cue_count);
    put_text(out, "caption", lecture->caption);
    put_text(out, "selected", lecture->selected);
    put_flag(out, "blank", lecture->blank);
    put_flag(out, "locked", lecture->locked);
    put_count(out, "recalls", lecture->recalls);
    put_count(out, "driver", lecture->driver);
    put_text(out, "driverName", for_wall ? lecture->driver_name : "");
    put_flag(out, "restorable", for_wall && lecture->restorable);
    put_flag(out, "pattern", lecture->testing);
    put_count(out, "idle", lecture->idle_s);
    views_write(&lecture->views, out);
    tape_write(&lecture->tape, out);
}

void lecture_copy_house(const lecture_t *from, lecture_t *to)
{
    to->inviting = from->inviting;
    to->locked = from->locked;
    to->recalls = from->recalls;
    to->driver = from->driver;
    to->restorable = from->restorable;
    to->testing = from->testing;
    to->idle_s = from->idle_s;
    memcpy(to->driver_name, from->driver_name, sizeof to->driver_name);
}

static uint32_t get_count(const json_t *message, const char *key)
{
    double number = json_number(json_get(message, key));
    return number >= 0 && number < UINT32_MAX ? (uint32_t)number : 0;
}

void lecture_read(const json_t *message, lecture_t *lecture)
{
    *lecture = (lecture_t){
        .cue = json_get(message, "cue") ? get_count(message, "cue") + 1 : 0,
        .cue_count = get_count(message, "cues"),
        .blank = json_flag(message, "blank"),
        .inviting = json_get(message, "qr") != NULL,
        .locked = json_flag(message, "locked"),
        .recalls = get_count(message, "recalls"),
        .driver = get_count(message, "driver"),
        .restorable = json_flag(message, "restorable"),
        .testing = json_flag(message, "pattern"),
        .idle_s = get_count(message, "idle"),
    };
    json_copy_text(json_get(message, "caption"), lecture->caption, sizeof lecture->caption);
    json_copy_text(json_get(message, "selected"), lecture->selected, sizeof lecture->selected);
    json_copy_text(json_get(message, "driverName"), lecture->driver_name,
                   sizeof lecture->driver_name);
    views_read(message, &lecture->views);
    tape_read(message, &lecture->tape);
}

void spot_write(const spot_t *spot, buffer_t *out)
{
    if (!spot->on) {
        json_put_string(out, "pointer", NULL);
        return;
    }
    json_begin_array(out, "pointer");
    json_put_number(out, NULL, spot->id);
    for (int i = 0; i < 3; i++)
        json_put_rounded(out, NULL, spot->point[i], JSON_FLOAT_DIGITS);
    json_end_array(out);
}

bool spot_read(const json_t *value, spot_t *spot)
{
    const json_t *item = json_first(value);
    double id = json_number(item);
    *spot = (spot_t){0};
    if (json_type(value) != JSON_ARRAY || json_count(value) != 4 ||
        !(id >= 0 && id < SCENE_MAX_NODES))
        return json_type(value) == JSON_NULL;
    for (int i = 0; i < 3; i++) {
        item = json_next(item);
        spot->point[i] = json_number(item);
        if (!(fabs(spot->point[i]) <= CHANNEL_UNBOUNDED))
            return false;
    }
    spot->id = (uint32_t)id;
    return spot->on = true;
}

void card_write(const card_t *card, buffer_t *out)
{
    json_put_string(out, "link", card->link);
    json_put_string(out, "qr", card->qr);
}

void card_read(const json_t *message, card_t *card)
{
    json_copy_text(json_get(message, "link"), card->link, sizeof card->link);
    json_copy_text(json_get(message, "qr"), card->qr, sizeof card->qr);
}

int card_qr_width(const card_t *card)
{
    return (int)sqrt(4.0 * (double)strlen(card->qr));
}

bool card_qr_is_dark(const card_t *card, int width, int x, int y)
{
    if (x < 0 || y < 0 || x >= width || y >= width)
        return false;
    int index = y * width + x;
    int digit = (unsigned char)card->qr[index / 4];
    return (digit <= '9' ? digit - '0' : digit - 'a' + 10) & (8 >> index % 4);
}
