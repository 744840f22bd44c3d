#include "server/compile/compile.h"

#include <stdlib.h>
#include <string.h>

#include "server/compile/controls.h"
#include "server/compile/cues.h"
#include "server/compile/nodes.h"
#include "server/compile/staging.h"

enum { FORMAT_VERSION = 1, MAX_TITLE = 256, USUAL_CUE_S = 10, USUAL_IDLE_S = 60 };

enum {
    TOP_SCHEMA,
    TOP_VERSION,
    TOP_TITLE,
    TOP_PARAMS,
    TOP_FORMULAS,
    TOP_CAMERA,
    TOP_LIGHT,
    TOP_BACKGROUND,
    TOP_NODES,
    TOP_KEYS,
    TOP_BUTTONS,
    TOP_DRAGS,
    TOP_WHEEL,
    TOP_CUES,
    TOP_LOOP,
    TOP_COUNT,
};

static const char *const top_keys[TOP_COUNT] = {
    "$schema", "version", "title",   "params", "formulas", "camera", "light", "background",
    "nodes",   "keys",    "buttons", "drags",  "wheel",    "cues",   "loop",
};

/* Checked before anything else, because a newer file's keys would only confuse. */
static bool check_version(compiler_t *compiler)
{
    const json_t *version = json_get(compiler->source.root, "version");
    if (json_number(version) > FORMAT_VERSION)
        return refuse(compiler, version,
                      "this file needs a newer Scenecast; this one reads version %d",
                      FORMAT_VERSION);
    return !version || json_number(version) == FORMAT_VERSION ||
           refuse_type(compiler, version, "1");
}

/* A named number is a variable; a named formula is read where it is used. */
static bool define_formulas(compiler_t *compiler, const json_t *table)
{
    if (!read_table(compiler, table, FORMULA_MAX_NAMED))
        return false;
    compiler->named_formulas = table;
    JSON_FOR_EACH (entry, table) {
        const char *name = json_key(entry);
        const char *text = json_string(entry);
        expr_t number = EXPR_ZERO;
        if (text ? !scope_define(&compiler->scope, name, text, compiler->err)
                 : !scope_check_name(&compiler->scope, name, compiler->err))
            return compiler_blame(compiler, entry, SOURCE_AT_KEY);
        if (!text && !read_formula(compiler, entry, &number))
            return false;
        if (!text)
            scope_push(&compiler->scope, name, number);
    }
    return true;
}

static bool check_unused_formulas(compiler_t *compiler)
{
    static const char *const local_names[] = {"i", "j", "k", "l", "u", "v"};
    scope_t *scope = &compiler->scope;
    for (size_t i = 0; i < COUNT_OF(local_names); i++)
        scope_push(scope, local_names[i], EXPR_ZERO);

    named_formula_t *named = BUFFER_ITEMS(&scope->named, named_formula_t);
    for (size_t i = 0; i < BUFFER_COUNT(&scope->named, named_formula_t); i++) {
        formula_error_t error;
        if (!named[i].used && !formula_check_named(scope, &named[i], &error))
            return refuse_formula(compiler, compiler->named_formulas, &error);
    }
    return true;
}

static bool compile_root(compiler_t *compiler)
{
    const json_t *root = compiler->source.root;
    const json_t *found[TOP_COUNT];
    const char *title = "";
    const char *schema = NULL;
    if (!check_version(compiler) || !read_members(compiler, root, KEYS(top_keys), found) ||
        !read_text(compiler, found[TOP_SCHEMA], SOURCE_MAX_BYTES, &schema) ||
        !read_text(compiler, found[TOP_TITLE], MAX_TITLE, &title))
        return false;
    if (!found[TOP_NODES])
        return refuse(compiler, root, "a scene needs \"nodes\": [...]");
    compiler->header.title = compiler_text(compiler, title);

    controls_source_t controls = {found[TOP_PARAMS], found[TOP_KEYS], found[TOP_BUTTONS],
                                  found[TOP_DRAGS], found[TOP_WHEEL]};
    return declare_params(compiler, found[TOP_PARAMS]) &&
           define_formulas(compiler, found[TOP_FORMULAS]) &&
           compile_camera(compiler, found[TOP_CAMERA]) &&
           compile_lighting(compiler, found[TOP_LIGHT], found[TOP_BACKGROUND]) &&
           compile_controls(compiler, &controls) && compile_nodes(compiler, found[TOP_NODES]) &&
           check_unused_formulas(compiler);
}

static bool compile_loop(compiler_t *compiler, const json_t *loop)
{
    static const char *const keys[] = {"every", "idle"};
    const json_t *found[COUNT_OF(keys)] = {0};
    compiled_t *out = compiler->out;
    if (!loop || json_type(loop) == JSON_FALSE)
        return true;
    if (out->cues.size == 0)
        return refuse_key(compiler, loop, "there are no \"cues\" to loop through");
    out->loop.every_s = USUAL_CUE_S;
    out->loop.idle_s = USUAL_IDLE_S;
    return (json_type(loop) == JSON_TRUE || read_members(compiler, loop, KEYS(keys), found)) &&
           read_constant(compiler, found[0], SHORTEST_WAIT_S, LONGEST_WAIT_S, &out->loop.every_s) &&
           read_constant(compiler, found[1], SHORTEST_WAIT_S, LONGEST_WAIT_S, &out->loop.idle_s);
}

static scene_t *pack(compiler_t *compiler)
{
    compiler->header.magic = SCENE_MAGIC;
    compiler->header.shared = compiler_keep(compiler, &compiler->shared);
    graph_free(&compiler->graph); /* early, so that the copies below reuse its pages */
    const buffer_t sections[SECTION_COUNT] = {
        [SECTION_CHANNELS] = {(char *)compiler->channels,
                              compiler->channel_count * sizeof(channel_t)},
        [SECTION_CODE] = compiler->code,
        [SECTION_NODES] = compiler->nodes,
        [SECTION_PARTS] = compiler->parts,
        [SECTION_LOOKS] = compiler->looks.bytes,
        [SECTION_BINDINGS] = compiler->bindings,
        [SECTION_ACTIONS] = compiler->actions,
        [SECTION_STRINGS] = compiler->strings.bytes,
        [SECTION_ASSETS] = compiler->assets.bytes,
        [SECTION_RIGS] = compiler->rigs,
        [SECTION_LIMBS] = compiler->limbs,
        [SECTION_TRACKS] = compiler->tracks,
        [SECTION_BONES] = compiler->bones,
        [SECTION_NUMBERS] = compiler->numbers,
    };
    for (int i = 0; i < SECTION_COUNT; i++)
        compiler->header.sizes[i] = (uint32_t)sections[i].size;

    buffer_t bytes = {0};
    buffer_append(&bytes, &compiler->header, sizeof compiler->header);
    for (int i = 0; i < SECTION_COUNT; i++) {
        buffer_append(&bytes, sections[i].data, sections[i].size);
        buffer_extend(&bytes, -sections[i].size % 8);
    }
    scene_t *scene = scene_load(bytes.data, bytes.size);
    buffer_free(&bytes);
    return scene;
}

static void compiler_destroy(compiler_t *compiler)
{
    source_free(&compiler->source);
    graph_free(&compiler->graph);
    scope_free(&compiler->scope);
    buffer_t *buffers[] = {&compiler->shared.code, &compiler->code,     &compiler->nodes,
                           &compiler->parts,       &compiler->bindings, &compiler->actions,
                           &compiler->rigs,        &compiler->limbs,    &compiler->tracks,
                           &compiler->bones,       &compiler->numbers,  &compiler->unnamed};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
    intern_free(&compiler->assets);
    intern_free(&compiler->looks);
    intern_free(&compiler->strings);
    intern_free(&compiler->node_names);
    free(compiler);
}

static compiler_t *compiler_create(compiled_t *out, failure_t *err)
{
    compiler_t *compiler = memory_alloc(1, sizeof *compiler);
    compiler->out = out;
    compiler->err = err;
    graph_init(&compiler->graph);
    scope_init(&compiler->scope, &compiler->graph);
    compiler->shared = emitter_shared(&compiler->graph);
    return compiler;
}

bool compile_scene(const char *name, const char *bytes, size_t size, const compile_files_t *files,
                   compiled_t *out, failure_t *err)
{
    *out = (compiled_t){0};
    compiler_t *compiler = compiler_create(out, err);
    compiler->files = files;
    compiler_text(compiler, "");
    declare_fixed_channels(compiler);

    bool compiled =
        source_parse(&compiler->source, name, bytes, size, err) && compile_root(compiler);
    out->scene = compiled ? pack(compiler) : NULL;
    if (compiled && !out->scene)
        compiled =
            fail(err, "%s:1:1: the compiled scene failed its own checks; please report this", name);
    if (compiled)
        frame_scene(out);
    compiled = compiled && compile_cues(compiler, json_get(compiler->source.root, "cues"), false) &&
               compile_loop(compiler, json_get(compiler->source.root, "loop"));
    compiler_destroy(compiler);
    if (!compiled)
        compiled_free(out);
    return compiled;
}

bool compile_saved_cues(const char *name, const char *bytes, size_t size, compiled_t *compiled,
                        failure_t *err)
{
    static const char *const keys[] = {"version", "cues"};
    const json_t *found[COUNT_OF(keys)];
    compiler_t *compiler = compiler_create(compiled, err);
    bool read = source_parse(&compiler->source, name, bytes, size, err) &&
                check_version(compiler) &&
                read_members(compiler, compiler->source.root, KEYS(keys), found) &&
                compile_cues(compiler, found[1], true);
    compiler_destroy(compiler);
    return read;
}

void compiled_free(compiled_t *compiled)
{
    scene_destroy(compiled->scene);
    buffer_free(&compiled->warnings);
    buffer_free(&compiled->assets);
    cues_free(&compiled->cues);
    *compiled = (compiled_t){0};
}
