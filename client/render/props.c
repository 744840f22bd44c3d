#include "client/render/props.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"

void props_free(props_t *props)
{
    for (uint32_t i = 0; i < props->count; i++)
        gpu_mesh_free(&props->items[i].mesh);
    free(props->items);
    free(props->first_of_look);
    free(props->built_from);
    mesh_free(&props->scratch);
    *props = (props_t){0};
}

static void build_look(props_t *props, const registers_t *registers, uint32_t index)
{
    const look_t *look = &registers->scene->looks[index];
    for (uint32_t copy = 0; copy < mesh_count(registers->scene, look); copy++) {
        mesh_build(&props->scratch, look, registers, copy);
        gpu_mesh_upload(&props->items[props->first_of_look[index] + copy].mesh, &props->scratch);
    }
}

void props_build(props_t *props, const registers_t *registers, textures_t *textures)
{
    const scene_t *scene = registers->scene;
    props_free(props);
    props->first_of_look = memory_alloc(scene->look_count, sizeof(uint32_t));
    for (uint32_t i = 0; i < scene->look_count; i++) {
        props->first_of_look[i] = props->count;
        props->count += mesh_count(scene, &scene->looks[i]);
    }
    props->items = memory_alloc(props->count, sizeof(prop_t));
    props->built_from =
        memory_copy(registers->shared, scene->header->shared.count * sizeof(double));

    textures_keep_only(textures, scene);
    for (uint32_t i = 0; i < scene->look_count; i++) {
        const look_t *look = &scene->looks[i];
        GLuint texture = textures_get(textures, scene, look);
        for (uint32_t copy = 0; copy < mesh_count(scene, look); copy++)
            props->items[props->first_of_look[i] + copy] =
                (prop_t){.look = look, .texture = texture};
        build_look(props, registers, i);
    }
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

void props_update(props_t *props, const registers_t *registers)
{
    const scene_t *scene = registers->scene;
    bool rebuilt = false;
    for (uint32_t i = 0; i < scene->look_count; i++) {
        const look_t *look = &scene->looks[i];
        if (look->shape >= SHAPE_CURVE && inputs_changed(props, registers, look->plot.program)) {
            build_look(props, registers, i);
            rebuilt = true;
        }
    }
    if (rebuilt)
        memcpy(props->built_from, registers->shared, scene->header->shared.count * sizeof(double));
}
