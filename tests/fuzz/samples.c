#include "tests/fuzz/samples.h"

#include <stdio.h>

#include "server/files/importer.h"
#include "server/import/encode.h"
#include "tests/fuzz/fuzz.h"

/* Nearly every run compiles it. Round shapes, or a camera left to be framed, would double the cost.
 */
const char sample_scene[] =
    "{'version': 1, 'title': 'Sample',"
    " 'params': {'r': {'value': 2, 'min': 0, 'max': 9, 'label': 'Radius'},"
    "            'a': {'min': 0, 'max': 360, 'wrap': true, 'rate': '10*r'}},"
    " 'camera': {'target': [0, 0, 0], 'distance': 8},"
    " 'formulas': {'wave(x)': 'sin(x + t)'},"
    " 'nodes': ["
    "  {'name': 'arm', 'label': 'Arm', 'rotation': [0, 'a', 0], 'children': ["
    "   {'name': 'box', 'shape': 'box', 'position': ['r*cos(t)', 0, 0], 'scale': 2}]},"
    "  {'name': 'bead', 'repeat': {'i': 2}, 'shape': 'plane', 'position': ['i', 'wave(i)', 1]},"
    "  {'shape': 'surface', 'u': [-1, 1], 'v': [-1, 1], 'steps': 2, 'point': ['u', 'wave(u)', "
    "'v']},"
    "  {'name': 'pet', 'model': 'pet.glb', 'clip': 'walk'}],"
    " 'keys': {'ArrowUp': {'hold': {'r': 2}}, 'KeyZ': {'set': {'r': '1/a'}}},"
    " 'buttons': {'More': {'step': {'a': 15}}},"
    " 'cues': [{'caption': 'One', 'notes': 'Ask', 'set': {'r': 1}, 'highlight': 'box',"
    "           'show': ['matrices', 'path']},"
    "          {'caption': 'Two', 'camera': {'theta': 10}, 'show': ['frustum']}]}";

const char *const sample_lectures[] = {
    "p{'type':'key','code':'ArrowUp','down':true,'seq':1}\n"
    "p{'type':'drag','dx':0.1,'dy':-0.1,'button':0,'shift':false,'alt':false,'held':true}\nw1\n"
    "p{'type':'wheel','dy':2}\np{'type':'button','name':'More','down':true}\np{'type':'blur'}\n"
    "h{'type':'set','name':'camera.target','value':[1,2,3]}\nw2\n"
    "p{'type':'set','name':'r','value':3}\np{'type':'point','pointer':[1,0,0.5,0]}\nw9",

    "p{'type':'select','node':'box'}\np{'type':'show','view':'matrices','on':true}\n"
    "p{'type':'show','view':'path'}\np{'type':'show','view':'tree'}\n"
    "p{'type':'freeze','node':'arm','on':true}\n"
    "p{'type':'build','steps':2,'order':['rotate','scale','translate']}\nw3\n"
    "p{'type':'select','step':'next'}\np{'type':'parent','node':'bead[1]','to':'box'}",

    "p{'type':'show','view':'frustum'}\np{'type':'show','view':'camera'}\n"
    "p{'type':'show','view':'input'}\np{'type':'key','code':'ArrowUp','down':true}\n"
    "p{'type':'set','name':'camera.projection','value':'orthographic'}\nw3\n"
    "p{'type':'clock','time':3.5,'speed':-2,'paused':false}\np{'type':'clock','do':'toggle'}",

    "p{'type':'cue','to':'next'}\nw3\np{'type':'cue','to':1}\np{'type':'save','caption':'Three'}\n"
    "v{'type':'hand','up':true,'name':'A'}\np{'type':'grant','id':3}\nv{'type':'wheel','dy':1}\n"
    "w3\np{'type':'restore'}\np{'type':'revoke'}\np{'type':'lock','on':true}\np{'type':'recall'}",

    "n{'type':'hello','protocol':1,'name':'B','display':true,'tile':'2x1:0,0','transforms':9}\n"
    "d{'type':'ping','fps':60,'rtt':2,'error':1}\nv{'type':'watch','on':false}\nw3\nxn\n"
    "n{'type':'hello','protocol':1,'key':'x','pair':'y'}\np{'type':'pair','on':true}\n"
    "p{'type':'show','view':'join'}\nw1\np{'type':'show','view':'pattern'}",

    "p{'type':'lesson','name':'keys'}\np{'type':'key','code':'KeyM','down':true}\nw3\nr\n"
    "p{'type':'lesson','name':'sample'}\np{'type':'cue','to':0}\nr\nxp\nw9",
    NULL,
};

void sample_geometry(buffer_t *out)
{
    enum { VERTICES = 4, MESHES = 3 };
    static const vertex_t vertices[VERTICES] = {
        {{-1, -1, 0}, {0, 0, 1}}, {{1, -1, 0}, {0, 0, 1}}, {{1, 1, 0}, {0, 0, 1}}, {{-1, 1, 1}}};
    static const influence_t influences[VERTICES] = {{{0}, {1}}, {{0, 1}, {0.5F, 0.5F}}};
    static const morph_t morphs[VERTICES] = {{{0, 1, 0}}};
    model_mesh_t meshes[MESHES] = {
        {{3, VERTICES, 6, HAS_NORMALS | HAS_UVS | HAS_COLORS | HAS_BONES, 1, 0.1F, 0.1F}},
        {{2, VERTICES, 2, 0, 0, 0.1F, 0.1F}},
        {{1, VERTICES, 0, 0, 0, 0.1F, 0.1F, 1}},
    };
    for (model_mesh_t *mesh = meshes; mesh < meshes + MESHES; mesh++) {
        buffer_append(&mesh->mesh.vertices, vertices, sizeof vertices);
        buffer_append(model_mesh_indices(mesh), (uint32_t[]){0, 1, 2, 0, 2, 3},
                      mesh->header.index_count * sizeof(uint32_t));
        mesh_measure(&mesh->mesh);
    }
    buffer_append(&meshes[0].influences, influences, sizeof influences);
    buffer_append(&meshes[0].morphs, morphs, sizeof morphs);
    *BUFFER_PUSH(&meshes[0].weights, float) = 0.5F;
    geometry_encode(meshes, MESHES, false, out);
    for (int i = 0; i < MESHES; i++)
        model_mesh_free(&meshes[i]);
}

void sample_outline(buffer_t *bundle)
{
#define IDENTITY              \
    {                         \
        {1, 0, 0}, {0, 1, 0}, \
        {                     \
            0, 0, 1           \
        }                     \
    }
    static const char names[] = "\0hip\0leg\0walk";
    static const outline_node_t nodes[] = {{1, UINT32_MAX, {0, 3, 1, IDENTITY}},
                                           {5, 0, {0, 0, 3, IDENTITY}}};
    static const outline_part_t parts[] = {
        {0, 0, true, 0, 2, .color = {1, 1, 1, 1}, .material = {{{2}}, .alpha = ALPHA_MASK}},
        {1, 1, .color = {1, 0, 0, 1}},
        {1, 2, .color = {0, 1, 0, 1}},
    };
    static const bone_t bones[] = {{0, IDENTITY}, {1, IDENTITY}};
    static const float numbers[] = {2, 0, 2, 0, 0, 0, 1, 0, 1, 0, 1};
    static const track_t tracks[] = {{0, TRACK_TRANSLATION, 1, 2},
                                     {0, TRACK_ROTATION, 1, 2},
                                     {0, TRACK_SCALE, 1, 2},
                                     {0, TRACK_WEIGHT, 1, 2}};
    bundle_add(bundle, BUNDLE_NODES, nodes, sizeof nodes);
    bundle_add(bundle, BUNDLE_PARTS, parts, sizeof parts);
    bundle_add(bundle, BUNDLE_BONES, bones, sizeof bones);
    bundle_add(bundle, BUNDLE_TRACKS, tracks, sizeof tracks);
    bundle_add(bundle, BUNDLE_NUMBERS, numbers, sizeof numbers);
    bundle_add(bundle, BUNDLE_CLIPS, &(uint32_t){9}, sizeof(uint32_t));
    bundle_add(bundle, BUNDLE_NAMES, names, sizeof names);
}

static const imported_t *usual_model(void)
{
    static imported_t *model;
    if (model)
        return model;
    buffer_t bundle = {0};
    buffer_t geometry = {0};
    sample_outline(&bundle);
    sample_geometry(&geometry);
    bundle_add(&bundle, BUNDLE_FULL, geometry.data, geometry.size);
    bundle_add(&bundle, BUNDLE_FULL, "large", 5);
    bundle_add(&bundle, BUNDLE_LIGHT, "small", 5);
    model = imported_unpack(IMPORT_MODEL, &bundle);
    buffer_free(&bundle);
    buffer_free(&geometry);
    return model;
}

static const imported_t *import(void *model, import_kind_t kind, const char *path, failure_t *err)
{
    (void)kind;
    failure_set(err, "it is missing");
    return strchr(path, '.') ? model : NULL;
}

show_t *sample_compile(const char *text, size_t size, const imported_t *model)
{
    show_t *show = memory_alloc(1, sizeof *show);
    compile_files_t files = {(void *)(model ? model : usual_model()), import};
    failure_t err = {0};
    if (!compile_scene("sample", text, size, &files, &show->compiled, &err)) {
        FUZZ_CHECK(strncmp(err.message, "sample:", strlen("sample:")) == 0);
        show_destroy(show);
        return NULL;
    }
    snprintf(show->name, sizeof show->name, "sample");
    show->scene = show->compiled.scene;
    show_publish(show);
    return show;
}

show_t *sample_show(const imported_t *model)
{
    static buffer_t text;
    if (!text.size)
        fuzz_append_text(&text, sample_scene);
    show_t *show = sample_compile(text.data, text.size, model);
    FUZZ_CHECK(show || model);
    return show;
}

static void keep_assets(show_t *show, buffer_t *assets)
{
    for (size_t i = 0; i < BUFFER_COUNT(&show->assets, asset_t *); i++)
        *BUFFER_PUSH(assets, asset_t *) = asset_retain(BUFFER_ITEMS(&show->assets, asset_t *)[i]);
    show_destroy(show);
}

asset_t *sample_asset(const char *name)
{
    static buffer_t assets;
    if (!assets.size) {
        keep_assets(sample_show(NULL), &assets);
        for (const embedded_t *lesson = embedded_lessons; lesson->name; lesson++)
            keep_assets(sample_compile(lesson->bytes, lesson->size, NULL), &assets);
    }
    asset_t *asset = assets_find(&assets, name);
    return asset || !asset_is(name, SCENE_EXTENSION) ? asset : *BUFFER_ITEMS(&assets, asset_t *);
}

bool sample_is_light(const scene_t *scene)
{
    double work = (double)scene->id_count * (1 + scene->part_count);
    for (const look_t *look = scene->looks; look < scene->looks + scene->look_count; look++)
        work += (look->steps[0] + 1.0) * (look->steps[1] + 1.0) * mesh_count(scene, look);
    return work < 20000;
}
