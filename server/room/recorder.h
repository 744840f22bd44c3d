/* Appends a room's changes to a recording, with the files that they need. */
#ifndef SERVER_ROOM_RECORDER_H
#define SERVER_ROOM_RECORDER_H

#include "server/room/change.h"

typedef struct recorder recorder_t;

/* Makes the file, or continues the recording that it holds. Block signals first. */
recorder_t *recorder_open(const char *path, failure_t *err);

/* Writes what is left. */
void recorder_close(recorder_t *recorder, double now_s);

/* How long the recording was when it was opened. */
double recorder_earlier_s(const recorder_t *recorder);

/* Its first change must bring a show. */
change_sink_t recorder_sink(recorder_t *recorder);

#endif
