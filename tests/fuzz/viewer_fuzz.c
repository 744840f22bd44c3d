/* Messages to a client. An input's first line picks the kind of screen. Each of the others is a
 * message, or "w" and a digit to wait and draw, "f" to fidget, "x" to lose the socket, or "z" to
 * sleep and wake. */
#include <math.h>

#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/samples.h"
#include "tests/fuzz/theatre.h"

enum { MAX_LINES = 64 };

static const struct {
    viewer_options_t options;
    screen_t screen;
} kinds[] = {
    {{.key = "key", .lesson_keys = true}, {1280, 720}},
    {{.touch = true, .calm = true}, {390, 844, 40, 60}},
    {{.display = true}, {1920, 1080, .projected = true}},
    {{.display = true, .wall = {3, 2, 1, 1, 0.02, 30}}, {640, 480, .projected = true}},
};

static void sow(void)
{
    for (size_t i = 0; sample_lectures[i]; i++) {
        theatre_t theatre;
        buffer_t text = {0};
        buffer_append_number(&text, (double)((i + 2) % COUNT_OF(kinds)), 1);
        buffer_append_text(&text, "\n");
        theatre_open(&theatre, sample_show(NULL));
        theatre.seats[0].transcript = &text;
        theatre_play_text(&theatre, sample_lectures[i]);
        theatre_close(&theatre);
        buffer_append_text(&text, "w3\nf\n");
        fuzz_seed(text.data, text.size);
        buffer_free(&text);
    }

    buffer_t text = {0};
    show_t *show = sample_show(NULL);
    fuzz_append_text(&text, "0\n{'type':'welcome','id':1,'role':'presenter','epoch':1,'key':'k'}\n"
                            "{'type':'state','name':'sample','lead':0.1,'scene':'");
    buffer_append_text(&text, show->scene_asset->name);
    fuzz_append_text(
        &text, "','courses':[[0,0,0,0,1],[1,1],[5,9],[9,40],[12,1,2,3,4,1,6,7,8,900]],"
               "'views':['path'],'selected':'box','driver':1,'driverName':'A',"
               "'idle':5,'replay':{'position':1,'speed':2,'at':0,'duration':9,'run':0,'cuts':1}}"
               "\nw3\nf\n"
               "{'type':'move','d':[100,20,3,45]}\n{'type':'pong','now':5}\n"
               "{'type':'notice','message':'m','warning':true}\n{'type':'slept'}\nz\n"
               "{'type':'error','message':'m'}\n{'type':'pairing','used':true}\nx\nw5");
    fuzz_seed(text.data, text.size);
    show_destroy(show);
    buffer_free(&text);
}

static void run(buffer_t *input)
{
    char *lines = input->data;
    size_t kind = (unsigned char)*strsep(&lines, "\n") % COUNT_OF(kinds);
    double now_s = 0;
    spectator_t spectator;
    spectator_init(&spectator, NULL, kinds[kind].options, kinds[kind].screen);
    for (int i = 0; lines && i < MAX_LINES; i++) {
        const char *line = strsep(&lines, "\n");
        if (line[0] == 'w') {
            now_s += ldexp(0.03, line[1] & 0xf);
            spectator_look(&spectator, false, now_s);
        } else if (line[0] == 'f') {
            spectator_fidget(&spectator, now_s);
        } else if (line[0] == 'x') {
            viewer_closed(spectator.viewer, now_s);
        } else if (line[0] == 'z') {
            viewer_sleep(spectator.viewer, now_s);
            viewer_wake(spectator.viewer, now_s);
        } else {
            json_t *message = json_parse(line, strlen(line), NULL);
            spectator_hear(&spectator, message, now_s);
            json_free(message);
        }
    }
    spectator_look(&spectator, false, now_s + 0.2);
    spectator_free(&spectator);
}

const fuzz_target_t fuzz_target = {sow, run};
