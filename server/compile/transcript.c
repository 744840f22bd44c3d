#include "server/compile/transcript.h"

#include <string.h>

enum { FIELD_UNIFORM_SCALE = 9, FIELD_COUNT };

/* The mentions of all of a node's formulas. */
typedef struct {
    const char *texts[FIELD_COUNT];
    size_t ends[FIELD_COUNT]; /* of each text's mentions */
    buffer_t mentions;        /* mention_t */
} draft_t;

static void note_formula(compiler_t *compiler, const json_t *value, int field, draft_t *draft)
{
    const char *text = json_string(value);
    if (!text)
        return;
    draft->texts[field] = formula_mentions(&compiler->scope, text, &draft->mentions);
    draft->ends[field] = BUFFER_COUNT(&draft->mentions, mention_t);
}

static void note_formulas(compiler_t *compiler, const node_source_t *source, draft_t *draft)
{
    for (int key = NODE_POSITION; key <= NODE_SCALE; key++) {
        int field = 3 * (key - NODE_POSITION);
        JSON_FOR_EACH (item, source->found[key])
            note_formula(compiler, item, field++, draft);
    }
    note_formula(compiler, source->found[NODE_SCALE], FIELD_UNIFORM_SCALE, draft);
}

static void append_on_one_line(buffer_t *out, const char *text, size_t length)
{
    char *added = buffer_extend(out, length);
    for (size_t i = 0; i < length; i++)
        added[i] = (char)(strchr("\t\n\v\f\r", text[i]) ? ' ' : text[i]);
}

static void write_draft(const draft_t *draft, const uint32_t *refs, buffer_t *out)
{
    const mention_t *mentions = BUFFER_ITEMS(&draft->mentions, mention_t);
    size_t next = 0;
    for (int field = 0; field < FIELD_COUNT; field++) {
        const char *text = draft->texts[field];
        if (!text)
            continue;
        size_t done = 0;
        buffer_append_number(out, field, 1);
        for (; next < draft->ends[field]; next++) {
            append_on_one_line(out, text + done, mentions[next].offset - done);
            buffer_append_text(out, "{");
            buffer_append(out, text + mentions[next].offset, mentions[next].length);
            buffer_append_text(out, ":");
            buffer_append_number(out, refs[next], 10);
            buffer_append_text(out, "}");
            done = mentions[next].offset + mentions[next].length;
        }
        append_on_one_line(out, text + done, strlen(text + done));
        buffer_append_text(out, "\n");
    }
}

bool emit_with_transcript(compiler_t *compiler, const node_source_t *source, node_t *node)
{
    draft_t draft = {0};
    if (node->name && compiler->transcript_count < TRANSCRIPT_MAX_NODES)
        note_formulas(compiler, source, &draft);

    size_t count = BUFFER_COUNT(&draft.mentions, mention_t);
    buffer_t values = {0};
    for (size_t i = 0; i < count; i++)
        *BUFFER_PUSH(&values, uint32_t) = BUFFER_ITEMS(&draft.mentions, mention_t)[i].value;
    const group_t groups[] = {{node->position, 3},
                              {node->rotation, 3},
                              {node->scale, 3},
                              {&node->visible, 1},
                              {BUFFER_ITEMS(&values, uint32_t), count},
                              {0}};
    bool emitted = compiler_emit(compiler, source->object, groups, &node->program);

    if (emitted && count > 0) {
        buffer_t text = {0};
        write_draft(&draft, BUFFER_ITEMS(&values, uint32_t), &text);
        node->transcript = compiler_text(compiler, text.data);
        compiler->transcript_count++;
        buffer_free(&text);
    }
    buffer_free(&values);
    buffer_free(&draft.mentions);
    return emitted;
}
