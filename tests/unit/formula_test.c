#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>
#include <string.h>

#undef fail /* cmocka's; failure.h has another */

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "server/compile/formula.h"

#define FAIL(format, ...) (print_error(format "\n", __VA_ARGS__), _fail(__FILE__, __LINE__))

/* A scope in which `t` is the time, `p` a parameter and `i` an index. */
typedef struct {
    graph_t graph;
    scope_t scope;
    formula_error_t error;
} desk_t;

typedef struct {
    double t, p, i;
} point_t;

static void desk_init(desk_t *desk)
{
    graph_init(&desk->graph);
    scope_init(&desk->scope, &desk->graph);
    scope_push(&desk->scope, "p", expr_channel(&desk->graph, CHANNEL_FIRST_PARAM));
    scope_push(&desk->scope, "i", expr_axis(&desk->graph, 0));
}

static void desk_free(desk_t *desk)
{
    scope_free(&desk->scope);
    graph_free(&desk->graph);
}

static expr_t parse(desk_t *desk, const char *text)
{
    expr_t expr = EXPR_ZERO;
    if (!formula_parse(&desk->scope, text, &expr, &desk->error))
        FAIL("%s: %s", text, desk->error.failure.message);
    return expr;
}

static void define(desk_t *desk, const char *heading, const char *text)
{
    assert_true(scope_define(&desk->scope, heading, text, &desk->error.failure));
}

/* Runs an expression as a program of its own, in which `i` is 0. */
static double run(desk_t *desk, expr_t expr, double t, double p)
{
    const double channels[CHANNEL_MAX] = {[CHANNEL_TIME] = t, [CHANNEL_FIRST_PARAM] = p};
    emitter_t emitter = emitter_begin(&desk->graph, NULL);
    uint32_t result = emit(&emitter, expr);
    const instruction_t *code = BUFFER_ITEMS(&emitter.code, instruction_t);
    uint32_t count = (uint32_t)BUFFER_COUNT(&emitter.code, instruction_t);
    assert_true(program_is_valid(code, count, CHANNEL_MAX));

    double *registers = memory_alloc(count, sizeof *registers);
    program_run(code, count, channels, registers);
    double value = registers[result];
    free(registers);
    buffer_free(&emitter.code);
    return value;
}

/* Runs an expression as a repeated node does: the shared program, then a lane for each `i`. */
static void run_lanes(desk_t *desk, expr_t expr, double t, double p, lanes_t out)
{
    const double channels[CHANNEL_MAX] = {[CHANNEL_TIME] = t, [CHANNEL_FIRST_PARAM] = p};
    emitter_t shared = emitter_shared(&desk->graph);
    emitter_t own = emitter_begin(&desk->graph, &shared);
    uint32_t result = emit(&own, expr);
    uint32_t shared_count = (uint32_t)BUFFER_COUNT(&shared.code, instruction_t);
    uint32_t count = (uint32_t)BUFFER_COUNT(&own.code, instruction_t);

    lanes_t axes[PROGRAM_AXES] = {{0}};
    for (int lane = 0; lane < PROGRAM_LANES; lane++)
        axes[0][lane] = lane;
    double *inputs = memory_alloc(shared_count, sizeof *inputs);
    lanes_t *registers = memory_alloc(count, sizeof *registers);
    program_run(BUFFER_ITEMS(&shared.code, instruction_t), shared_count, channels, inputs);
    program_load_lanes(BUFFER_ITEMS(&own.code, instruction_t), count, inputs, registers);
    program_run_lanes(BUFFER_ITEMS(&own.code, instruction_t), count, axes, registers);
    memcpy(out, registers[result], sizeof(lanes_t));
    free(inputs);
    free(registers);
    buffer_free(&shared.code);
    buffer_free(&own.code);
}

static double evaluate(const char *text, point_t at)
{
    desk_t desk;
    desk_init(&desk);
    scope_push(&desk.scope, "i", expr_constant(&desk.graph, at.i));
    double value = run(&desk, parse(&desk, text), at.t, at.p);
    desk_free(&desk);
    return value;
}

static void check_value(const char *text, double got, double wanted, double tolerance)
{
    bool same = got == wanted || (isnan(got) && isnan(wanted));
    if (!same && !(isfinite(wanted) && fabs(got - wanted) <= tolerance * (1 + fabs(wanted))))
        FAIL("%s: got %.17g, wanted %.17g", text, got, wanted);
}

static void check_refusal(desk_t *desk, const char *text, size_t offset, const char *message)
{
    expr_t expr;
    assert_false(formula_parse(&desk->scope, text, &expr, &desk->error));
    if (!strstr(desk->error.failure.message, message) || desk->error.offset != offset)
        FAIL("%.80s: at %zu, %s", text, desk->error.offset, desk->error.failure.message);
}

/* ---- Examples */

typedef struct {
    const char *text;
    double value;
} example_t;

static void formulas_read_as_in_mathematics(void **state)
{
    (void)state;
    /* clang-format off */
    static const example_t examples[] = {
        {"1 + 2*3", 7}, {"(1 + 2)*3", 9}, {"8 - 3 - 2", 3}, {"8/4/2", 1}, {"7 % 4 * 2", 6},
        {"-2^2", -4}, {"-t^2", -4}, {"(-t)^2", 4}, {"2^3^2", 512}, {"2^-1", 0.5}, {"2*-3", -6},
        {"--t", 2}, {"+t", 2}, {"-1 % 3", 2}, {"1 % -3", -2}, {"5.5 % t", 1.5},
        {".5 + 1e2 + 25E-2", 100.75}, {"pi", TAU / 2}, {"π", TAU / 2}, {"tau", TAU}, {"log(e)", 1},
        {"t < 2", 0}, {"t <= 2", 1}, {"t > 2", 0}, {"t >= 2", 1}, {"t == 2", 1}, {"t = 2", 1},
        {"t != 2", 0}, {"1 + 1 < t + 1", 1}, {"0 < t < 1", 0}, {"3 > t > 1", 1}, {"(0 < t) < 2", 1},
        {"t && 3", 1}, {"t && 0", 0}, {"0 || -t", 1}, {"1 || 0 && 0", 1}, {"!t", 0}, {"!0", 1},
        {"if(t, 5, 6)", 5}, {"if(t - 2, 5, 6)", 6}, {"if(t > 0, 1, sqrt(-t))", 1},
        {"if(t == 2, 1, 1/(t - 2))", 1}, {" \t t\n*\xc2\xa0t ", 4},
        {"1/(t - 2)", INFINITY}, {"sqrt(-t)", NAN}, {"max(sqrt(-t), 1)", NAN}, {"t % 0", NAN},
        {"sin(pi)", 0}, {"cos(pi/2)", 0}, {"log10(1000)", 3}, {"log2(2^29)", 29},
        {"cbrt(-1000)", -10}, {"log10(0)", -INFINITY}, {"round(2.5)", 3}, {"round(-2.5)", -3},
    };
    /* clang-format on */
    for (const example_t *at = examples; at < examples + COUNT_OF(examples); at++)
        check_value(at->text, evaluate(at->text, (point_t){.t = 2}), at->value, 0);
}

static void every_function_agrees_with_its_definition(void **state)
{
    (void)state;
    for (int step = -24; step <= 24; step++) {
        double t = step / 8.0;
        double p = 1.3 - t * t;
        double share = fmin(fmax((t + 1) / 3, 0), 1);
        /* clang-format off */
        const example_t examples[] = {
            {"sin(t)", sin(t)}, {"cos(t)", cos(t)}, {"tan(t)", tan(t)}, {"asin(t)", asin(t)},
            {"acos(t)", acos(t)}, {"atan(t)", atan(t)}, {"atan2(t, p)", atan2(t, p)},
            {"sinh(t)", sinh(t)}, {"cosh(t)", cosh(t)}, {"tanh(t)", tanh(t)},
            {"tanh(1000*t)", tanh(1000 * t)}, {"sqrt(t)", sqrt(t)}, {"cbrt(t)", cbrt(t)},
            {"exp(t)", exp(t)}, {"log(t)", log(t)}, {"ln(t)", log(t)}, {"log2(t)", log2(t)},
            {"log10(t)", log10(t)}, {"pow(t, p)", pow(t, p)}, {"hypot(t, p)", hypot(t, p)},
            {"abs(t)", fabs(t)}, {"sign(t)", t == 0 ? 0 : copysign(1, t)}, {"floor(t)", floor(t)},
            {"ceil(t)", ceil(t)}, {"round(t)", round(t)}, {"trunc(t)", trunc(t)},
            {"fract(t)", fmod(t + 4, 1)}, {"mod(t, 2)", fmod(t + 4, 2)},
            {"min(t, p, 1)", fmin(fmin(t, p), 1)}, {"max(t, p, 1)", fmax(fmax(t, p), 1)},
            {"clamp(t, -1, 2)", fmin(fmax(t, -1), 2)}, {"mix(2, p, t)", 2 * (1 - t) + p * t},
            {"smoothstep(-1, 2, t)", share * share * (3 - 2 * share)},
            {"degrees(t)", t * 360 / TAU}, {"radians(t)", t * TAU / 360},
            {"if(t, p, 7)", t != 0 ? p : 7}, {"random(t) >= 0 && random(t) < 1", 1},
        };
        /* clang-format on */
        for (const example_t *at = examples; at < examples + COUNT_OF(examples); at++)
            check_value(at->text, evaluate(at->text, (point_t){t, p, 0}), at->value, 1e-13);

        for (const function_t *function = functions; function->name; function++) {
            const example_t *at = examples;
            size_t length = strlen(function->name);
            while (strncmp(at->text, function->name, length) != 0 || at->text[length] != '(')
                assert_true(++at < examples + COUNT_OF(examples));
        }
    }
}

static void random_is_even_and_repeatable(void **state)
{
    (void)state;
    int tenths[10] = {0};
    for (int t = 0; t < 2000; t++)
        tenths[(int)evaluate("10*random(t)", (point_t){.t = t})]++;
    for (int i = 0; i < 10; i++)
        assert_in_range(tenths[i], 150, 250);
    assert_true(evaluate("random(t) == random(0)", (point_t){.t = -0.0}) == 1);
}

static void mistakes_are_placed_and_explained(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        size_t offset;
        const char *message;
    } mistakes[] = {
        {"", 0, "but the formula ends"},
        {"1 +", 3, "but the formula ends"},
        {"(t", 2, "expected \")\""},
        {"t)", 1, "expected an operator, got \")\""},
        {"2t", 1, "write a product with *"},
        {"t(2)", 0, "\"t\" is not a function"},
        {"sin t", 0, "expected sin(...)"},
        {"t**2", 1, "write a power with ^"},
        {"0,5*t", 1, "a decimal comma"},
        {"sin(0,5)", 0, "sin takes 1 argument, got 2 (is one a decimal comma?)"},
        {"min(t)", 0, "min takes 2 arguments, got 1"},
        {"min(1,2,3,4,5,6,7,8,9)", 0, "more than 8 arguments"},
        {"1 + sni(t)", 4, "unknown function \"sni\"; did you mean \"sin\"?"},
        {"2*PI", 2, "unknown name \"PI\"; did you mean \"pi\"?"},
        {"2 × t", 2, "write \"*\" in place of \"×\""},
        {"t²", 1, "write \"^2\""},
        {"90°", 2, "leave out \"°\""},
        {"u", 0, "exists only in the point or color"},
        {"j", 0, "exists only under a repeat"},
    };
    desk_t desk;
    desk_init(&desk);
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        check_refusal(&desk, mistakes[i].text, mistakes[i].offset, mistakes[i].message);
    desk_free(&desk);
}

static void named_formulas_are_read_where_they_are_used(void **state)
{
    (void)state;
    desk_t desk;
    desk_init(&desk);
    define(&desk, "höhe", "twice(n) + t");
    define(&desk, "twice(t)", "2*t");
    for (int n = 1; n <= 2; n++) {
        scope_push(&desk.scope, "n", expr_constant(&desk.graph, n));
        check_value("höhe", run(&desk, parse(&desk, "twice(twice(höhe))"), 1, 0), 8 * n + 4, 0);
        scope_pop(&desk.scope, 1);
    }
    check_refusal(&desk, "höhe", 6, "unknown name \"n\"");
    assert_string_equal(desk.error.text, "twice(n) + t");

    define(&desk, "hen", "egg");
    define(&desk, "egg", "1 + hen");
    check_refusal(&desk, "hen", 4, "\"hen\" is defined in terms of itself");

    static const char *const headings[] = {"",        "2x", "a b", "f(", "f()",
                                           "f(x, x)", "t",  "pi",  "hen"};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        assert_false(scope_define(&desk.scope, headings[i], "1", &desk.error.failure));
    desk_free(&desk);
}

static void own_names_stay_out_of_the_built_in_functions(void **state)
{
    (void)state;
    desk_t desk;
    desk_init(&desk);
    define(&desk, "floor(x)", "99");
    define(&desk, "x", "99");
    check_value("ceil", run(&desk, parse(&desk, "ceil(t) + floor(t)"), 1.5, 0), 101, 0);
    desk_free(&desk);
}

static void equal_work_is_done_once(void **state)
{
    (void)state;
    desk_t desk;
    desk_init(&desk);
    assert_int_equal(parse(&desk, "sin(t*6)^2"), parse(&desk, "sin(t*(2*3)) * sin(t*6 + 0)"));
    assert_int_equal(expr_uses(&desk.graph, parse(&desk, "p + i")), USES_PARAM | 1);
    desk_free(&desk);
}

/* ---- Properties */

enum { TRIALS = 1500 };

static unsigned draw(uint64_t *seed, size_t count)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)((*seed >> 33) % count);
}

/* How tightly the text of a term holds together. */
typedef enum { EITHER, BOTH, COMPARED, ADDED, MULTIPLIED, SIGNED, RAISED, ATOM } binding_power_t;

typedef struct {
    const char *symbol;
    binding_power_t power, left, right; /* its own, and the least that each side needs */
} infix_t;

static const infix_t infixes[] = {
    {"+", ADDED, ADDED, MULTIPLIED},       {"-", ADDED, ADDED, MULTIPLIED},
    {"*", MULTIPLIED, MULTIPLIED, SIGNED}, {"/", MULTIPLIED, MULTIPLIED, SIGNED},
    {"%", MULTIPLIED, MULTIPLIED, SIGNED}, {"^", RAISED, ATOM, SIGNED},
    {"<", COMPARED, ADDED, ADDED},         {">=", COMPARED, ADDED, ADDED},
    {"==", COMPARED, ADDED, ADDED},        {"!=", COMPARED, ADDED, ADDED},
    {"&&", BOTH, BOTH, COMPARED},          {"||", EITHER, EITHER, BOTH},
};

static double apply_infix(char symbol, double a, double b)
{
    switch (symbol) {
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    case '/':
        return a / b;
    case '%':
        return a - b * floor(a / b);
    case '^':
        return b == 2 ? a * a : pow(a, b);
    case '<':
        return a < b;
    case '>':
        return a >= b;
    case '=':
        return a == b;
    case '!':
        return a != b;
    case '&':
        return a != 0 && b != 0;
    default:
        return a != 0 || b != 0;
    }
}

/* Writes a random tree with as few brackets as its meaning allows, and works out its value
 * without the compiler. */
typedef struct {
    uint64_t seed;
    point_t at;
    bool any_function; /* whose values it does not know */
    bool doubtful;     /* a step was not finite, where the sign of a zero starts to matter */
    buffer_t text;
} writer_t;

static double write_term(writer_t *writer, int depth, binding_power_t needed);

static void put(writer_t *writer, const char *text)
{
    buffer_append_text(&writer->text, text);
    buffer_append_text(&writer->text, draw(&writer->seed, 4) ? "" : " ");
}

static double write_leaf(writer_t *writer)
{
    const example_t leaves[] = {
        {"t", writer->at.t},
        {"p", writer->at.p},
        {"i", writer->at.i},
        {"0", 0},
        {"1", 1},
        {"2", 2},
        {"3", 3},
        {".5", 0.5},
        {"1.7", 1.7},
        {"25e-1", 2.5},
    };
    const example_t *leaf =
        &leaves[draw(&writer->seed, draw(&writer->seed, 2) ? 3 : COUNT_OF(leaves))];
    put(writer, leaf->text);
    return leaf->value;
}

static void write_call(writer_t *writer, int depth, const char *name, unsigned arity,
                       double *values)
{
    put(writer, name);
    for (unsigned i = 0; i < arity; i++) {
        put(writer, i ? "," : "(");
        values[i] = write_term(writer, depth - 1, EITHER);
    }
    put(writer, ")");
}

static double write_function(writer_t *writer, int depth)
{
    static const struct {
        const char *name;
        double (*apply)(double);
    } unary[] = {{"abs", fabs},  {"floor", floor}, {"ceil", ceil}, {"trunc", trunc},
                 {"sqrt", sqrt}, {"exp", exp},     {"log", log}};
    double values[3] = {0};
    if (writer->any_function) {
        size_t count = 1;
        while (functions[count].name)
            count++;
        const function_t *function = &functions[draw(&writer->seed, count)];
        write_call(writer, depth, function->name, function->arity ? function->arity : 3, values);
        return 0;
    }
    unsigned choice = draw(&writer->seed, COUNT_OF(unary) + 3);
    if (choice < COUNT_OF(unary)) {
        write_call(writer, depth, unary[choice].name, 1, values);
        return unary[choice].apply(values[0]);
    }
    if (choice == COUNT_OF(unary)) {
        write_call(writer, depth, "min", 3, values);
        return fmin(fmin(values[0], values[1]), values[2]);
    }
    write_call(writer, depth, "if", 3, values);
    return values[0] != 0 ? values[1] : values[2];
}

static double write_operation(writer_t *writer, int depth, binding_power_t needed)
{
    unsigned choice = draw(&writer->seed, COUNT_OF(infixes) + 2);
    const infix_t *infix = choice < COUNT_OF(infixes) ? &infixes[choice] : NULL;
    bool bracketed = (infix ? infix->power : SIGNED) < needed;
    put(writer, bracketed ? "(" : "");
    double left = infix ? write_term(writer, depth - 1, infix->left) : 0;
    put(writer, infix ? infix->symbol : "-");
    double right = write_term(writer, depth - 1, infix ? infix->right : SIGNED);
    put(writer, bracketed ? ")" : "");
    return infix ? apply_infix(infix->symbol[0], left, right) : -right;
}

static double write_term(writer_t *writer, int depth, binding_power_t needed)
{
    unsigned kind = depth > 0 ? draw(&writer->seed, 8) : 0;
    double value = kind == 0  ? write_leaf(writer)
                   : kind < 3 ? write_function(writer, depth)
                              : write_operation(writer, depth, needed);
    writer->doubtful |= !isfinite(value);
    return value;
}

/* Replaces the writer's text with a new formula, to be evaluated at a new point. */
static double write_formula(writer_t *writer)
{
    writer->at.t = draw(&writer->seed, 4000) / 1000.0 + 0.0005;
    writer->at.p = draw(&writer->seed, 12) / 2.0 - 1.5;
    writer->at.i = draw(&writer->seed, PROGRAM_LANES);
    writer->doubtful = false;
    buffer_truncate(&writer->text, 0);
    return write_term(writer, 4, EITHER);
}

static void compiled_trees_match_a_reference(void **state)
{
    (void)state;
    writer_t writer = {.seed = 1};
    for (int compared = 0; compared < 4 * TRIALS; compared += !writer.doubtful) {
        double wanted = write_formula(&writer);
        double got = evaluate(writer.text.data, writer.at);
        if (!writer.doubtful)
            check_value(writer.text.data, got, wanted, 1e-12);
    }
    buffer_free(&writer.text);
}

static void lanes_equal_single_runs(void **state)
{
    (void)state;
    writer_t writer = {.seed = 2, .any_function = true};
    for (int trial = 0; trial < TRIALS; trial++) {
        write_formula(&writer);
        desk_t desk;
        desk_init(&desk);
        lanes_t lanes;
        run_lanes(&desk, parse(&desk, writer.text.data), writer.at.t, writer.at.p, lanes);
        check_value(writer.text.data, lanes[(int)writer.at.i],
                    evaluate(writer.text.data, writer.at), 0);
        desk_free(&desk);
    }
    buffer_free(&writer.text);
}

static void folding_equals_running(void **state)
{
    (void)state;
    writer_t writer = {.seed = 3, .any_function = true};
    for (int trial = 0; trial < TRIALS; trial++) {
        write_formula(&writer);
        desk_t desk;
        desk_init(&desk);
        scope_push(&desk.scope, "t", expr_constant(&desk.graph, writer.at.t));
        scope_push(&desk.scope, "p", expr_constant(&desk.graph, writer.at.p));
        scope_push(&desk.scope, "i", expr_constant(&desk.graph, writer.at.i));
        expr_t folded = parse(&desk, writer.text.data);
        assert_int_equal(expr_uses(&desk.graph, folded), 0);
        check_value(writer.text.data, expr_value(&desk.graph, folded),
                    evaluate(writer.text.data, writer.at), 0);
        desk_free(&desk);
    }
    buffer_free(&writer.text);
}

static void garbage_is_refused_or_gives_a_valid_program(void **state)
{
    (void)state;
    static const char marks[] = "()()+-*/%^<>=!&|,. 019etpx_\xc2\xa0\xe2\x88\x92\xff";
    writer_t writer = {.seed = 4, .any_function = true};
    int refused = 0;
    for (int trial = 0; trial < 4 * TRIALS; trial++) {
        write_formula(&writer);
        /* A copy of the exact size, so that reading past its end is caught. */
        size_t size =
            draw(&writer.seed, 4) ? writer.text.size : 1 + draw(&writer.seed, writer.text.size);
        char *text = memory_copy(writer.text.data, size);
        for (unsigned edits = 1 + draw(&writer.seed, 3); edits > 0; edits--) {
            unsigned place = draw(&writer.seed, size);
            text[place] = marks[draw(&writer.seed, sizeof marks - 1)];
        }

        desk_t desk;
        desk_init(&desk);
        expr_t expr;
        if (formula_parse(&desk.scope, text, &expr, &desk.error)) {
            run(&desk, expr, 1, 2);
        } else {
            refused++;
            assert_ptr_equal(desk.error.text, text);
            assert_in_range(desk.error.offset, 0, size);
            assert_true(desk.error.failure.message[0]);
        }
        desk_free(&desk);
        free(text);
    }
    assert_in_range(refused, TRIALS, 4 * TRIALS - 100);
    buffer_free(&writer.text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formulas_read_as_in_mathematics),
        cmocka_unit_test(every_function_agrees_with_its_definition),
        cmocka_unit_test(random_is_even_and_repeatable),
        cmocka_unit_test(mistakes_are_placed_and_explained),
        cmocka_unit_test(named_formulas_are_read_where_they_are_used),
        cmocka_unit_test(own_names_stay_out_of_the_built_in_functions),
        cmocka_unit_test(equal_work_is_done_once),
        cmocka_unit_test(compiled_trees_match_a_reference),
        cmocka_unit_test(lanes_equal_single_runs),
        cmocka_unit_test(folding_equals_running),
        cmocka_unit_test(garbage_is_refused_or_gives_a_valid_program),
    };
    return cmocka_run_group_tests_name("formula", tests, NULL, NULL);
}
