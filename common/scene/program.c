#include "common/scene/program.h"

#include <string.h>

#include "common/base/maths.h"

static uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

instruction_t instruction_constant(double value)
{
    uint64_t bits = bits_of(value);
    return (instruction_t){OP_CONSTANT, (uint32_t)bits, (uint32_t)(bits >> 32)};
}

double instruction_value(instruction_t constant)
{
    uint64_t bits = (uint64_t)constant.b << 32 | constant.a;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

bool program_is_valid(const instruction_t *code, uint32_t count, uint32_t input_count)
{
    for (uint32_t i = 0; i < count; i++) {
        instruction_t step = code[i];
        if (step.op >= OP_COUNT || (step.op == OP_INPUT && step.a >= input_count) ||
            (step.op == OP_AXIS && step.a >= PROGRAM_AXES) ||
            (step.op >= OP_FIRST_COMPUTED && (step.a >= i || step.b >= i)))
            return false;
    }
    return true;
}

/* Every computed operation, written once for both runners. x and y are its operands. */
#define OPERATIONS(DO)                     \
    DO(OP_ADD, x + y)                      \
    DO(OP_SUBTRACT, x - y)                 \
    DO(OP_MULTIPLY, (x * y))               \
    DO(OP_DIVIDE, x / y)                   \
    DO(OP_MOD, maths_mod(x, y))            \
    DO(OP_POWER, pow(x, y))                \
    DO(OP_MIN, maths_min(x, y))            \
    DO(OP_MAX, maths_max(x, y))            \
    DO(OP_LESS, x < y ? 1.0 : 0.0)         \
    DO(OP_LESS_OR_EQUAL, x <= y ? 1.0 : 0) \
    DO(OP_EQUAL, x == y ? 1.0 : 0.0)       \
    DO(OP_WHEN, x != 0 ? y : 0.0)          \
    DO(OP_ATAN2, atan2(x, y))              \
    DO(OP_SINE_OF_TURNS, maths_sine(x))    \
    DO(OP_SQRT, sqrt(x))                   \
    DO(OP_ABS, fabs(x))                    \
    DO(OP_FLOOR, floor(x))                 \
    DO(OP_EXP, exp(x))                     \
    DO(OP_LOG, log(x))                     \
    DO(OP_RANDOM, maths_random(bits_of(x + 0.0)))

static double compute(uint32_t op, double x, double y)
{
#define RETURN_RESULT(name, result) \
    case name:                      \
        return result;

    switch (op) {
        OPERATIONS(RETURN_RESULT)
    default:
        return NAN;
    }
}

static void compute_lanes(uint32_t op, const double *restrict xs, const double *restrict ys,
                          double *restrict out)
{
#define FILL_LANES(name, result)                              \
    case name:                                                \
        for (size_t lane = 0; lane < PROGRAM_LANES; lane++) { \
            double x = xs[lane];                              \
            double y = ys[lane];                              \
            (void)y;                                          \
            out[lane] = result;                               \
        }                                                     \
        break;

    switch (op) {
        OPERATIONS(FILL_LANES)
    default:
        break;
    }
}

static double load(instruction_t step, const double *inputs)
{
    if (step.op == OP_CONSTANT)
        return instruction_value(step);
    return step.op == OP_INPUT ? inputs[step.a] : 0;
}

static inline double run_step(instruction_t step, const double *inputs, const double *registers)
{
    return step.op >= OP_FIRST_COMPUTED ? compute(step.op, registers[step.a], registers[step.b])
                                        : load(step, inputs);
}

void program_run(const instruction_t *code, uint32_t count, const double *inputs, double *registers)
{
    for (uint32_t i = 0; i < count; i++)
        registers[i] = run_step(code[i], inputs, registers);
}

void program_run_steps(const instruction_t *code, const uint32_t *steps, size_t count,
                       const double *inputs, double *registers)
{
    for (size_t i = 0; i < count; i++)
        registers[steps[i]] = run_step(code[steps[i]], inputs, registers);
}

void program_load_lanes(const instruction_t *code, uint32_t count, const double *inputs,
                        lanes_t *registers)
{
    for (uint32_t i = 0; i < count; i++) {
        double value = load(code[i], inputs);
        for (size_t lane = 0; code[i].op < OP_AXIS && lane < PROGRAM_LANES; lane++)
            registers[i][lane] = value;
    }
}

void program_run_lanes(const instruction_t *code, uint32_t count, lanes_t *axes, lanes_t *registers)
{
    for (uint32_t i = 0; i < count; i++) {
        instruction_t step = code[i];
        if (step.op >= OP_FIRST_COMPUTED)
            compute_lanes(step.op, registers[step.a], registers[step.b], registers[i]);
        else if (step.op == OP_AXIS)
            memcpy(registers[i], axes[step.a], sizeof(lanes_t));
    }
}
