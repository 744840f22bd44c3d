/* A formula, after any named ones as lines of "heading:text". */
#include "server/compile/formula.h"
#include "tests/fuzz/fuzz.h"

static void sow(void)
{
    fuzz_seed_text("-2^3^p + (1e3 - .5) * t / 4 % i");
    fuzz_seed_text("if(0 < t <= 5 && !p || i != 2, smoothstep(0, π, t), max(1, i, random(p)))");
    fuzz_seed_text("wave(x, k):sin(k*x + t)\nr:hypot(i, p)\nsame:r\nwave(r, 2) + same");
}

static void check_error(const formula_error_t *error)
{
    FUZZ_CHECK(error->failure.message[0] && error->offset <= strlen(error->text));
}

static void check_mentions(scope_t *scope, const char *formula)
{
    buffer_t mentions = {0};
    size_t length = strlen(formula_mentions(scope, formula, &mentions));
    for (size_t i = 0; i < BUFFER_COUNT(&mentions, mention_t); i++) {
        const mention_t *mention = &BUFFER_ITEMS(&mentions, mention_t)[i];
        FUZZ_CHECK(mention->offset + mention->length <= length);
    }
    buffer_free(&mentions);
}

static void evaluate(graph_t *graph, expr_t expr)
{
    const double channels[CHANNEL_MAX] = {[CHANNEL_TIME] = 1.5, [CHANNEL_FIRST_PARAM] = -3};
    emitter_t emitter = emitter_begin(graph, NULL);
    uint32_t result = emit(&emitter, expr);
    const instruction_t *code = BUFFER_ITEMS(&emitter.code, instruction_t);
    uint32_t count = (uint32_t)BUFFER_COUNT(&emitter.code, instruction_t);
    FUZZ_CHECK(result < count && program_is_valid(code, count, CHANNEL_MAX));
    double *registers = memory_alloc(count, sizeof *registers);
    program_run(code, count, channels, registers);
    free(registers);
    buffer_free(&emitter.code);
}

static void run(buffer_t *input)
{
    graph_t graph;
    scope_t scope;
    formula_error_t error;
    graph_init(&graph);
    scope_init(&scope, &graph);
    scope_push(&scope, "p", expr_channel(&graph, CHANNEL_FIRST_PARAM));
    scope_push(&scope, "i", expr_axis(&graph, 0));

    char *formula = input->data;
    while (strchr(formula, '\n')) {
        char *text = strsep(&formula, "\n");
        const char *heading = strsep(&text, ":");
        scope_define(&scope, heading, text ? text : "", &error.failure);
    }
    expr_t expr;
    if (formula_parse(&scope, formula, &expr, &error)) {
        check_mentions(&scope, formula);
        evaluate(&graph, expr);
    } else {
        check_error(&error);
    }
    for (size_t i = 0; i < BUFFER_COUNT(&scope.named, named_formula_t); i++) {
        if (!formula_check_named(&scope, &BUFFER_ITEMS(&scope.named, named_formula_t)[i], &error))
            check_error(&error);
    }
    scope_free(&scope);
    graph_free(&graph);
}

const fuzz_target_t fuzz_target = {sow, run};
