/* Parses formulas into a graph of expressions. */
#ifndef SERVER_COMPILE_FORMULA_H
#define SERVER_COMPILE_FORMULA_H

#include "common/base/failure.h"
#include "common/scene/scene.h"
#include "server/compile/functions.h"

enum {
    FORMULA_MAX_LENGTH = 8192,
    FORMULA_MAX_NAMED = 1024,
};

typedef struct {
    const char *name;
    expr_t value;
} variable_t;

/* A named formula. It is read wherever it is used, so it sees the indices, `u` and `v` there. */
typedef struct {
    char name[SCENE_MAX_NAME];
    char arguments[FUNCTION_MAX_ARGUMENTS][SCENE_MAX_NAME];
    unsigned arity;
    const char *text;
    bool used, expanding;
    uint32_t known_in_scope; /* the scope in which `value` holds */
    expr_t value;
} named_formula_t;

/* The names that formulas can use. Names and texts are borrowed. */
typedef struct {
    graph_t *graph;
    buffer_t variables; /* variable_t; a later one hides an earlier */
    buffer_t named;     /* named_formula_t */
    uint32_t serial;
    size_t bytes_parsed;
} scope_t;

/* Where parsing stopped. `text` is the formula given, or a named one that it uses. */
typedef struct {
    const char *text;
    size_t offset;
    failure_t failure;
} formula_error_t;

void scope_init(scope_t *scope, graph_t *graph);
void scope_free(scope_t *scope);

void scope_push(scope_t *scope, const char *name, expr_t value);
void scope_pop(scope_t *scope, size_t count);

/* Fails unless formulas could use `name` for a new parameter, index or named formula. */
bool scope_check_name(const scope_t *scope, const char *name, failure_t *err);

/* `heading` is a name, or a name with arguments: "wave(x, k)". */
bool scope_define(scope_t *scope, const char *heading, const char *text, failure_t *err);

bool formula_parse(scope_t *scope, const char *text, expr_t *out, formula_error_t *error);

/* A name that stands for a value, other than a constant of mathematics, within a formula's text. */
typedef struct {
    size_t offset, length;
    expr_t value;
} mention_t;

/* For a formula that parses. Appends its mentions, and returns the text that they are in: where
 * the formula is only the name of another, that is the other's. */
const char *formula_mentions(scope_t *scope, const char *text, buffer_t *mentions);

/* Parses a named formula by itself, to find the mistakes in one that nothing uses. */
bool formula_check_named(scope_t *scope, named_formula_t *named, formula_error_t *error);

#endif
