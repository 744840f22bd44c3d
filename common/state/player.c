#include "common/state/player.h"

#include "common/base/maths.h"

#define SKIP_S 10.0
#define SHORTEST_WAIT_S 0.0005
#define REVERSE_WAIT_S (1.0 / 60) /* going backward, every step is a seek */
#define HALF_MILLISECOND 0.0005   /* the rounding of recorded times */

void player_init(player_t *player, reel_t reel, double now_s)
{
    *player = (player_t){
        .reel = reel,
        .tape = {true, {[CHANNEL_SPEED] = 1}, now_s, reel.duration_s},
        .index = SIZE_MAX,
        .due_s = -INFINITY,
    };
}

void player_free(player_t *player)
{
    present_free(&player->present);
    json_free(player->block);
}

static void rewind_to_now(tape_t *tape, double now_s)
{
    tape->clock[CHANNEL_TIME] = tape_position(tape, now_s);
    tape->at_s = now_s;
}

/* Where it would stop. */
static double end_ahead(const tape_t *tape)
{
    return tape->clock[CHANNEL_SPEED] < 0 ? 0 : tape->duration_s;
}

bool player_obey(player_t *player, const json_t *message, double now_s)
{
    tape_t tape = player->tape;
    double *position = &tape.clock[CHANNEL_TIME];
    rewind_to_now(&tape, now_s);
    if (json_is_text(json_get(message, "type"), "cue"))
        *position += json_is_text(json_get(message, "to"), "next") ? SKIP_S : -SKIP_S;
    else if (!clock_obey(message, tape.clock))
        return false;
    if (json_is_text(json_get(message, "do"), "toggle") && *position == end_ahead(&tape))
        *position = tape.duration_s - *position; /* "play" at the end is "play again" */
    *position = maths_clamp(*position, 0, tape.duration_s);
    player->tape = tape;
    player->due_s = -INFINITY;
    return true;
}

static double seconds_in(const json_t *object, const char *key)
{
    return json_bounded(object, key, 0) / 1000;
}

/* The last block that begins by a position, or the first. */
static size_t block_at(const reel_t *reel, double position_s)
{
    size_t index = 0;
    for (size_t count = reel->count; count > 1; count -= count / 2) {
        if (reel->begins_s[index + count / 2] <= position_s)
            index += count / 2;
    }
    return index;
}

/* A block starts from a whole state, which is no news if it follows the one just played. */
static unsigned enter_block(player_t *player, size_t index, bool in_turn)
{
    json_t *block = player->reel.load(player->reel.context, index);
    double number = json_number(json_get(player->block, "number"));
    bool follows = in_turn && json_number(json_get(block, "number")) == number + 1 &&
                   seconds_in(block, "run") == player->tape.run_s;
    json_free(player->block);
    player->block = block;
    player->index = index;
    player->next = json_first(json_get(block, "changes"));
    player->reached_s = player->reel.begins_s[index];
    if (follows || !block)
        return 0;
    player->tape.run_s = seconds_in(block, "run");
    player->tape.cuts++;
    return present_receive(&player->present, json_get(block, "from"));
}

/* A `move` begins with its time. */
static double time_of(const json_t *change)
{
    double moved_ms = json_number(json_first(json_get(change, "d")));
    return fabs(moved_ms) <= CHANNEL_UNBOUNDED ? moved_ms / 1000 : seconds_in(change, "at");
}

static double next_change_s(const player_t *player)
{
    if (player->next)
        return player->tape.run_s + time_of(player->next);
    return player->index + 1 < player->reel.count ? player->reel.begins_s[player->index + 1]
                                                  : INFINITY;
}

static unsigned play_block(player_t *player, double position_s)
{
    unsigned news = 0;
    for (; player->next && next_change_s(player) <= position_s;
         player->next = json_next(player->next)) {
        player->reached_s = next_change_s(player);
        news |= present_receive(&player->present, player->next);
    }
    return news;
}

static double next_due(const player_t *player, double position_s, double now_s)
{
    double rate = tape_rate(&player->tape);
    if (rate == 0)
        return INFINITY;
    double until_s = rate > 0 ? maths_min(next_change_s(player), player->tape.duration_s)
                              : player->reached_s - HALF_MILLISECOND;
    return now_s +
           maths_max((until_s - position_s) / rate, rate > 0 ? SHORTEST_WAIT_S : REVERSE_WAIT_S);
}

unsigned player_advance(player_t *player, double now_s)
{
    tape_t *tape = &player->tape;
    if (now_s < player->due_s)
        return 0;
    unsigned news = player->due_s == -INFINITY ? NEWS_ALL : 0;
    double position_s = tape_position(tape, now_s);
    if (tape_rate(tape) != 0 && position_s == end_ahead(tape)) {
        rewind_to_now(tape, now_s);
        tape->clock[CHANNEL_PAUSED] = 1;
        news = NEWS_ALL;
    }

    double reach_s = position_s + HALF_MILLISECOND / 100;
    size_t index = block_at(&player->reel, reach_s);
    bool in_turn = player->block && index == player->index + 1;
    if (in_turn)
        news |= play_block(player, INFINITY);
    if (index != player->index || reach_s < player->reached_s)
        news |= enter_block(player, index, in_turn);
    news |= play_block(player, reach_s);
    player->present.lecture.tape = *tape;
    player->due_s = next_due(player, position_s, now_s);
    return news;
}
