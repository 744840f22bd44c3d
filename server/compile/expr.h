/* All of a scene's formulas as one graph. Equal subexpressions are one vertex, and constants are
 * folded as it is built. Programs are then cut from it. */
#ifndef SERVER_COMPILE_EXPR_H
#define SERVER_COMPILE_EXPR_H

#include "common/scene/program.h"
#include "server/compile/intern.h"

typedef uint32_t expr_t;

/* What an expression depends on. Axis n is bit n. */
enum {
    USES_REPEAT = (1 << PROGRAM_REPEAT_AXES) - 1,
    USES_AXIS = (1 << PROGRAM_AXES) - 1,
    USES_TIME = 1 << PROGRAM_AXES,
    USES_PARAM = USES_TIME << 1,
};

/* These two exist in every graph. */
enum { EXPR_ZERO, EXPR_ONE };

typedef struct {
    intern_t vertices; /* instruction_t, whose operands are expressions */
    buffer_t facts;
    uint32_t programs_begun;
} graph_t;

/* A program being cut from a graph. */
typedef struct emitter {
    graph_t *graph;
    struct emitter *shared; /* in a sweep: computes whatever is the same in every lane */
    buffer_t code;          /* instruction_t */
    uint32_t serial;
} emitter_t;

void graph_init(graph_t *graph);
void graph_free(graph_t *graph);

expr_t expr_constant(graph_t *graph, double value);
expr_t expr_channel(graph_t *graph, uint32_t channel);
expr_t expr_axis(graph_t *graph, uint32_t axis);
expr_t expr_unary(graph_t *graph, op_t op, expr_t a);
expr_t expr_binary(graph_t *graph, op_t op, expr_t a, expr_t b);

/* `a` combined with a constant on its right. */
expr_t expr_with(graph_t *graph, op_t op, expr_t a, double b);

unsigned expr_uses(const graph_t *graph, expr_t expr);

/* The longest chain of operations in it. Emitting recurses this deep. */
unsigned expr_depth(const graph_t *graph, expr_t expr);

/* The value of an expression that uses nothing. */
double expr_value(const graph_t *graph, expr_t expr);

/* Free `code` afterwards. A graph has one shared emitter, and one other at a time. */
emitter_t emitter_shared(graph_t *graph);

/* With `shared`, a sweep's program; without, one that stands alone on the channels. */
emitter_t emitter_begin(graph_t *graph, emitter_t *shared);

/* Adds whatever the program lacks to compute `expr`, and returns its register. */
uint32_t emit(emitter_t *emitter, expr_t expr);

#endif
