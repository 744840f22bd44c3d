/* The selected node's formulas, with each name's present value beside it.
 * server/compile/transcript.h describes what is read here. */
#include <math.h>
#include <string.h>

#include "client/core/teach/views.h"

#define INDENT 2
#define SPACING 1.12F
#define MOST_LINES 7

typedef struct {
    pen_t *pen;
    sweep_t sweep;
    uint32_t ref_count;
    bool cut; /* it has run out of lines */
} writer_t;

/* Returns false once there is no more room. */
static bool make_room(writer_t *writer, float columns)
{
    pen_t *pen = writer->pen;
    if (!writer->cut && pen->line >= (MOST_LINES - 1) * SPACING &&
        pen->column + columns + 1 > pen->room) {
        pen_write(pen, "…", COLOR_QUIET);
        writer->cut = true;
    }
    if (!writer->cut)
        pen_make_room(pen, columns, INDENT, SPACING);
    return !writer->cut;
}

/* The width holds still while the value changes, or the panel would wrap anew and jolt the scene.
 * Only t, which never comes back, grows wider in order to keep its decimals. */
static void write_value(writer_t *writer, const char *name, uint32_t ref, color_t plate)
{
    pen_t *pen = writer->pen;
    double value = ref < writer->ref_count ? sweep_value(&writer->sweep, ref, 0) : 0;
    words_t digits = strcmp(name, "t") == 0 ? words_fixed(value, 2) : words_entry(value, 1);
    size_t length = strlen(digits.text);
    float columns = (float)(length > NUMBER_COLUMNS ? length : NUMBER_COLUMNS) + 0.4F;
    float padding = plate ? 0.2F : 0;
    float width = (float)words_columns(name, strlen(name)) + columns + 2 * padding;
    if (!make_room(writer, width))
        return;
    if (plate)
        pen_box(pen, (area_t){pen->column, pen->line, width, 1}, plate);
    pen->column += padding;
    pen_write(pen, name, COLOR_INK);
    pen_write_right(pen, digits.text, columns, COLOR_LIVE);
    pen->column += padding;
}

/* Reads "{name:REF}", and returns what follows. */
static const char *write_mention(writer_t *writer, const char *text)
{
    char name[SCENE_MAX_NAME] = "";
    size_t length = strcspn(++text, ":\n");
    memcpy(name, text, length < sizeof name ? length : 0);
    uint32_t ref = 0;
    for (text += length + (text[length] == ':'); *text >= '0' && *text <= '9'; text++)
        ref = 10 * ref + (uint32_t)(*text - '0');
    write_value(writer, words_shortened(name, 12).text, ref, COLOR_CHIP);
    return text + (*text == '}');
}

/* One word, number or sign, as a mathematician would set it. Returns what follows. */
static const char *write_token(writer_t *writer, const char *text)
{
    enum { LONGEST = 16 };
    size_t length = strcspn(text, "{\n *+-/%^,()<>=");
    length = length > 0 ? length : 1;
    char token[WORDS_MAX] = "";
    memcpy(token, text, length < sizeof token ? length : sizeof token - 1);
    words_t words = words_shortened(token, LONGEST);
    if (*text == '*' || strcmp(token, "pi") == 0)
        words = *text == '*' ? (words_t){"·"} : (words_t){"π"};
    if (*text == ' ')
        writer->pen->column += text[1] == '*' || text[-1] == '*' || text[1] == ' ' ? 0 : 0.5F;
    else if (make_room(writer, (float)words_columns(words.text, strlen(words.text))))
        pen_write(writer->pen, words.text, COLOR_INK);
    return text + length;
}

static const char *write_piece(writer_t *writer, const char *text)
{
    return *text == '{' ? write_mention(writer, text) : write_token(writer, text);
}

/* Lines break at the author's spaces, unless what lies between two is longer than a line. */
static void keep_together(writer_t *writer, const char *text)
{
    pen_t ruler = {.room = INFINITY};
    pen_t *pen = writer->pen;
    writer->pen = &ruler;
    while (*text && *text != '\n' && *text != ' ')
        text = write_piece(writer, text);
    writer->pen = pen;
    if (INDENT + ruler.column <= pen->room)
        make_room(writer, ruler.column);
}

void formulas_write(const findings_t *findings, pen_t *pen)
{
    static const char *const fields[] = {"x",     "y",       "z",       "rot x",   "rot y",
                                         "rot z", "scale x", "scale y", "scale z", "scale"};
    const moment_t *moment = findings->moment;
    const node_t *node = scene_node_of(moment->scene, moment->selected);
    const uint32_t *refs[] = {node->position, node->rotation, node->scale, node->scale};
    writer_t writer = {pen, .ref_count = node->program.count ? node->program.count
                                                             : moment->scene->header->shared.count};
    sweep_one_copy(&writer.sweep, &moment->pose->registers, node,
                   moment->selected - node->first_id);

    const char *text = scene_text(moment->scene, node->transcript);
    while (*text >= '0' && *text <= '9') {
        int field = *text++ - '0';
        pen_write(pen, fields[field], field < 9 ? axis_colors[field % 3] : COLOR_INK);
        pen_write_right(pen, "=", 1.3F, COLOR_INK);
        pen->column += 0.3F;
        bool is_one_name = *text == '{' && strcspn(text, "}") + 1 == strcspn(text, "\n");
        while (*text && *text != '\n') {
            if (text[-1] == ' ' && *text != ' ')
                keep_together(&writer, text);
            text = write_piece(&writer, text);
        }
        pen->column += 0.2F;
        if (!is_one_name)
            write_value(&writer, "=", refs[field / 3][field % 3], 0);
        text += *text == '\n';
        if (!*text || !make_room(&writer, pen->room))
            break;
        pen->column = 0;
    }
}
