#include "server/compile/functions.h"

#include "common/base/maths.h"

static expr_t build_sin(graph_t *graph, const expr_t *arguments)
{
    expr_t turns = expr_with(graph, OP_MULTIPLY, arguments[0], 1 / TAU);
    return expr_unary(graph, OP_SINE_OF_TURNS, turns);
}

static expr_t build_cos(graph_t *graph, const expr_t *arguments)
{
    expr_t turns = expr_with(graph, OP_MULTIPLY, arguments[0], 1 / TAU);
    return expr_unary(graph, OP_SINE_OF_TURNS, expr_with(graph, OP_ADD, turns, 0.25));
}

static expr_t build_if(graph_t *graph, const expr_t *arguments)
{
    expr_t otherwise = expr_binary(graph, OP_EQUAL, arguments[0], EXPR_ZERO);
    expr_t first = expr_binary(graph, OP_WHEN, arguments[0], arguments[1]);
    return expr_binary(graph, OP_ADD, first, expr_binary(graph, OP_WHEN, otherwise, arguments[2]));
}

/* Rounds an estimate where the whole number, between `before` and `after`, gives x back.
 * Otherwise floor(log10(1000)) would be 2. */
#define WHOLE_IF_EXACT(estimate, before, after) \
    "if(" before "round(" estimate ")" after " == x, round(" estimate "), " estimate ")"

const function_t functions[] = {
    {"sin", 1, .build = build_sin},
    {"cos", 1, .build = build_cos},
    {"if", 3, .build = build_if},
    {"sqrt", 1, .op = OP_SQRT},
    {"abs", 1, .op = OP_ABS},
    {"min", 0, .op = OP_MIN},
    {"max", 0, .op = OP_MAX},
    {"floor", 1, .op = OP_FLOOR},
    {"exp", 1, .op = OP_EXP},
    {"log", 1, .op = OP_LOG},
    {"ln", 1, .op = OP_LOG},
    {"pow", 2, .op = OP_POWER},
    {"mod", 2, .op = OP_MOD},
    {"atan2", 2, .op = OP_ATAN2},
    {"random", 1, .op = OP_RANDOM},
    {"tan", 1, .formula = "sin(x)/cos(x)"},
    {"asin", 1, .formula = "atan2(x, sqrt((1-x)*(1+x)))"},
    {"acos", 1, .formula = "atan2(sqrt((1-x)*(1+x)), x)"},
    {"atan", 1, .formula = "atan2(x, 1)"},
    {"sinh", 1, .formula = "(exp(x) - exp(-x))/2"},
    {"cosh", 1, .formula = "(exp(x) + exp(-x))/2"},
    {"tanh", 1, .formula = "1 - 2/(exp(2*x) + 1)"},
    {"log2", 1, .formula = WHOLE_IF_EXACT("log(x)/log(2)", "2^", "")},
    {"log10", 1, .formula = WHOLE_IF_EXACT("log(x)/log(10)", "10^", "")},
    {"cbrt", 1, .formula = WHOLE_IF_EXACT("sign(x)*abs(x)^(1/3)", "", "^3")},
    {"hypot", 2, .formula = "sqrt(x^2 + y^2)"},
    {"ceil", 1, .formula = "-floor(-x)"},
    {"round", 1, .formula = "sign(x)*floor(abs(x) + 0.5)"},
    {"trunc", 1, .formula = "sign(x)*floor(abs(x))"},
    {"fract", 1, .formula = "x - floor(x)"},
    {"sign", 1, .formula = "(x > 0) - (x < 0)"},
    {"clamp", 3, .formula = "min(max(x, y), z)"},
    {"mix", 3, .formula = "x + (y - x)*z"},
    {"smoothstep", 3, .formula = "clamp((z-x)/(y-x), 0, 1)^2 * (3 - 2*clamp((z-x)/(y-x), 0, 1))"},
    {"degrees", 1, .formula = "x*180/pi"},
    {"radians", 1, .formula = "x*pi/180"},
    {0},
};
