#include "server/compile/expr.h"

#include "common/scene/scene.h"

typedef struct {
    uint32_t serial; /* of the emitter that holds it */
    uint32_t reg;
} home_t;

typedef struct {
    uint32_t uses, depth;
    expr_t first_user; /* of those whose newer operand this is; 0 until there is one */
    home_t shared, other;
} facts_t;

enum { SHARED_SERIAL = 1 };

static instruction_t vertex_of(const graph_t *graph, expr_t expr)
{
    return BUFFER_ITEMS(&graph->vertices.bytes, instruction_t)[expr];
}

static facts_t *facts_of(const graph_t *graph, expr_t expr)
{
    return &BUFFER_ITEMS(&graph->facts, facts_t)[expr];
}

/* Most operations are the only user of their newer operand. Found through it, they stay out of the
 * hash table, where in a large scene every look-up misses the cache. */
static expr_t number_vertex(graph_t *graph, instruction_t vertex)
{
    if (vertex.op >= OP_FIRST_COMPUTED) {
        expr_t *user = &facts_of(graph, vertex.a > vertex.b ? vertex.a : vertex.b)->first_user;
        if (!*user)
            *user = intern_append(&graph->vertices, &vertex, sizeof vertex);
        instruction_t known = vertex_of(graph, *user);
        if (known.op == vertex.op && known.a == vertex.a && known.b == vertex.b)
            return *user;
    }
    return intern_add(&graph->vertices, &vertex, sizeof vertex);
}

static expr_t add_vertex(graph_t *graph, instruction_t vertex, uint32_t uses, uint32_t depth)
{
    expr_t expr = number_vertex(graph, vertex);
    if (expr == BUFFER_COUNT(&graph->facts, facts_t))
        buffer_append(&graph->facts, &(facts_t){.uses = uses, .depth = depth}, sizeof(facts_t));
    return expr;
}

void graph_init(graph_t *graph)
{
    *graph = (graph_t){.programs_begun = SHARED_SERIAL};
    expr_constant(graph, 0);
    expr_constant(graph, 1);
}

void graph_free(graph_t *graph)
{
    intern_free(&graph->vertices);
    buffer_free(&graph->facts);
}

expr_t expr_constant(graph_t *graph, double value)
{
    return add_vertex(graph, instruction_constant(value), 0, 0);
}

expr_t expr_channel(graph_t *graph, uint32_t channel)
{
    return add_vertex(graph, (instruction_t){.op = OP_INPUT, .a = channel},
                      channel == CHANNEL_TIME ? USES_TIME : USES_PARAM, 0);
}

expr_t expr_axis(graph_t *graph, uint32_t axis)
{
    return add_vertex(graph, (instruction_t){.op = OP_AXIS, .a = axis}, 1U << axis, 0);
}

expr_t expr_binary(graph_t *graph, op_t op, expr_t a, expr_t b)
{
    const facts_t *left = facts_of(graph, a);
    const facts_t *right = facts_of(graph, b);
    if (!left->uses && !right->uses) {
        const instruction_t code[] = {vertex_of(graph, a), vertex_of(graph, b), {op, 0, 1}};
        double registers[3];
        program_run(code, 3, NULL, registers);
        return expr_constant(graph, registers[2]);
    }
    if (op == OP_POWER && !right->uses && expr_value(graph, b) == 2)
        return expr_binary(graph, OP_MULTIPLY, a, a);
    if ((op == OP_MULTIPLY && b == EXPR_ONE) || (op == OP_ADD && b == EXPR_ZERO))
        return a;
    uint32_t depth = left->depth > right->depth ? left->depth : right->depth;
    return add_vertex(graph, (instruction_t){op, a, b}, left->uses | right->uses, depth + 1);
}

expr_t expr_unary(graph_t *graph, op_t op, expr_t a)
{
    return expr_binary(graph, op, a, a);
}

expr_t expr_with(graph_t *graph, op_t op, expr_t a, double b)
{
    return expr_binary(graph, op, a, expr_constant(graph, b));
}

unsigned expr_uses(const graph_t *graph, expr_t expr)
{
    return facts_of(graph, expr)->uses;
}

unsigned expr_depth(const graph_t *graph, expr_t expr)
{
    return facts_of(graph, expr)->depth;
}

double expr_value(const graph_t *graph, expr_t expr)
{
    return instruction_value(vertex_of(graph, expr));
}

emitter_t emitter_shared(graph_t *graph)
{
    return (emitter_t){.graph = graph, .serial = SHARED_SERIAL};
}

emitter_t emitter_begin(graph_t *graph, emitter_t *shared)
{
    return (emitter_t){.graph = graph, .shared = shared, .serial = ++graph->programs_begun};
}

uint32_t emit(emitter_t *emitter, expr_t expr)
{
    facts_t *facts = facts_of(emitter->graph, expr);
    home_t *home = emitter->serial == SHARED_SERIAL ? &facts->shared : &facts->other;
    if (home->serial == emitter->serial)
        return home->reg;

    instruction_t step = vertex_of(emitter->graph, expr);
    if (emitter->shared && facts->uses && !(facts->uses & USES_AXIS)) {
        step = (instruction_t){.op = OP_INPUT, .a = emit(emitter->shared, expr)};
    } else if (step.op >= OP_FIRST_COMPUTED) {
        step.a = emit(emitter, step.a);
        step.b = emit(emitter, step.b);
    }
    *home = (home_t){emitter->serial, (uint32_t)BUFFER_COUNT(&emitter->code, instruction_t)};
    buffer_append(&emitter->code, &step, sizeof step);
    return home->reg;
}
