/* Assimp collapses a DAE's skin that has no bind shape matrix. It cannot read morphs: a mesh that
 * has one would vanish, and a clip that moves one would crash. */
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/host/file.h"
#include "server/import/formats/formats.h"
#include "server/import/formats/markup.h"

/* A node's name, or the URL of a morph's mesh. */
typedef struct {
    const char *id, *name;
} alias_t;

/* The mended text is the original as far as `copied`, with insertions. */
typedef struct {
    buffer_t text;
    const char *copied;
} editor_t;

static void insert(editor_t *editor, const char *place, const char *text)
{
    buffer_append(&editor->text, editor->copied, (size_t)(place - editor->copied));
    buffer_append_text(&editor->text, text);
    editor->copied = place;
}

static void note_node(editor_t *editor, const tag_t *tag, buffer_t *names)
{
    alias_t node = {.name = tag_text(tag, "name")};
    if (!node.name)
        return;
    node.id = tag_text(tag, "id");
    if (!node.id) {
        node.id = path_format("scenecast-%zu", BUFFER_COUNT(names, alias_t));
        insert(editor, tag->attributes, " id=\"");
        insert(editor, tag->attributes, node.id);
        insert(editor, tag->attributes, "\"");
    }
    buffer_append(names, &node, sizeof node);
}

static void mend_skin(editor_t *editor, const tag_t *tag)
{
    tag_t first = *tag;
    if (tag_next(&first) && tag_is(&first, "source"))
        insert(editor, tag->end,
               "<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>");
}

static void replace_value(editor_t *editor, const char *value, const char *text)
{
    insert(editor, value, text);
    editor->copied = strchr(value, value[-1]);
}

static void list_morphs(job_t *job, const char *text, buffer_t *morphs)
{
    for (tag_t tag = {.end = text}, before = tag; tag_next(&tag); before = tag) {
        if (!tag_is(&tag, "morph") || !before.name)
            continue;
        alias_t morph = {tag_text(&before, "id"), tag_text(&tag, "source")};
        if (morph.id && morph.name) {
            job_warn(job, "the morph \"%.100s\" is left out; export it as glTF to keep it",
                     morph.id);
            buffer_append(morphs, &morph, sizeof morph);
        }
    }
}

/* Points a reference to a morph at its mesh instead. */
static void bypass_morph(editor_t *editor, const tag_t *tag, const char *key,
                         const buffer_t *morphs)
{
    char *url = tag_text(tag, key);
    for (size_t i = 0; url && url[0] == '#' && i < BUFFER_COUNT(morphs, alias_t); i++) {
        const alias_t *morph = &BUFFER_ITEMS(morphs, alias_t)[i];
        if (strcmp(morph->id, url + 1) == 0) {
            replace_value(editor, tag_find(tag, key), morph->name);
            break;
        }
    }
    free(url);
}

static void mute_morph_channel(editor_t *editor, const tag_t *tag)
{
    char *target = tag_text(tag, "target");
    if (target && strstr(target, "morph-weights"))
        replace_value(editor, tag_find(tag, "target"), "/");
    free(target);
}

static int compare_ids(const void *a, const void *b)
{
    return strcmp(((const alias_t *)a)->id, ((const alias_t *)b)->id);
}

dae_t dae_mend(job_t *job, buffer_t *file)
{
    dae_t dae = {0};
    editor_t editor = {.copied = file->data};
    buffer_t morphs = {0};
    list_morphs(job, file->data, &morphs);
    for (tag_t tag = {.end = file->data}; tag_next(&tag);) {
        if (tag_is(&tag, "up_axis")) {
            dae.declares_up = true;
        } else if (tag_is(&tag, "node")) {
            note_node(&editor, &tag, &dae.names);
        } else if (tag_is(&tag, "skin")) {
            bypass_morph(&editor, &tag, "source", &morphs);
            mend_skin(&editor, &tag);
        } else if (tag_is(&tag, "instance_controller")) {
            bypass_morph(&editor, &tag, "url", &morphs);
        } else if (tag_is(&tag, "morph") || tag_is(&tag, "/morph")) {
            /* Assimp looks at every controller, and an unused skin does no harm. */
            insert(&editor, tag.attributes - strlen("morph"), "skin");
            editor.copied = tag.attributes;
        } else if (tag_is(&tag, "channel")) {
            mute_morph_channel(&editor, &tag);
        }
    }
    insert(&editor, file->data + file->size, "");
    buffer_free(&morphs);
    buffer_free(file);
    *file = editor.text;
    if (dae.names.size > 0)
        qsort(dae.names.data, BUFFER_COUNT(&dae.names, alias_t), sizeof(alias_t), compare_ids);
    return dae;
}

const char *dae_node_name(const dae_t *dae, const char *id)
{
    const alias_t *found =
        bsearch(&(alias_t){id, NULL}, buffer_text(&dae->names), BUFFER_COUNT(&dae->names, alias_t),
                sizeof(alias_t), compare_ids);
    return found ? found->name : id;
}
