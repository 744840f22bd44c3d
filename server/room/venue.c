#include "server/room/venue.h"

static answer_t find(void *context, const char *code, size_t length, room_t **room)
{
    *room = pass_is_code(room_pass(context), code, length) ? context : NULL;
    return *room ? ANSWER_YES : ANSWER_NO;
}

static double tick(void *context, double now_s)
{
    return room_tick(context, now_s);
}

static bool is_healthy(void *context)
{
    (void)context;
    return true;
}

venue_t venue_of_room(room_t *room)
{
    return (venue_t){room, room, find, tick, is_healthy};
}
