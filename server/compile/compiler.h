/* The compiler's working state, and the readers of single values that its parts share.
 *
 * Every reader accepts a missing value (NULL), and then leaves its output as it is. On failure it
 * leaves a message that points at the value. */
#ifndef SERVER_COMPILE_COMPILER_H
#define SERVER_COMPILE_COMPILER_H

#include "common/base/memory.h"
#include "server/compile/compile.h"
#include "server/compile/formula.h"
#include "server/compile/source.h"

typedef struct {
    source_t source;
    const compile_files_t *files;
    compiled_t *out;
    failure_t *err;

    graph_t graph;
    scope_t scope;
    const json_t *named_formulas;
    emitter_t shared;

    scene_header_t header;
    channel_t channels[CHANNEL_MAX];
    uint32_t channel_count;
    buffer_t code, nodes, parts, bindings, actions;
    buffer_t rigs, limbs, tracks, bones, numbers;
    buffer_t unnamed; /* models.c's */
    intern_t looks, strings, node_names, assets;
    uint32_t id_count, label_count, transcript_count;
    uint64_t plot_points, frame_operations, part_copies;
} compiler_t;

/* The members that an object may have. */
typedef struct {
    const char *const *names;
    size_t count;
} keys_t;
#define KEYS(array) ((keys_t){array, COUNT_OF(array)})

/* Puts the value's place before the message already in `err`. Returns false. */
bool compiler_blame(compiler_t *compiler, const json_t *value, long place);

#define refuse(compiler, value, ...)                                                              \
    (failure_set((compiler)->err, __VA_ARGS__), compiler_blame(compiler, value, SOURCE_AT_VALUE), \
     false)
#define refuse_key(compiler, value, ...)                                                        \
    (failure_set((compiler)->err, __VA_ARGS__), compiler_blame(compiler, value, SOURCE_AT_KEY), \
     false)

/* Says "expected ..., got ...". Returns false. */
bool refuse_type(compiler_t *compiler, const json_t *value, const char *expected);

/* Reports a formula's error, at `value` or in the named formula where it lies. Returns false. */
bool refuse_formula(compiler_t *compiler, const json_t *value, const formula_error_t *error);

void compiler_warn(compiler_t *compiler, const json_t *value, const char *message);

/* Adds text to the scene and returns its offset. */
uint32_t compiler_text(compiler_t *compiler, const char *text);

/* Adds one of an import's assets to the scene, and returns its number there. 0 stays 0. */
uint32_t compiler_asset(compiler_t *compiler, const imported_t *imported, uint32_t number);

/* Adds a part, whose refs are still expressions, and its look. */
bool compiler_add_part(compiler_t *compiler, const json_t *owner, part_t part, const look_t *look);

/* Moves an emitter's code into the scene. */
program_t compiler_keep(compiler_t *compiler, emitter_t *emitter);

/* Turns a record's expressions into refs, in place: `groups` lists each array of them and its
 * length, and ends with NULL. Where any differs between copies, they get a program of their own. */
typedef struct {
    uint32_t *values;
    size_t count;
} group_t;
bool compiler_emit(compiler_t *compiler, const json_t *owner, const group_t *groups,
                   program_t *program);

/* Counts a program that runs `runs` times a frame, and refuses more than a screen could draw. */
bool compiler_count_work(compiler_t *compiler, const json_t *owner, program_t program,
                         uint64_t runs);

/* Needs the finished scene (cues.c). If `lenient`, a cue with a mistake is skipped with a warning.
 */
bool compile_cues(compiler_t *compiler, const json_t *list, bool lenient);

/* Sorts an object's members into `found`, in the order of `keys`. Refuses any other member. */
bool read_members(compiler_t *compiler, const json_t *object, keys_t keys, const json_t **found);

/* An object whose keys the user chooses: at most `limit`, none twice. */
bool read_table(compiler_t *compiler, const json_t *object, size_t limit);

bool read_text(compiler_t *compiler, const json_t *value, size_t limit, const char **out);
bool read_flag(compiler_t *compiler, const json_t *value, uint32_t *out);

/* One of some words, in any letter case. NULL words are skipped. */
bool read_word(compiler_t *compiler, const json_t *value, keys_t words, uint32_t *out);

/* The path of a model or a picture. */
bool read_import(compiler_t *compiler, const json_t *value, import_kind_t kind,
                 const imported_t **out);

/* A number or a formula. */
bool read_formula(compiler_t *compiler, const json_t *value, expr_t *out);
bool read_formulas(compiler_t *compiler, const json_t *array, size_t count, expr_t *out);

/* Three formulas, or one for all three. */
bool read_scale(compiler_t *compiler, const json_t *value, expr_t out[3]);

/* A number, or a formula of constants. */
bool read_constant(compiler_t *compiler, const json_t *value, double min, double max, double *out);
bool read_constants(compiler_t *compiler, const json_t *array, size_t count, double *out);
bool read_whole(compiler_t *compiler, const json_t *value, uint32_t min, uint32_t max,
                uint32_t *out);

#endif
