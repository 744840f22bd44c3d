/* A recording, which is then played, reversed and scrubbed. Checksums and gzip would stop nearly
 * every change to a file, so an input that begins with a brace is instead one block to a line, and
 * is put into sound chunks after the sample scene's files. */
#include <stdio.h>

#include "common/host/gzip.h"
#include "server/room/recorder.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/samples.h"
#include "tests/fuzz/theatre.h"

enum { BLOCK_MS = 800, MAX_BLOCKS = 16 };

static void record(const char *lecture, recording_t *recording)
{
    failure_t err;
    theatre_t theatre;
    char *path = fuzz_path("recording");
    recorder_t *recorder = recorder_open(path, &err);
    FUZZ_CHECK(recorder);
    theatre_open(&theatre, sample_show(NULL));
    room_tap(theatre.room, recorder_sink(recorder), 0);
    theatre_play_text(&theatre, lecture);
    theatre_close(&theatre);
    recorder_close(recorder, theatre.now_s);
    FUZZ_CHECK(recording_open(recording, path, &err) && remove(path) == 0);
    free(path);
}

static void sow(void)
{
    for (const char *const *lecture = sample_lectures; *lecture; lecture++) {
        recording_t recording;
        buffer_t blocks = {0};
        record(*lecture, &recording);
        for (size_t i = 0; i < recording_reel(&recording).count; i++) {
            FUZZ_CHECK(recording_expand(&recording, i, &blocks));
            buffer_append_text(&blocks, "\n");
        }
        fuzz_seed(recording.bytes.data, recording.bytes.size);
        fuzz_seed(blocks.data, blocks.size);
        buffer_free(&blocks);
        recording_free(&recording);
    }
}

static void add_chunk(buffer_t *file, chunk_head_t head, const buffer_t *bytes)
{
    head.size = (uint32_t)bytes->size;
    head.checksum = chunk_checksum(&head, bytes->data);
    buffer_append(file, &head, sizeof head);
    buffer_append(file, bytes->data, bytes->size);
}

static void wrap(char *lines, buffer_t *file)
{
    static show_t *show;
    show = show ? show : sample_show(NULL);
    buffer_append(file, &(recording_head_t){RECORDING_MAGIC, RECORDING_VERSION},
                  sizeof(recording_head_t));
    for (size_t i = 0; i < BUFFER_COUNT(&show->assets, asset_t *); i++) {
        const asset_t *asset = BUFFER_ITEMS(&show->assets, asset_t *)[i];
        add_chunk(file, (chunk_head_t){chunk_kind_of(asset)}, &asset->bytes);
    }
    for (uint64_t i = 1; lines && i <= MAX_BLOCKS; i++) {
        const char *line = strsep(&lines, "\n");
        buffer_t packed = {0};
        gzip_compress(line, strlen(line), 1, &packed);
        add_chunk(file, (chunk_head_t){CHUNK_BLOCK, .span_ms = BLOCK_MS, .end_ms = i * BLOCK_MS},
                  &packed);
        buffer_free(&packed);
    }
}

static void run(buffer_t *input)
{
    failure_t err;
    recording_t recording;
    buffer_t wrapped = {0};
    if (input->data[0] == '{')
        wrap(input->data, &wrapped);
    show_t *show = recording_parse(&recording, wrapped.size ? &wrapped : input, &err)
                       ? recording_first_show(&recording, &err)
                       : NULL;
    if (show) {
        theatre_t theatre;
        theatre_open(&theatre, show);
        room_replay(theatre.room, &recording, 0);
        theatre_play_text(&theatre, "w3\nw5\nw5\np{'type':'cue','to':'next'}\nw2\n"
                                    "p{'type':'clock','speed':-4,'paused':false}\nw3\n"
                                    "p{'type':'clock','time':1,'speed':1}");
        theatre_close(&theatre);
    }
    recording_free(&recording);
}

const fuzz_target_t fuzz_target = {sow, run};
