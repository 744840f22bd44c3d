#include "client/render/props.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"

static void drop_inspection(prop_t *prop)
{
    if (prop->edges.array)
        gpu_mesh_free(&prop->edges);
    if (prop->normals.array)
        gpu_mesh_free(&prop->normals);
}

void props_free(props_t *props)
{
    for (uint32_t i = 0; i < props->count; i++) {
        gpu_mesh_free(&props->items[i].mesh);
        drop_inspection(&props->items[i]);
    }
    free(props->items);
    free(props->first_of_look);
    free(props->built_from);
    mesh_scratch_free(&props->scratch);
    *props = (props_t){0};
}

static const geometry_t *geometry_of(const frame_t *frame, const look_t *look)
{
    return look->shape == SHAPE_MODEL ? &frame->assets[look->piece.asset - 1]->geometry : NULL;
}

static void build_look(props_t *props, const frame_t *frame, uint32_t index)
{
    const scene_t *scene = frame->pose->scene;
    const look_t *look = &scene->looks[index];
    for (uint32_t copy = 0; copy < mesh_count(scene, look); copy++) {
        prop_t *prop = &props->items[props->first_of_look[index] + copy];
        drop_inspection(prop);
        prop->look = look;
        prop->geometry = geometry_of(frame, look);
        gpu_mesh_upload(&prop->mesh,
                        look_mesh(look, copy, frame->pose, prop->geometry, &props->scratch));
        if (prop->geometry)
            prop->mesh.one_sided = prop->mesh.corners == 3 && !look->material.double_sided;
    }
}

void props_upgrade(props_t *props, const frame_t *frame, textures_t *textures)
{
    const scene_t *scene = frame->pose->scene;
    for (uint32_t i = 0; i < scene->look_count; i++) {
        const prop_t *first = &props->items[props->first_of_look[i]];
        if (!first->look || first->geometry != geometry_of(frame, first->look))
            build_look(props, frame, i);
    }
    textures_keep_only(textures, frame);
    for (prop_t *prop = props->items; prop < props->items + props->count; prop++) {
        for (map_t map = 0; map < MAP_COUNT; map++)
            prop->textures[map] = textures_get(textures, frame, prop->look, map);
    }
}

void props_build(props_t *props, const frame_t *frame, textures_t *textures)
{
    const scene_t *scene = frame->pose->scene;
    props_free(props);
    props->first_of_look = memory_alloc(scene->look_count, sizeof(uint32_t));
    for (uint32_t i = 0; i < scene->look_count; i++) {
        props->first_of_look[i] = props->count;
        props->count += mesh_count(scene, &scene->looks[i]);
    }
    props->items = memory_alloc(props->count, sizeof(prop_t));
    props->built_from =
        memory_copy(frame->pose->registers.shared, scene->header->shared.count * sizeof(double));
    props_upgrade(props, frame, textures);
}

static bool inputs_changed(const props_t *props, const registers_t *registers, program_t program)
{
    const instruction_t *code = registers->scene->code + program.first;
    for (uint32_t i = 0; i < program.count; i++) {
        if (code[i].op == OP_INPUT && props->built_from[code[i].a] != registers->shared[code[i].a])
            return true;
    }
    return false;
}

void props_update(props_t *props, const frame_t *frame)
{
    const registers_t *registers = &frame->pose->registers;
    const scene_t *scene = registers->scene;
    bool plotted = false;
    for (uint32_t i = 0; i < scene->look_count; i++) {
        const look_t *look = &scene->looks[i];
        bool replot = look_is_plot(look) && inputs_changed(props, registers, look->plot.program);
        if (replot || (look->shape == SHAPE_MODEL && look->piece.deforms))
            build_look(props, frame, i);
        plotted |= replot;
    }
    if (plotted)
        memcpy(props->built_from, registers->shared, scene->header->shared.count * sizeof(double));
}
