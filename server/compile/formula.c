#include "server/compile/formula.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "server/compile/suggest.h"

enum {
    MAX_NESTING = 200,
    MAX_DEPTH = 5000,
    MAX_OPERATIONS = 4000000,
    /* Named formulas that call each other can grow exponentially as they are written out. */
    MAX_BYTES_PARSED = 24 << 20,
};

typedef struct {
    scope_t *scope;
    formula_error_t *error;
    const char *text, *at;
    const variable_t *arguments; /* of the function whose text this is */
    unsigned arity;
    bool built_in; /* so the scene's own names must not reach into it */
    unsigned nesting;
    buffer_t *mentions; /* if they are wanted */
} parser_t;

static const struct {
    const char *name;
    double value;
} constants[] = {{"pi", TAU / 2}, {"tau", TAU}, {"π", TAU / 2}, {"e", 2.718281828459045}};

/* What word processors put in place of our operators. */
static const struct {
    const char *symbol, *plain;
} typeset_symbols[] = {{"−", "-"},  {"–", "-"},  {"×", "*"},  {"·", "*"},  {"÷", "/"},
                       {"²", "^2"}, {"³", "^3"}, {"≤", "<="}, {"≥", ">="}, {"°", ""}};

#define refuse(parser, place, ...)                                 \
    ((parser)->error->text = (parser)->text,                       \
     (parser)->error->offset = (size_t)((place) - (parser)->text), \
     fail(&(parser)->error->failure, __VA_ARGS__))

static const char *plain_spelling(const char *text)
{
    for (size_t i = 0; (*text & 0x80) && i < COUNT_OF(typeset_symbols); i++) {
        const char *symbol = typeset_symbols[i].symbol;
        if (strncmp(text, symbol, strlen(symbol)) == 0)
            return typeset_symbols[i].plain;
    }
    return NULL;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static const char *skip_space(const char *text)
{
    for (;;) {
        if (*text == ' ' || (*text >= '\t' && *text <= '\r'))
            text++;
        else if (text[0] == '\xc2' && text[1] == '\xa0')
            text += 2;
        else
            return text;
    }
}

/* Copies the name that starts `text`, in any script, and returns what follows it. */
static const char *read_name(const char *text, char name[SCENE_MAX_NAME])
{
    size_t length = 0;
    for (const char *at = text; length < SCENE_MAX_NAME - 1; at++) {
        bool foreign = (*at & 0x80) && !plain_spelling(at) && skip_space(at) == at;
        if (!foreign && !isalpha((unsigned char)*at) && *at != '_' && !(length && is_digit(*at)))
            break;
        name[length++] = *at;
    }
    name[length] = '\0';
    return text + length;
}

static bool same_name(const char *a, const char *b)
{
    return *a == *b && strcmp(a, b) == 0;
}

static bool accept(parser_t *parser, const char *token)
{
    const char *at = parser->at = skip_space(parser->at);
    if (at[0] != token[0] || (token[1] && at[1] != token[1]))
        return false;
    parser->at += token[1] ? 2 : 1;
    return true;
}

static bool refuse_unexpected(parser_t *parser, const char *expected)
{
    const char *at = parser->at;
    int width = (int)utf8_width(at);
    char name[SCENE_MAX_NAME];
    if (!*at)
        return refuse(parser, at, "expected %s, but the formula ends", expected);
    if (plain_spelling(at) && !*plain_spelling(at))
        return refuse(parser, at, "leave out \"°\"; inside sin or cos, write radians(90)");
    if (plain_spelling(at))
        return refuse(parser, at, "write \"%s\" in place of \"%.*s\"", plain_spelling(at), width,
                      at);
    if (at > parser->text && *at == ',' && is_digit(at[-1]) && is_digit(at[1]))
        return refuse(parser, at, "a decimal comma; write numbers with a point, as in 0.5");
    if (at > parser->text && *at == '*' && at[-1] == '*')
        return refuse(parser, at - 1, "write a power with ^, as in t^2");
    if (read_name(at, name) > at || *at == '(')
        return refuse(parser, at, "expected %s before \"%s\"; write a product with *, as in 2*t",
                      expected, *name ? name : "(");
    return refuse(parser, at, "expected %s, got \"%.*s\"", expected, width, at);
}

static bool parse_expression(parser_t *parser, expr_t *out);

static bool parse_whole(parser_t *parser, expr_t *out)
{
    if (!parse_expression(parser, out))
        return false;
    if (*parser->at)
        return refuse_unexpected(parser, "an operator");

    scope_t *scope = parser->scope;
    scope->bytes_parsed += parser->nesting ? (size_t)(parser->at - parser->text) : 0;
    if (scope->bytes_parsed > MAX_BYTES_PARSED || scope->graph->vertices.count > MAX_OPERATIONS ||
        expr_depth(scope->graph, *out) > MAX_DEPTH)
        return refuse(parser, parser->text,
                      "written out, the formulas pass the limit of %d operations, or %d in a chain",
                      MAX_OPERATIONS, MAX_DEPTH);
    return true;
}

static bool expand(parser_t *caller, const char *text, const variable_t *arguments, unsigned arity,
                   bool built_in, expr_t *out)
{
    parser_t parser = {caller->scope, caller->error, text,     text,
                       arguments,     arity,         built_in, caller->nesting + 1};
    if (parse_whole(&parser, out))
        return true;
    if (built_in) { /* point at something that the user wrote */
        caller->error->text = caller->text;
        caller->error->offset = (size_t)(caller->at - caller->text);
    }
    return false;
}

static bool expand_named(parser_t *parser, const char *place, named_formula_t *named,
                         const expr_t *values, expr_t *out)
{
    if (named->expanding)
        return refuse(parser, place, "\"%s\" is defined in terms of itself", named->name);
    if (named->arity > 0 || named->known_in_scope != parser->scope->serial) {
        variable_t arguments[FUNCTION_MAX_ARGUMENTS];
        for (unsigned i = 0; i < named->arity; i++)
            arguments[i] = (variable_t){named->arguments[i], values[i]};
        named->used = named->expanding = true;
        bool parsed = expand(parser, named->text, arguments, named->arity, false, &named->value);
        named->expanding = false;
        if (!parsed)
            return false;
        named->known_in_scope = parser->scope->serial;
    }
    *out = named->value;
    return true;
}

static named_formula_t *find_named(const scope_t *scope, const char *name)
{
    named_formula_t *all = BUFFER_ITEMS(&scope->named, named_formula_t);
    for (size_t i = 0; i < BUFFER_COUNT(&scope->named, named_formula_t); i++) {
        if (same_name(all[i].name, name))
            return &all[i];
    }
    return NULL;
}

static const variable_t *find_among(const variable_t *variables, size_t count, const char *name)
{
    while (count-- > 0) {
        if (same_name(variables[count].name, name))
            return &variables[count];
    }
    return NULL;
}

static const variable_t *find_variable(const scope_t *scope, const char *name)
{
    return find_among(BUFFER_ITEMS(&scope->variables, variable_t),
                      BUFFER_COUNT(&scope->variables, variable_t), name);
}

static const function_t *find_function(const char *name)
{
    for (const function_t *function = functions; function->name; function++) {
        if (same_name(function->name, name))
            return function;
    }
    return NULL;
}

static bool refuse_unknown(parser_t *parser, const char *place, const char *name, bool called)
{
    const scope_t *scope = parser->scope;
    if (called && find_variable(scope, name))
        return refuse(parser, place, "\"%s\" is not a function; write a product with *", name);
    if (!called && (find_function(name) || find_named(scope, name)))
        return refuse(parser, place, "\"%s\" is a function: expected %s(...)", name, name);
    if (!called && !name[1] && strchr("uvijkl", name[0]))
        return refuse(parser, place, "\"%s\" exists only %s", name,
                      name[0] < 'u' ? "under a repeat (i, then j, k and l as they nest)"
                                    : "in the point or color of a curve (u) or surface (u, v)");

    suggestion_t near = {.typed = name};
    for (size_t i = 0; !called && i < BUFFER_COUNT(&scope->variables, variable_t); i++)
        suggestion_consider(&near, BUFFER_ITEMS(&scope->variables, variable_t)[i].name);
    for (size_t i = 0; i < BUFFER_COUNT(&scope->named, named_formula_t); i++)
        suggestion_consider(&near, BUFFER_ITEMS(&scope->named, named_formula_t)[i].name);
    for (size_t i = 0; !called && i < COUNT_OF(constants); i++)
        suggestion_consider(&near, constants[i].name);
    for (const function_t *function = functions; called && function->name; function++)
        suggestion_consider(&near, function->name);
    return refuse(parser, place, "unknown %s \"%s\"%s", called ? "function" : "name", name,
                  near.text);
}

static bool apply_function(parser_t *parser, const function_t *function, const expr_t *values,
                           unsigned count, expr_t *out)
{
    graph_t *graph = parser->scope->graph;
    if (function->formula) {
        const variable_t arguments[] = {{"x", values[0]}, {"y", values[1]}, {"z", values[2]}};
        return expand(parser, function->formula, arguments, count, true, out);
    }
    if (function->build)
        *out = function->build(graph, values);
    else
        *out = expr_binary(graph, function->op, values[0], values[count > 1]);
    for (unsigned i = 2; !function->build && i < count; i++)
        *out = expr_binary(graph, function->op, *out, values[i]);
    return true;
}

static bool parse_call(parser_t *parser, const char *place, const char *name, expr_t *out)
{
    named_formula_t *named = parser->built_in ? NULL : find_named(parser->scope, name);
    const function_t *function = find_function(name);
    if (named && named->arity == 0)
        named = NULL;
    if (!named && !function)
        return refuse_unknown(parser, place, name, true);

    expr_t values[FUNCTION_MAX_ARGUMENTS] = {0};
    unsigned count = 0;
    do {
        if (count == FUNCTION_MAX_ARGUMENTS)
            return refuse(parser, place, "more than %d arguments", FUNCTION_MAX_ARGUMENTS);
        if (!parse_expression(parser, &values[count++]))
            return false;
    } while (accept(parser, ","));
    if (!accept(parser, ")"))
        return refuse_unexpected(parser, "\")\"");

    unsigned arity = named ? named->arity : function->arity;
    if (arity ? count != arity : count < 2)
        return refuse(parser, place, "%s takes %u argument%s, got %u%s", name, arity ? arity : 2,
                      arity == 1 ? "" : "s", count,
                      count > arity && arity ? " (is one a decimal comma?)" : "");
    return named ? expand_named(parser, place, named, values, out)
                 : apply_function(parser, function, values, count, out);
}

static bool resolve_name(parser_t *parser, const char *place, const char *name, expr_t *out)
{
    const variable_t *variable = find_among(parser->arguments, parser->arity, name);
    if (!variable)
        variable = find_variable(parser->scope, name);
    if (variable) {
        *out = variable->value;
        return true;
    }
    named_formula_t *named = find_named(parser->scope, name);
    if (named && named->arity == 0)
        return expand_named(parser, place, named, NULL, out);
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        if (same_name(constants[i].name, name)) {
            *out = expr_constant(parser->scope->graph, constants[i].value);
            return true;
        }
    }
    return refuse_unknown(parser, place, name, false);
}

static bool parse_primary(parser_t *parser, expr_t *out)
{
    if (accept(parser, "("))
        return parse_expression(parser, out) &&
               (accept(parser, ")") || refuse_unexpected(parser, "\")\""));

    const char *place = parser->at;
    if (is_digit(place[*place == '.'])) {
        char *end;
        *out = expr_constant(parser->scope->graph, strtod(place, &end));
        parser->at = end;
        return true;
    }
    char name[SCENE_MAX_NAME];
    parser->at = read_name(place, name);
    if (!name[0])
        return refuse_unexpected(parser, "a number, a name or \"(\"");
    if (accept(parser, "("))
        return parse_call(parser, place, name, out);
    if (!resolve_name(parser, place, name, out))
        return false;
    if (parser->mentions && (find_variable(parser->scope, name) || find_named(parser->scope, name)))
        *BUFFER_PUSH(parser->mentions, mention_t) =
            (mention_t){(size_t)(place - parser->text), strlen(name), *out};
    return true;
}

/* A sign binds more loosely than the power after it, and powers group to the right. */
static bool parse_factor(parser_t *parser, expr_t *out)
{
    if (++parser->nesting > MAX_NESTING)
        return refuse(parser, parser->at, "nested more than %d deep", MAX_NESTING);
    graph_t *graph = parser->scope->graph;
    bool negated = accept(parser, "-");
    bool denied = !negated && accept(parser, "!");
    bool prefixed = negated || denied || accept(parser, "+");
    if (!(prefixed ? parse_factor(parser, out) : parse_primary(parser, out)))
        return false;

    expr_t exponent;
    if (negated) {
        *out = expr_binary(graph, OP_SUBTRACT, EXPR_ZERO, *out);
    } else if (denied) {
        *out = expr_binary(graph, OP_EQUAL, *out, EXPR_ZERO);
    } else if (accept(parser, "^")) {
        if (!parse_factor(parser, &exponent))
            return false;
        *out = expr_binary(graph, OP_POWER, *out, exponent);
    }
    parser->nesting--;
    return true;
}

enum { OR = 1, AND, COMPARISON, SUM, PRODUCT };

typedef struct {
    const char *token;
    int level;
    op_t op;
    bool swapped, negated;
} operator_t;

static const operator_t operators[] = {
    {"*", PRODUCT, .op = OP_MULTIPLY},
    {"+", SUM, .op = OP_ADD},
    {"-", SUM, .op = OP_SUBTRACT},
    {"/", PRODUCT, .op = OP_DIVIDE},
    {"%", PRODUCT, .op = OP_MOD},
    {"<=", COMPARISON, .op = OP_LESS_OR_EQUAL},
    {">=", COMPARISON, .op = OP_LESS_OR_EQUAL, .swapped = true},
    {"<", COMPARISON, .op = OP_LESS},
    {">", COMPARISON, .op = OP_LESS, .swapped = true},
    {"==", COMPARISON, .op = OP_EQUAL},
    {"=", COMPARISON, .op = OP_EQUAL},
    {"!=", COMPARISON, .op = OP_EQUAL, .negated = true},
    /* These combine "is it 0?" of each side. */
    {"&&", AND, .op = OP_MAX, .negated = true},
    {"||", OR, .op = OP_MIN, .negated = true},
};

static const operator_t *accept_operator(parser_t *parser, int least_level)
{
    parser->at = skip_space(parser->at);
    for (size_t i = 0; *parser->at && *parser->at != ')' && i < COUNT_OF(operators); i++) {
        if (operators[i].level >= least_level && accept(parser, operators[i].token))
            return &operators[i];
    }
    return NULL;
}

static expr_t combine(graph_t *graph, const operator_t *infix, expr_t left, expr_t right)
{
    if (infix->level < COMPARISON) {
        left = expr_binary(graph, OP_EQUAL, left, EXPR_ZERO);
        right = expr_binary(graph, OP_EQUAL, right, EXPR_ZERO);
    }
    expr_t result =
        expr_binary(graph, infix->op, infix->swapped ? right : left, infix->swapped ? left : right);
    return infix->negated ? expr_binary(graph, OP_EQUAL, result, EXPR_ZERO) : result;
}

static bool parse_operators(parser_t *parser, int least_level, expr_t *out)
{
    if (!parse_factor(parser, out))
        return false;
    graph_t *graph = parser->scope->graph;
    bool comparing = false;
    expr_t previous = EXPR_ZERO;
    for (const operator_t *infix; (infix = accept_operator(parser, least_level));) {
        expr_t right;
        if (!parse_operators(parser, infix->level + 1, &right))
            return false;
        if (comparing && infix->level == COMPARISON) /* 0 < t < 3 means 0 < t and t < 3 */
            *out = expr_binary(graph, OP_MIN, *out, combine(graph, infix, previous, right));
        else
            *out = combine(graph, infix, *out, right);
        comparing = infix->level == COMPARISON;
        previous = right;
    }
    return true;
}

static bool parse_expression(parser_t *parser, expr_t *out)
{
    return parse_operators(parser, OR, out);
}

bool formula_parse(scope_t *scope, const char *text, expr_t *out, formula_error_t *error)
{
    parser_t parser = {.scope = scope, .error = error, .text = text, .at = text};
    if (strlen(text) > FORMULA_MAX_LENGTH)
        return refuse(&parser, text, "a formula may have at most %d bytes", FORMULA_MAX_LENGTH);
    return parse_whole(&parser, out);
}

const char *formula_mentions(scope_t *scope, const char *text, buffer_t *mentions)
{
    const named_formula_t *named = find_variable(scope, text) ? NULL : find_named(scope, text);
    if (named && named->arity == 0)
        text = named->text;
    formula_error_t error;
    expr_t value;
    parser_t parser = {scope, &error, text, text, .mentions = mentions};
    parse_expression(&parser, &value);
    return text;
}

bool formula_check_named(scope_t *scope, named_formula_t *named, formula_error_t *error)
{
    parser_t parser = {.scope = scope, .error = error, .text = named->text, .at = named->text};
    const expr_t zeroes[FUNCTION_MAX_ARGUMENTS] = {EXPR_ZERO};
    expr_t unused;
    return expand_named(&parser, named->text, named, zeroes, &unused);
}

void scope_init(scope_t *scope, graph_t *graph)
{
    *scope = (scope_t){.graph = graph};
    scope_push(scope, "t", expr_channel(graph, CHANNEL_TIME));
}

void scope_free(scope_t *scope)
{
    buffer_free(&scope->variables);
    buffer_free(&scope->named);
}

void scope_push(scope_t *scope, const char *name, expr_t value)
{
    *BUFFER_PUSH(&scope->variables, variable_t) = (variable_t){name, value};
    scope->serial++;
}

void scope_pop(scope_t *scope, size_t count)
{
    buffer_truncate(&scope->variables, scope->variables.size - count * sizeof(variable_t));
    scope->serial += count > 0;
}

bool scope_check_name(const scope_t *scope, const char *name, failure_t *err)
{
    char word[SCENE_MAX_NAME];
    if (*read_name(name, word) || !word[0])
        return fail(err, "expected a name of at most %d letters, digits and _, got \"%.64s\"",
                    SCENE_MAX_NAME - 1, name);
    if (find_variable(scope, name) || find_named(scope, name) || same_name(name, "pi") ||
        same_name(name, "tau"))
        return fail(err, "the name \"%s\" is already taken", name);
    return true;
}

bool scope_define(scope_t *scope, const char *heading, const char *text, failure_t *err)
{
    if (BUFFER_COUNT(&scope->named, named_formula_t) == FORMULA_MAX_NAMED)
        return fail(err, "a scene may have at most %d named formulas", FORMULA_MAX_NAMED);
    if (strlen(text) > FORMULA_MAX_LENGTH)
        return fail(err, "a formula may have at most %d bytes", FORMULA_MAX_LENGTH);

    named_formula_t named = {.text = text};
    parser_t parser = {.at = read_name(heading, named.name)};
    bool sound = true;
    if (accept(&parser, "(")) {
        do {
            char *argument = named.arguments[named.arity++];
            parser.at = read_name(skip_space(parser.at), argument);
            sound = sound && argument[0];
            for (unsigned i = 0; sound && i + 1 < named.arity; i++) {
                if (same_name(named.arguments[i], argument))
                    return fail(err, "the argument \"%s\" is given twice", argument);
            }
        } while (named.arity < FUNCTION_MAX_ARGUMENTS && accept(&parser, ","));
        sound = sound && accept(&parser, ")");
    }
    if (!sound || *parser.at)
        return fail(err, "expected a name such as \"lift\" or \"wave(x, k)\", got \"%.64s\"",
                    heading);
    if (!scope_check_name(scope, named.name, err))
        return false;
    *BUFFER_PUSH(&scope->named, named_formula_t) = named;
    return true;
}
