#include "tests/fuzz/seat.h"

#include "tests/fuzz/fuzz.h"

static void wake(void *seat)
{
    ((seat_t *)seat)->woken = true;
}

void seat_open(seat_t *seat, room_t *room)
{
    seat->session = session_open(room, wake, seat);
}

void seat_close(seat_t *seat, double now_s)
{
    if (seat->session)
        session_close(seat->session, now_s);
    *seat = (seat_t){.transcript = seat->transcript};
}

json_t *seat_read(seat_t *seat, double now_s)
{
    if (!seat->woken)
        return NULL;
    seat->woken = false;
    output_t output = session_next(seat->session, now_s);
    if (output.kind == OUTPUT_PING)
        session_receive_pong(seat->session, now_s);
    if (output.kind == OUTPUT_CLOSE)
        seat_close(seat, now_s);
    if (output.kind != OUTPUT_TEXT)
        return NULL;
    if (seat->transcript) {
        buffer_append(seat->transcript, output.text, output.size);
        buffer_append_text(seat->transcript, "\n");
    }
    return fuzz_parse(output.text, output.size);
}
