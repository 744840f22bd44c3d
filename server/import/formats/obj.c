/* Assimp skips an OBJ's indented lines, takes several material files for one, and says nothing of
 * materials that are missing. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "server/import/formats/formats.h"
#include "server/import/sniff.h"

/* Allocates the rest of a line that starts with the keyword, or returns NULL. */
static char *argument_of(const char *line, const char *keyword)
{
    size_t length = strlen(keyword);
    if (line[0] != keyword[0] || strncmp(line, keyword, length) != 0 ||
        (line[length] != ' ' && line[length] != '\t'))
        return NULL;
    const char *start = line + length + strspn(line + length, " \t");
    return memory_copy(start, strcspn(start, "\n"));
}

/* Appends the lines of a text, without spaces at their ends and each with a line feed. */
static void append_lines(buffer_t *out, const buffer_t *text)
{
    const char *end = buffer_text(text) + text->size;
    for (const char *at = buffer_text(text); at < end;) {
        at += strspn(at, " \t");
        size_t length = strcspn(at, "\r\n");
        size_t kept = length;
        while (kept > 0 && isblank((unsigned char)at[kept - 1]))
            kept--;
        if (kept > 0) {
            buffer_append(out, at, kept);
            buffer_append(out, "\n", 1);
        }
        at += length + 1;
    }
}

/* A name may hold spaces, so only its extension shows where the next begins. */
static bool read_libraries(job_t *job, char *names, buffer_t *materials)
{
    bool all = true;
    for (char *name = names, *next; name; name = next) {
        next = strcasestr(name, ".mtl ");
        if (next) {
            next += strlen(".mtl");
            *next++ = '\0';
            next += strspn(next, " \t");
        }
        buffer_t library = {0};
        failure_t why;
        if (!job_read_companion(job, name, &library, &why)) {
            job_warn(job, "the material file %s", why.message);
            all = false;
        }
        strip_byte_order_mark(&library);
        append_lines(materials, &library);
        buffer_free(&library);
    }
    return all;
}

static bool defines(const buffer_t *materials, const char *name)
{
    bool found = false;
    for (const char *at = buffer_text(materials); !found && (at = strstr(at, "newmtl")); at++) {
        char *defined = argument_of(at, "newmtl");
        found = defined && strcmp(defined, name) == 0;
        free(defined);
    }
    return found;
}

static void warn_of_undefined(job_t *job, const buffer_t *file, const buffer_t *materials)
{
    for (const char *at = file->data; (at = strstr(at, "\nusemtl")); at++) {
        char *name = argument_of(at + 1, "usemtl");
        if (name && strcmp(name, "None") != 0 && !defines(materials, name)) /* Blender's "none" */
            job_warn(job, "the material \"%.100s\" is not defined, and is shown plain", name);
        free(name);
    }
}

static void warn_of_map_options(job_t *job, const buffer_t *materials)
{
    for (const char *at = buffer_text(materials); (at = strstr(at, "map_Kd")); at++) {
        char *map = argument_of(at, "map_Kd");
        for (const char *option = map; option && (option = strchr(option, '-')); option++) {
            if (!option[1] || !strchr("os", option[1]) || option[2] != ' ')
                continue;
            char *rest;
            float u = strtof(option + 2, &rest);
            float plain = option[1] == 's' ? 1 : 0;
            if (rest > option + 2 && (u != plain || strtof(rest, NULL) != plain))
                job_warn(job, "the scale and offset of the texture \"%.200s\" are left out", map);
        }
        free(map);
    }
}

/* The format has no end mark, but a cut usually leaves a face short of corners, or vertices that
 * no face follows. */
static bool check_ending(job_t *job, const buffer_t *file)
{
    const char *text = file->data;
    const char *line = text + file->size - 1;
    while (line > text && line[-1] != '\n')
        line--;
    int words = 0;
    for (const char *at = line; *(at += strspn(at, " \t\n")); at += strcspn(at, " \t\n"))
        words++;
    if (line[0] == 'f' && words < 4)
        return fail(job->err, CUT_SHORT);
    if (!strstr(text, "\nf") && !strstr(text, "\nl") && !strstr(text, "\np"))
        job_warn(job, "it has no faces, and is shown as points; the file may be cut short");
    else if (line[0] == 'v')
        job_warn(job, "it ends with vertices that no face uses; the file may be cut short");
    return true;
}

bool obj_mend(job_t *job, buffer_t *file, buffer_t *materials)
{
    buffer_t mended = {0};
    buffer_append_text(&mended, "mtllib " OBJ_MATERIALS "\n");
    append_lines(&mended, file);
    buffer_free(file);
    *file = mended;

    bool any_named = strstr(file->data, "\nmtllib");
    bool all_read = true;
    for (char *at = file->data; (at = strstr(at, "\nmtllib")); at++) {
        char *names = argument_of(at + 1, "mtllib");
        all_read &= !names || read_libraries(job, names, materials);
        at[1] = '#';
        free(names);
    }
    if (any_named && all_read)
        warn_of_undefined(job, file, materials);
    warn_of_map_options(job, materials);

    if (strstr(file->data, "\ncstype"))
        job_warn(job, "its free-form curves and surfaces are left out; export them as polygons");
    return check_ending(job, file);
}
