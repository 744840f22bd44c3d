/* The present, evaluated, for programs that evaluate nothing themselves. */
#ifndef SERVER_ROOM_REPORT_H
#define SERVER_ROOM_REPORT_H

#include "server/room/mirror.h"

/* Both replace the buffer's contents. */
void report_state(mirror_t *mirror, size_t viewers, double now_s, buffer_t *out);
void report_transforms(mirror_t *mirror, double now_s, buffer_t *out);

#endif
