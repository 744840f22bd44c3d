/* Compiled formulas. A program is straight-line code: instruction i computes register i from
 * earlier registers, so it needs no stack, always ends, and can run on many lanes at once. */
#ifndef COMMON_SCENE_PROGRAM_H
#define COMMON_SCENE_PROGRAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    PROGRAM_LANES = 32,
    /* What differs between lanes: the indices of nested repeats, then a plot's grid steps. */
    PROGRAM_REPEAT_AXES = 4,
    PROGRAM_AXIS_U = PROGRAM_REPEAT_AXES,
    PROGRAM_AXIS_V,
    PROGRAM_AXES,
};

typedef enum {
    OP_CONSTANT, /* a and b hold the low and high bits of a double */
    OP_INPUT,    /* inputs[a] */
    OP_AXIS,     /* the lane's place on axis a */
    OP_FIRST_COMPUTED,
    OP_ADD = OP_FIRST_COMPUTED,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_MOD,
    OP_POWER,
    OP_MIN,
    OP_MAX,
    OP_LESS,
    OP_LESS_OR_EQUAL,
    OP_EQUAL,
    OP_WHEN, /* b if a is not 0, else 0: even if b is not finite */
    OP_ATAN2,
    /* These have one operand, given as both a and b. */
    OP_SINE_OF_TURNS,
    OP_SQRT,
    OP_ABS,
    OP_FLOOR,
    OP_EXP,
    OP_LOG,
    OP_RANDOM,
    OP_COUNT,
} op_t;

typedef struct {
    uint32_t op, a, b;
} instruction_t;

/* A run of instructions within a scene's code. Its registers count from 0. */
typedef struct {
    uint32_t first, count;
} program_t;

typedef double lanes_t[PROGRAM_LANES];

instruction_t instruction_constant(double value);
double instruction_value(instruction_t constant);

/* Whether the code reads only earlier registers and inputs that exist. */
bool program_is_valid(const instruction_t *code, uint32_t count, uint32_t input_count);

/* Runs once, with every axis at 0. */
void program_run(const instruction_t *code, uint32_t count, const double *inputs,
                 double *registers);

/* As program_run(), for the listed instructions alone. */
void program_run_steps(const instruction_t *code, const uint32_t *steps, size_t count,
                       const double *inputs, double *registers);

/* Gives every lane the constants and inputs, which then serve any number of runs. */
void program_load_lanes(const instruction_t *code, uint32_t count, const double *inputs,
                        lanes_t *registers);

/* Runs once for each lane. `axes` has PROGRAM_AXES rows. */
void program_run_lanes(const instruction_t *code, uint32_t count, lanes_t *axes,
                       lanes_t *registers);

#endif
