/* Compiles the tree of nodes (nodes.c) and what each one shows (shapes.c, models.c). */
#ifndef SERVER_COMPILE_NODES_H
#define SERVER_COMPILE_NODES_H

#include "server/compile/compiler.h"

enum {
    NODE_NAME,
    NODE_LABEL,
    NODE_POSITION,
    NODE_ROTATION,
    NODE_SCALE,
    NODE_VISIBLE,
    NODE_REPEAT,
    NODE_CHILDREN,
    NODE_SHAPE,
    NODE_MODEL,
    /* The rest describe a shape or a model. */
    NODE_COLOR,
    NODE_OPACITY,
    NODE_SIZE,
    NODE_COLORS,
    NODE_SEED,
    NODE_WIREFRAME,
    NODE_TEXTURE,
    NODE_TILING,
    NODE_STEPS,
    NODE_THICKNESS,
    NODE_FROM,
    NODE_TO,
    NODE_POINT,
    NODE_U,
    NODE_V,
    NODE_UP,
    NODE_CLIP,
    NODE_TIME,
    NODE_KEY_COUNT,
};

/* One node's JSON, sorted by key. */
typedef struct {
    const json_t *object;
    const json_t *found[NODE_KEY_COUNT];
} node_source_t;

bool compile_nodes(compiler_t *compiler, const json_t *list);

/* Adds the parts of a node that is already in the scene. */
bool compile_shape(compiler_t *compiler, const node_source_t *source, uint32_t node);

/* Adds a model under a node, which must be the scene's last. */
bool compile_model(compiler_t *compiler, const node_source_t *source, uint32_t node);

/* The scene's own names come first; a model's that is taken gains a number. Call after the last
 * node. */
void name_model_nodes(compiler_t *compiler);

/* Divides round shapes more coarsely the more of them there are. Call after the last shape. */
void choose_detail(compiler_t *compiler);

#endif
