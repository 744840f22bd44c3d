#include "server/room/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "common/base/json_writer.h"
#include "common/base/memory.h"
#include "common/host/file.h"
#include "common/host/gzip.h"
#include "server/compile/intern.h"
#include "server/files/recording.h"
#include "server/files/scribe.h"

#define FLUSH_S 0.8 /* with the time that writing takes, a crash loses under a second */

enum { FULL_BLOCK_BYTES = 1 << 20, MAX_BACKLOG_BYTES = 1 << 30 };

struct recorder {
    char *path;
    int fd;
    scribe_t *scribe;
    atomic_bool stopped;
    intern_t known; /* the names of the assets that the file has */
    double earlier_s;

    present_t present; /* as it is recorded */
    double run_ms;     /* where in the recording the server's clock began; NaN before any change */
    uint32_t block_number;
    buffer_t block, message;
    double block_begin_ms;
    double flushed_s;
};

static void stop(recorder_t *recorder, const char *why)
{
    failure_t said;
    failure_set(&said, "cannot write %s: %s; the recording stops here, and what it has is safe",
                recorder->path, why);
    if (!atomic_exchange(&recorder->stopped, true))
        fprintf(stderr, "scenecast: %s\n", said.message);
}

/* On the scribe's thread. The bytes are a head, and then what it heads. */
static void write_chunk(void *context, const char *bytes, size_t size)
{
    recorder_t *recorder = context;
    chunk_head_t head;
    memcpy(&head, bytes, sizeof head);
    bytes += sizeof head;
    size -= sizeof head;

    buffer_t packed = {0};
    if (head.kind == CHUNK_BLOCK) {
        gzip_compress(bytes, size, 9, &packed);
        bytes = packed.data;
        size = packed.size;
    }
    head.size = (uint32_t)size;
    head.checksum = chunk_checksum(&head, bytes);
    bool timed = head.kind == CHUNK_BLOCK || head.kind == CHUNK_TIME;
    if (!recorder->stopped &&
        !(file_write_all(recorder->fd, &head, sizeof head) &&
          file_write_all(recorder->fd, bytes, size) && (!timed || fdatasync(recorder->fd) == 0)))
        stop(recorder, strerror(errno));
    buffer_free(&packed);
}

static void post(recorder_t *recorder, chunk_head_t head, const buffer_t *bytes)
{
    if (scribe_backlog(recorder->scribe) > MAX_BACKLOG_BYTES)
        stop(recorder, "the disk does not keep up");
    if (recorder->stopped)
        return;
    buffer_t chunk = {0};
    buffer_append(&chunk, &head, sizeof head);
    buffer_append(&chunk, bytes->data, bytes->size);
    scribe_post(recorder->scribe, write_chunk, recorder, chunk.data, chunk.size);
    buffer_free(&chunk);
}

static double to_ms(double seconds)
{
    return floor(seconds * 1000);
}

static void flush(recorder_t *recorder, double now_s)
{
    buffer_t *block = &recorder->block;
    chunk_head_t head = {CHUNK_TIME, .end_ms = (uint64_t)(recorder->run_ms + to_ms(now_s))};
    if (block->size > 0) {
        json_end_array(block);
        json_end_object(block);
        head.kind = CHUNK_BLOCK;
        head.span_ms = (uint32_t)(to_ms(now_s) - recorder->block_begin_ms);
    }
    post(recorder, head, block);
    buffer_truncate(block, 0);
    recorder->flushed_s = now_s;
}

/* Returns whether it is new. */
static bool learn_name(recorder_t *recorder, const asset_t *asset)
{
    uint32_t count = recorder->known.count;
    return intern_add(&recorder->known, asset->name, strlen(asset->name)) == count;
}

static void begin_block(recorder_t *recorder, double now_s)
{
    buffer_t *block = &recorder->block;
    recorder->block_begin_ms = to_ms(now_s);
    present_begin_state(&recorder->present, 0, true, &recorder->message);
    json_end_object(&recorder->message);
    json_begin_object(block, NULL);
    json_put_number(block, "run", recorder->run_ms);
    json_put_number(block, "number", recorder->block_number++);
    json_put_json(block, "from", recorder->message.data);
    json_begin_array(block, "changes");
}

/* Whether a `move` says all of it exactly, its time included. Drags are most of a recording. */
static bool is_move(const change_t *change, const state_t *before)
{
    const course_t *first = NULL;
    for (uint32_t i = 0; i < CHANNEL_MAX; i++) {
        const course_t *course = &change->state->courses[i];
        if (!change->state->changed[i])
            continue;
        first = first ? first : course;
        if (!protocol_is_move(&before->courses[i], course) || course->drift != 0 ||
            course->glide_s != first->glide_s || round(course->at_s * 1000) != to_ms(change->now_s))
            return false;
    }
    return !change_is_whole(change) && !change->spot;
}

static void add_to_block(recorder_t *recorder, const change_t *change)
{
    buffer_t *message = &recorder->message;
    bool moves = is_move(change, &recorder->present.state);
    change_apply(change, &recorder->present);
    if (moves) {
        int digits[CHANNEL_MAX];
        for (uint32_t i = 0; i < CHANNEL_MAX; i++)
            digits[i] = JSON_DOUBLE_DIGITS;
        protocol_write_move(change->state, digits, message);
    } else {
        change_begin_message(change, &recorder->present, message);
        json_put_number(message, "at", to_ms(change->now_s));
        json_end_object(message);
    }
    json_put_json(&recorder->block, NULL, message->data);
}

static void record(void *context, const change_t *given)
{
    recorder_t *recorder = context;
    change_t change = *given;
    lecture_t lecture;
    if (change.lecture) {
        lecture = *change.lecture;
        lecture_copy_house(&(lecture_t){0}, &lecture);
        change.lecture = &lecture;
    }
    for (size_t i = 0; change.show && i < BUFFER_COUNT(&change.show->assets, asset_t *); i++) {
        const asset_t *asset = BUFFER_ITEMS(&change.show->assets, asset_t *)[i];
        if (learn_name(recorder, asset))
            post(recorder, (chunk_head_t){chunk_kind_of(asset)}, &asset->bytes);
    }

    if (isnan(recorder->run_ms)) {
        /* A millisecond on, so that the last moment of the run before can still be reached. */
        recorder->run_ms =
            round(recorder->earlier_s * 1000) + (recorder->earlier_s > 0) - to_ms(change.now_s);
        change_apply(&change, &recorder->present);
        begin_block(recorder, change.now_s);
        flush(recorder, change.now_s);
        return;
    }
    if (!change_is_whole(&change) && !change.spot &&
        !memchr(change.state->changed, true, CHANNEL_MAX))
        return;
    if (recorder->block.size == 0)
        begin_block(recorder, change.now_s);
    add_to_block(recorder, &change);
    if (recorder->block.size > FULL_BLOCK_BYTES)
        flush(recorder, change.now_s);
}

static double tick(void *context, double now_s)
{
    recorder_t *recorder = context;
    if (now_s >= recorder->flushed_s + FLUSH_S)
        flush(recorder, now_s);
    return recorder->flushed_s + FLUSH_S;
}

change_sink_t recorder_sink(recorder_t *recorder)
{
    return (change_sink_t){record, recorder, tick};
}

/* A torn end stays where it is: a reader steps over it. */
static bool take_up(recorder_t *recorder, failure_t *err)
{
    if (flock(recorder->fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return fail(err, "another server is recording to it");
    if (lseek(recorder->fd, 0, SEEK_END) == 0) {
        recording_head_t head = {RECORDING_MAGIC, RECORDING_VERSION};
        return file_write_all(recorder->fd, &head, sizeof head) || fail(err, "%s", strerror(errno));
    }
    if (!recording_is_at(recorder->path))
        return fail(err, "it exists, and is not a recording; choose another name");
    recording_t recording;
    bool opened = recording_open(&recording, recorder->path, err);
    for (size_t i = 0; i < BUFFER_COUNT(&recording.assets, asset_t *); i++)
        learn_name(recorder, BUFFER_ITEMS(&recording.assets, asset_t *)[i]);
    recorder->earlier_s = recording.duration_s;
    recording_free(&recording);
    return opened;
}

recorder_t *recorder_open(const char *path, failure_t *err)
{
    recorder_t *recorder = memory_alloc(1, sizeof *recorder);
    recorder->path = path_format("%s", path);
    recorder->run_ms = NAN;
    recorder->scribe = scribe_create();
    recorder->fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NONBLOCK, 0600);
    if (recorder->fd < 0 ? fail(err, "%s", strerror(errno)) : take_up(recorder, err))
        return recorder;
    failure_set(err, "cannot record to %s: %s", path, err->message);
    recorder_close(recorder, 0);
    return NULL;
}

double recorder_earlier_s(const recorder_t *recorder)
{
    return recorder->earlier_s;
}

void recorder_close(recorder_t *recorder, double now_s)
{
    if (!recorder)
        return;
    if (!isnan(recorder->run_ms))
        flush(recorder, now_s);
    scribe_destroy(recorder->scribe);
    if (recorder->fd >= 0)
        close(recorder->fd);
    intern_free(&recorder->known);
    present_free(&recorder->present);
    buffer_free(&recorder->block);
    buffer_free(&recorder->message);
    free(recorder->path);
    free(recorder);
}
