/* The functions that a formula may call, each expressed in the evaluator's few operations. */
#ifndef SERVER_COMPILE_FUNCTIONS_H
#define SERVER_COMPILE_FUNCTIONS_H

#include "server/compile/expr.h"

enum { FUNCTION_MAX_ARGUMENTS = 8 };

typedef struct {
    const char *name;
    unsigned arity; /* 0 for "two or more" */
    /* One of these three gives its meaning. */
    op_t op;
    expr_t (*build)(graph_t *graph, const expr_t *arguments);
    const char *formula; /* of the arguments x, y and z */
} function_t;

/* Ends with a NULL name. */
extern const function_t functions[];

#endif
