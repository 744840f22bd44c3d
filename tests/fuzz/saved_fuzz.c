/* What a server finds in its state folder. An input is read as room.json and as present.json. */
#include "common/base/json_writer.h"
#include "common/host/file.h"
#include "server/room/internal.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/samples.h"
#include "tests/fuzz/theatre.h"

/* Dated far ahead, so that it is never too old to resume. */
#define PRESENT_START "{'version':1,'saved':1e11,'show':null,'dropped':null"

static void sow(void)
{
    fuzz_seed_text("{'version':1,'code':'ABCDEFGH','key':'0123456789abcdef0123456789abcdef',"
                   "'origin':'http://hall:8080','port':8080}");
    fuzz_seed_text("{'version':1,'saved':1e11,'show':'keys','channels':{},'looping':true}");
    fuzz_seed_text("{'version':1,'saved':1e11,'show':'pet','dropped':'0.scene','channels':{}}");
    for (const char *const *lecture = sample_lectures; *lecture; lecture++) {
        theatre_t theatre;
        buffer_t text = {0};
        theatre_open(&theatre, sample_show(NULL));
        theatre_play_text(&theatre, *lecture);
        fuzz_append_text(&text, PRESENT_START);
        authority_save(theatre.room->authority, theatre.now_s, &text);
        json_end_object(&text);
        fuzz_seed(text.data, text.size);
        theatre_close(&theatre);
        buffer_free(&text);
    }
}

static void put_file(const char *folder, const char *name, const buffer_t *contents)
{
    failure_t err;
    char *path = path_join(folder, name);
    FUZZ_CHECK(file_replace(path, contents->data, contents->size, false, &err));
    free(path);
}

static void run(buffer_t *input)
{
    failure_t err;
    char *state = fuzz_path("state");
    char *folder = pass_folder(state, DEFAULT_LESSON);
    FUZZ_CHECK(folder_make(folder, 0700, &err));
    put_file(folder, "room.json", input);
    put_file(folder, "present.json", input);

    pass_t pass;
    bool running;
    if (pass_find(state, DEFAULT_LESSON, &pass, &running, &err))
        FUZZ_CHECK(strlen(pass.code) == PASS_CODE_LENGTH && strlen(pass.key) == PASS_KEY_LENGTH);

    theatre_t theatre;
    theatre_open(&theatre, sample_show(NULL));
    theatre.keeper = keeper_start(theatre.room, folder, false, 0, &err);
    theatre_play_text(&theatre,
                      "w3\np{'type':'build','steps':'next'}\np{'type':'cue','to':'previous'}");
    theatre_close(&theatre);
    folder_sweep(folder, "*");
    free(folder);
    free(state);
}

const fuzz_target_t fuzz_target = {sow, run};
