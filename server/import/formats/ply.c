/* Assimp reads past the end of a PLY that is cut short, so its data is walked first. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "server/import/formats/formats.h"

/* A property, or with a width of 0 the start of an element. Widths are in bytes. */
typedef struct {
    uint64_t count;
    size_t width, length_width; /* the second is 0 unless it is a list */
} field_t;

typedef struct {
    const char *at, *end;
    bool text, big_endian;
} walker_t;

static size_t width_of(const char *type)
{
    if (strstr(type, "char") || strstr(type, "int8"))
        return 1;
    if (strstr(type, "short") || strstr(type, "16"))
        return 2;
    return strstr(type, "double") || strstr(type, "64") ? 8 : 4;
}

static bool is_plain(const char *text)
{
    while (isgraph((unsigned char)*text) || isblank((unsigned char)*text))
        text++;
    return !*text;
}

static bool read_header(const char *line, const char *end, walker_t *walker, buffer_t *fields,
                        failure_t *err)
{
    for (; line < end; line += strcspn(line, "\r\n") + 1) {
        char text[256];
        char words[2][32];
        snprintf(text, sizeof text, "%.*s", (int)strcspn(line, "\r\n"), line);
        if (!is_plain(text) && !strstr(text, "comment") && !strstr(text, "obj_info"))
            return fail(err, "its header has a character that is not ASCII, in \"%s\"", text);
        if (sscanf(text, " format %31s", words[0]) == 1) {
            walker->text = strcmp(words[0], "ascii") == 0;
            walker->big_endian = strstr(words[0], "big");
        } else if (sscanf(text, " element %*s %31s", words[0]) == 1) {
            *BUFFER_PUSH(fields, field_t) = (field_t){.count = strtoull(words[0], NULL, 10)};
        } else if (sscanf(text, " property list %31s %31s", words[0], words[1]) == 2) {
            *BUFFER_PUSH(fields, field_t) = (field_t){0, width_of(words[1]), width_of(words[0])};
        } else if (sscanf(text, " property %31s", words[0]) == 1) {
            *BUFFER_PUSH(fields, field_t) = (field_t){.width = width_of(words[0])};
        }
    }
    return true;
}

static bool skip_values(walker_t *walker, uint64_t count, size_t width)
{
    if (!walker->text) {
        bool present = count <= (size_t)(walker->end - walker->at) / width;
        walker->at += present ? count * width : 0;
        return present;
    }
    for (; count > 0; count--) {
        while (isspace((unsigned char)*walker->at))
            walker->at++;
        if (!*walker->at)
            return false;
        while (*walker->at && !isspace((unsigned char)*walker->at))
            walker->at++;
    }
    return true;
}

static bool skip_field(walker_t *walker, const field_t *field)
{
    const char *start = walker->at;
    size_t width = field->length_width;
    if (width == 0)
        return skip_values(walker, 1, field->width);
    if (!skip_values(walker, 1, width))
        return false;
    uint64_t length = walker->text ? strtoull(start, NULL, 10) : 0;
    for (size_t i = 0; !walker->text && i < width; i++)
        length = length << 8 | (uint8_t)start[walker->big_endian ? i : width - 1 - i];
    return skip_values(walker, length, field->width);
}

static bool is_whole(walker_t *walker, const field_t *fields, size_t count)
{
    for (size_t element = 0, next; element < count; element = next) {
        for (next = element + 1; next < count && fields[next].width > 0;)
            next++;
        for (uint64_t i = 0; next > element + 1 && i < fields[element].count; i++) {
            for (size_t field = element + 1; field < next; field++) {
                if (!skip_field(walker, &fields[field]))
                    return false;
            }
        }
    }
    return true;
}

bool ply_mend(job_t *job, buffer_t *file)
{
    const char *mark = strstr(file->data, "end_header");
    const char *newline = mark ? strchr(mark, '\n') : NULL;
    if (!newline)
        return fail(job->err, CUT_SHORT);
    size_t header = (size_t)(newline - file->data);
    walker_t walker = {newline + 1, file->data + file->size};
    buffer_t fields = {0};
    bool sound =
        read_header(file->data, mark, &walker, &fields, job->err) &&
        (is_whole(&walker, BUFFER_ITEMS(&fields, field_t), BUFFER_COUNT(&fields, field_t)) ||
         fail(job->err, CUT_SHORT));
    buffer_free(&fields);
    if (!sound)
        return false;
    const char *faces = memmem(file->data, header, "element face", 12);
    if (faces && faces < mark && memmem(faces, (size_t)(mark - faces), " red", 4))
        job_warn(job, "the colours of its faces are left out; export them as vertex colours");
    if (memmem(file->data, header, " f_dc_0", 7))
        job_warn(job, "it holds Gaussian splats, which are shown as plain points");

    /* Assimp drops a line feed that follows the header's end, taking it for half of a CRLF. */
    if (!walker.text && newline[1] == '\n' && newline[-1] != '\r') {
        buffer_extend(file, 1);
        memmove(file->data + header + 1, file->data + header, file->size - header - 1);
        file->data[header] = '\r';
    }
    return true;
}
