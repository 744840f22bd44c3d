/* Messages to the server, from every kind of sender: an input is a script for theatre_play(). */
#include <stdio.h>

#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/samples.h"
#include "tests/fuzz/theatre.h"

static void sow(void)
{
    for (const char *const *lecture = sample_lectures; *lecture; lecture++)
        fuzz_seed_text(*lecture);
}

static void run(buffer_t *input)
{
    theatre_t theatre;
    show_t *show = sample_show(NULL);
    show->cues_path = fuzz_path("cues.json");
    remove(show->cues_path);
    theatre_open(&theatre, show);
    theatre_play(&theatre, input->data);
    theatre_close(&theatre);
}

const fuzz_target_t fuzz_target = {sow, run};
