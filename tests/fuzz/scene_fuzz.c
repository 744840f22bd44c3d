/* A scene file and, after a form feed, its saved cues. What compiles is then presented, and a cue
 * is added to that file. */
#include "common/host/file.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/samples.h"
#include "tests/fuzz/theatre.h"

static void sow(void)
{
    for (const embedded_t *lesson = embedded_lessons; lesson->name; lesson++)
        fuzz_seed(lesson->bytes, lesson->size);
    fuzz_seed_text(sample_scene);
    fuzz_seed_text(
        "{'params': {'p': 1}, 'nodes': [{'name': 'a', 'shape': 'box', 'texture': 'a.png'},],} // "
        "c\f"
        "{'version': 1, 'cues': [{'caption': 'c', 'set': {'p': 2}, 'time': 1, 'paused': true,"
        " 'camera': {'target': [0, 1, 0], 'projection': 'orthographic'}, 'highlight': 'a',"
        " 'show': ['tree'], 'freeze': ['a'], 'build': {'steps': 2}}]}");
    fuzz_seed_text(
        "{'background': '#123', 'light': {'from': [1, 2, 3], 'ambient': 0.2}, 'loop': {'every': 1},"
        " 'params': {'p': {'value': 1, 'rate': 'p'}}, 'camera': {'eye': ['t', 2, 3], 'near': 1},"
        " 'drag': {'x': {'p': 2}}, 'wheel': {'step': {'p': 1}}, 'cues': [{'seconds': 0.2}, {}],"
        " 'nodes': [{'shape': 'curve', 'u': [0, 1], 'steps': 3, 'point': ['u', 0, 't']}]}");
    fuzz_seed_text(
        "{'nodes': [{'shape': 'torus', 'color': {'hue': 't'}, 'opacity': 0.5, 'visible': 't < 1'},"
        " {'shape': 'box', 'colors': ['red', '#fa0'], 'wireframe': true, 'size': [1, 2, 3]},"
        " {'shape': 'grid', 'steps': [2, 3]}, {'shape': 'cone', 'texture': 'wood', 'tiling': 2},"
        " {'model': 'a.stl', 'up': 'z', 'time': '2*t', 'repeat': {'i': 2, 'j': 2}}]}");
}

static void take_cues(show_t *show, const char *text, size_t size)
{
    failure_t err;
    show->cues_path = fuzz_path("cues.json");
    FUZZ_CHECK(file_replace(show->cues_path, text, size, false, &err));
    compile_saved_cues("cues", text, size, &show->compiled, &err);
}

static void run(buffer_t *input)
{
    char *cues = memchr(input->data, '\f', input->size);
    size_t size = cues ? (size_t)(cues++ - input->data) : input->size;
    char *text = memory_copy(input->data, size);
    show_t *show = sample_compile(text, size, NULL);
    free(text);
    if (show && cues)
        take_cues(show, cues, input->size - size - 1);
    if (!show || !sample_is_light(show->scene)) {
        show_destroy(show);
        return;
    }
    theatre_t theatre;
    theatre_open(&theatre, show);
    theatre_tour(&theatre);
    if (cues)
        theatre_play_text(&theatre, "p{'type':'save'}");
    theatre_close(&theatre);
}

const fuzz_target_t fuzz_target = {sow, run};
