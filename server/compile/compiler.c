#include "server/compile/compiler.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "server/compile/suggest.h"

bool compiler_blame(compiler_t *compiler, const json_t *value, long place)
{
    source_place(&compiler->source, value, place, compiler->err);
    return false;
}

bool refuse_type(compiler_t *compiler, const json_t *value, const char *expected)
{
    static const char *const kinds[] = {
        [JSON_MISSING] = "nothing", [JSON_NULL] = "null",    [JSON_FALSE] = "false",
        [JSON_TRUE] = "true",       [JSON_ARRAY] = "a list", [JSON_OBJECT] = "an object",
    };
    json_type_t type = json_type(value);
    if (type == JSON_STRING)
        return refuse(compiler, value, "expected %s, got \"%.64s\"", expected, json_string(value));
    if (type == JSON_NUMBER)
        return refuse(compiler, value, "expected %s, got %g", expected, json_number(value));
    return refuse(compiler, value, "expected %s, got %s", expected, kinds[type]);
}

bool refuse_formula(compiler_t *compiler, const json_t *value, const formula_error_t *error)
{
    JSON_FOR_EACH (named, compiler->named_formulas) {
        if (json_string(named) == error->text)
            value = named;
    }
    *compiler->err = error->failure;
    return compiler_blame(
        compiler, value, json_string(value) == error->text ? (long)error->offset : SOURCE_AT_VALUE);
}

void compiler_warn(compiler_t *compiler, const json_t *value, const char *message)
{
    enum { MOST_WARNINGS = 50 };
    if (BUFFER_COUNT(&compiler->out->warnings, failure_t) == MOST_WARNINGS)
        return;
    failure_t *warning = BUFFER_PUSH(&compiler->out->warnings, failure_t);
    failure_set(warning, "%s", message);
    source_place(&compiler->source, value, SOURCE_AT_VALUE, warning);
}

uint32_t compiler_text(compiler_t *compiler, const char *text)
{
    intern_t *strings = &compiler->strings;
    return intern_offset(strings, intern_add(strings, text, strlen(text) + 1));
}

program_t compiler_keep(compiler_t *compiler, emitter_t *emitter)
{
    program_t program = {(uint32_t)BUFFER_COUNT(&compiler->code, instruction_t),
                         (uint32_t)BUFFER_COUNT(&emitter->code, instruction_t)};
    buffer_append(&compiler->code, emitter->code.data, emitter->code.size);
    buffer_free(&emitter->code);
    return program;
}

bool compiler_emit(compiler_t *compiler, const json_t *owner, const group_t *groups,
                   program_t *program)
{
    unsigned uses = 0;
    for (const group_t *group = groups; group->values; group++) {
        for (size_t i = 0; i < group->count; i++)
            uses |= expr_uses(&compiler->graph, group->values[i]);
    }

    emitter_t own = emitter_begin(&compiler->graph, &compiler->shared);
    emitter_t *emitter = uses & USES_AXIS ? &own : &compiler->shared;
    for (const group_t *group = groups; group->values; group++) {
        for (size_t i = 0; i < group->count; i++)
            group->values[i] = emit(emitter, group->values[i]);
    }
    *program = own.code.size ? compiler_keep(compiler, &own) : (program_t){0};
    if (program->count > SCENE_MAX_SWEEP_CODE)
        return refuse(compiler, owner, "its formulas pass the limit of %d operations",
                      SCENE_MAX_SWEEP_CODE);
    return true;
}

bool compiler_count_work(compiler_t *compiler, const json_t *owner, program_t program,
                         uint64_t runs)
{
    enum { MAX_FRAME_OPERATIONS = 200000000 };
    compiler->frame_operations += program.count * runs;
    return compiler->frame_operations <= MAX_FRAME_OPERATIONS ||
           refuse(
               compiler, owner,
               "over all copies and points, the formulas pass the limit of %d operations a frame",
               MAX_FRAME_OPERATIONS);
}

uint32_t compiler_asset(compiler_t *compiler, const imported_t *imported, uint32_t number)
{
    if (number == 0 || number > BUFFER_COUNT(&imported->assets, asset_pair_t))
        return 0;
    const asset_pair_t *pair = &BUFFER_ITEMS(&imported->assets, asset_pair_t)[number - 1];
    scene_asset_t record;
    for (int detail = 0; detail < DETAIL_COUNT; detail++) {
        const asset_t *file = pair->versions[detail];
        record.versions[detail].name = compiler_text(compiler, file->name);
        record.versions[detail].size = (uint32_t)asset_size(file);
        record.versions[detail].sent_size = (uint32_t)file->bytes.size;
    }
    uint32_t index = intern_add(&compiler->assets, &record, sizeof record);
    if (index == BUFFER_COUNT(&compiler->out->assets, asset_pair_t))
        buffer_append(&compiler->out->assets, pair, sizeof *pair);
    return index + 1;
}

bool compiler_add_part(compiler_t *compiler, const json_t *owner, part_t part, const look_t *look)
{
    const group_t groups[] = {{part.from, 3}, {part.to, 3}, {part.size, 3}, {part.color, 4}, {0}};
    if (part.node >= BUFFER_COUNT(&compiler->nodes, node_t))
        return refuse(compiler, owner, "the imported model is damaged");
    uint32_t copies = BUFFER_ITEMS(&compiler->nodes, node_t)[part.node].copies;
    compiler->part_copies += copies;
    if (compiler->part_copies > SCENE_MAX_PARTS)
        return refuse(compiler, owner, "a scene may show at most %d meshes", SCENE_MAX_PARTS);
    if (!compiler_emit(compiler, owner, groups, &part.program) ||
        !compiler_count_work(compiler, owner, part.program, copies))
        return false;
    part.look = intern_add(&compiler->looks, look, sizeof *look);
    buffer_append(&compiler->parts, &part, sizeof part);
    return true;
}

/* Refuses a key or word that is none of `known`, with the nearest or else all of them. */
static bool refuse_unknown(compiler_t *compiler, const json_t *value, const char *typed,
                           keys_t known, long place)
{
    suggestion_t near = {.typed = typed};
    suggestion_consider_all(&near, known.names, known.count);
    buffer_t help = {0};
    buffer_append_text(&help, near.text);
    for (size_t i = 0; !near.text[0] && i < known.count; i++) {
        if (known.names[i]) {
            buffer_append_text(&help, help.size ? ", " : "; expected one of ");
            buffer_append_text(&help, known.names[i]);
        }
    }
    failure_set(compiler->err, "unknown %s \"%.64s\"%s", place == SOURCE_AT_KEY ? "key" : "value",
                typed, buffer_text(&help));
    buffer_free(&help);
    return compiler_blame(compiler, value, place);
}

bool read_members(compiler_t *compiler, const json_t *object, keys_t keys, const json_t **found)
{
    memset((void *)found, 0, keys.count * sizeof(const json_t *));
    if (object && json_type(object) != JSON_OBJECT)
        return refuse_type(compiler, object, "an object, {...}");
    JSON_FOR_EACH (member, object) {
        const char *key = json_key(member);
        size_t i = 0;
        while (i < keys.count && (*keys.names[i] != *key || strcmp(keys.names[i], key) != 0))
            i++;
        if (i == keys.count)
            return refuse_unknown(compiler, member, key, keys, SOURCE_AT_KEY);
        if (found[i])
            return refuse_key(compiler, member, "\"%s\" is given twice", key);
        found[i] = member;
    }
    return true;
}

bool read_table(compiler_t *compiler, const json_t *object, size_t limit)
{
    if (object && json_type(object) != JSON_OBJECT)
        return refuse_type(compiler, object, "an object, {...}");
    if (json_count(object) > limit)
        return refuse(compiler, object, "expected at most %zu entries, got %zu", limit,
                      json_count(object));
    JSON_FOR_EACH (member, object) {
        if (json_get(object, json_key(member)) != member)
            return refuse_key(compiler, member, "\"%.64s\" is given twice", json_key(member));
    }
    return true;
}

bool read_text(compiler_t *compiler, const json_t *value, size_t limit, const char **out)
{
    if (!value)
        return true;
    const char *text = json_string(value);
    if (!text)
        return refuse_type(compiler, value, "text in quotes");
    if (strlen(text) >= limit)
        return refuse(compiler, value, "expected at most %zu bytes of text", limit - 1);
    *out = text;
    return true;
}

bool read_flag(compiler_t *compiler, const json_t *value, uint32_t *out)
{
    json_type_t type = json_type(value);
    if (type == JSON_TRUE || type == JSON_FALSE)
        *out = type == JSON_TRUE;
    else if (value)
        return refuse_type(compiler, value, "true or false");
    return true;
}

bool read_word(compiler_t *compiler, const json_t *value, keys_t words, uint32_t *out)
{
    const char *word = NULL;
    if (!read_text(compiler, value, SCENE_MAX_NAME, &word) || !word)
        return !value;
    for (uint32_t i = 0; i < words.count; i++) {
        if (words.names[i] && strcasecmp(words.names[i], word) == 0) {
            *out = i;
            return true;
        }
    }
    return refuse_unknown(compiler, value, word, words, SOURCE_AT_VALUE);
}

bool read_import(compiler_t *compiler, const json_t *value, import_kind_t kind,
                 const imported_t **out)
{
    const char *path = NULL;
    if (!read_text(compiler, value, PATH_MAX, &path) || !path)
        return !value;
    *out = compiler->files->import(compiler->files->context, kind, path, compiler->err);
    return *out ||
           refuse(compiler, value, "cannot use \"%.200s\": %s", path, compiler->err->message);
}

bool read_formula(compiler_t *compiler, const json_t *value, expr_t *out)
{
    graph_t *graph = &compiler->graph;
    formula_error_t error;
    switch (json_type(value)) {
    case JSON_MISSING:
        return true;
    case JSON_NUMBER:
        if (fabs(json_number(value)) > CHANNEL_UNBOUNDED)
            return refuse_type(compiler, value, "a number from -1e12 to 1e12");
        *out = expr_constant(graph, json_number(value));
        return true;
    case JSON_STRING:
        if (!formula_parse(&compiler->scope, json_string(value), out, &error))
            return refuse_formula(compiler, value, &error);
        if (!expr_uses(graph, *out) && !isfinite(expr_value(graph, *out)))
            compiler_warn(compiler, value, "this formula never has a finite value");
        return true;
    default:
        return refuse_type(compiler, value, "a number or a formula");
    }
}

static bool check_length(compiler_t *compiler, const json_t *array, size_t count)
{
    if (!array)
        return true;
    if (json_type(array) != JSON_ARRAY)
        return refuse_type(compiler, array,
                           count == 2 ? "a list of 2, [a, b]" : "a list of 3, [x, y, z]");
    size_t given = json_count(array);
    if (given != count)
        return refuse(compiler, array, "expected a list of %zu, got %zu%s", count, given,
                      given > count ? " (is there a decimal comma? Write 0.5, not 0,5)" : "");
    return true;
}

bool read_formulas(compiler_t *compiler, const json_t *array, size_t count, expr_t *out)
{
    if (!check_length(compiler, array, count))
        return false;
    JSON_FOR_EACH (item, array) {
        if (!read_formula(compiler, item, out++))
            return false;
    }
    return true;
}

bool read_scale(compiler_t *compiler, const json_t *value, expr_t out[3])
{
    if (!value || json_type(value) == JSON_ARRAY)
        return read_formulas(compiler, value, 3, out);
    if (!read_formula(compiler, value, &out[0]))
        return false;
    out[1] = out[2] = out[0];
    return true;
}

bool read_constant(compiler_t *compiler, const json_t *value, double min, double max, double *out)
{
    expr_t expr = EXPR_ZERO;
    if (!read_formula(compiler, value, &expr) || !value)
        return !value;
    if (expr_uses(&compiler->graph, expr))
        return refuse(compiler, value,
                      "expected a fixed number: this cannot depend on t, a parameter or an index");
    double number = expr_value(&compiler->graph, expr);
    if (!(number >= min && number <= max))
        return refuse(compiler, value, "expected %g to %g, got %g", min, max, number);
    *out = number;
    return true;
}

bool read_constants(compiler_t *compiler, const json_t *array, size_t count, double *out)
{
    if (!check_length(compiler, array, count))
        return false;
    JSON_FOR_EACH (item, array) {
        if (!read_constant(compiler, item, -CHANNEL_UNBOUNDED, CHANNEL_UNBOUNDED, out++))
            return false;
    }
    return true;
}

bool read_whole(compiler_t *compiler, const json_t *value, uint32_t min, uint32_t max,
                uint32_t *out)
{
    double number = 0;
    if (!read_constant(compiler, value, min, max, &number) || !value)
        return !value;
    if (number != floor(number))
        return refuse(compiler, value, "expected a whole number, got %g", number);
    *out = (uint32_t)number;
    return true;
}
