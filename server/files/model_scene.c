#include "server/files/model_scene.h"

#include <stdio.h>

#include "common/base/json_writer.h"

enum { MOST_BUTTONS = 24 }; /* the slider reaches the rest */

static void write_clip_controls(const imported_t *model, size_t count, buffer_t *out)
{
    json_begin_object(out, "params");
    json_begin_object(out, "clip");
    json_put_string(out, "label", "Clip");
    json_put_number(out, "min", 0);
    json_put_number(out, "max", (double)count - 1);
    json_end_object(out);
    json_end_object(out);

    json_begin_object(out, "buttons");
    for (size_t i = 0; i < count && i < MOST_BUTTONS; i++) {
        char name[SCENE_MAX_NAME];
        bool twin = outline_find_clip(model->outline, outline_clip_name(model->outline, i)) < i;
        snprintf(name, sizeof name, twin ? "%s (%zu)" : "%s", outline_clip_name(model->outline, i),
                 i);
        json_begin_object(out, name);
        json_put_string(out, "label", "Play this clip");
        json_begin_object(out, "set");
        json_put_number(out, "clip", (double)i);
        json_end_object(out);
        json_end_object(out);
    }
    json_end_object(out);
}

void model_scene_write(const char *file, const imported_t *model, bool z_up, buffer_t *out)
{
    size_t clips = BUFFER_COUNT(&model->outline[BUNDLE_CLIPS], uint32_t);
    buffer_append_text(out, "{\"background\": \"#262d3a\","
                            "\"camera\": {\"fov\": 35, \"theta\": 62, \"phi\": 18},"
                            "\"light\": {\"from\": [-0.25, 1, 0.85], \"ambient\": 0.36}");
    if (clips > 1)
        write_clip_controls(model, clips, out);
    json_begin_array(out, "nodes");
    json_begin_object(out, NULL);
    json_put_string(out, "model", file);
    if (z_up)
        json_put_string(out, "up", "z");
    if (clips > 1)
        json_put_string(out, "clip", "(clip)"); /* a formula, even if a clip is named "clip" */
    json_end_object(out);
    json_end_array(out);
    json_end_object(out);
}
