#include "server/import/sniff.h"

#include <stdint.h>

#include "common/base/memory.h"
#include "server/import/job.h"

enum { NEAR = 4096 };

static bool starts_with(const buffer_t *file, const char *prefix)
{
    const char *text = file->data + strspn(file->data, " \t\r\n");
    return strncasecmp(text, prefix, strlen(prefix)) == 0;
}

static bool has_near_start(const buffer_t *file, const char *text)
{
    return memmem(file->data, file->size < NEAR ? file->size : NEAR, text, strlen(text));
}

static bool has_near_end(const buffer_t *file, const char *text, size_t reach)
{
    reach = file->size < reach ? file->size : reach;
    return memmem(file->data + file->size - reach, reach, text, strlen(text));
}

static uint64_t number_at(const buffer_t *file, size_t offset, size_t width)
{
    uint64_t number = 0;
    if (offset + width <= file->size)
        memcpy(&number, file->data + offset, width);
    return number;
}

static bool is_text(const buffer_t *file)
{
    return !memchr(file->data, '\0', file->size < NEAR ? file->size : NEAR);
}

static uint64_t binary_stl_size(const buffer_t *file)
{
    return STL_HEADER + STL_TRIANGLE * number_at(file, STL_HEADER - 4, 4);
}

bool stl_is_binary(const buffer_t *file)
{
    return file->size > STL_HEADER && binary_stl_size(file) == file->size;
}

void strip_byte_order_mark(buffer_t *file)
{
    if (file->size >= 3 && memcmp(file->data, "\xef\xbb\xbf", 3) == 0) {
        memmove(file->data, file->data + 3, file->size - 3);
        buffer_truncate(file, file->size - 3);
    }
}

/* What people download in place of a model. */
static const char *name_impostor(const buffer_t *file)
{
    static const char *const signs[][2] = {
        {"\x89PNG", "a PNG picture"},
        {"\xff\xd8\xff", "a JPEG picture"},
        {"%PDF", "a PDF document"},
        {"\x1f\x8b", "gzip-compressed; unpack it first"},
        {"BLENDER", "a Blender project; export it as glTF"},
        {"ISO-10303", "a STEP file; export it as glTF or STL"},
        {"<!doctype html", "a web page; download the model itself"},
        {"<html", "a web page; download the model itself"},
        {"version https://git-lfs", "a Git LFS pointer; fetch the model itself"},
        {"\xff\xfe", "UTF-16 text; save it as UTF-8"},
        {"\xfe\xff", "UTF-16 text; save it as UTF-8"},
    };
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (starts_with(file, signs[i][0]))
            return signs[i][1];
    }
    return NULL;
}

static bool has_obj_vertex(const char *text)
{
    for (const char *at = text; *(at += strspn(at, " \t\r\n")); at += strcspn(at, "\r\n")) {
        if (at[0] == 'v' && (at[1] == ' ' || at[1] == '\t'))
            return true;
    }
    return false;
}

static model_format_t recognise(const buffer_t *file)
{
    if (strncmp(file->data, "glTF", 4) == 0)
        return FORMAT_GLB;
    if (starts_with(file, "ply") && has_near_start(file, "format"))
        return FORMAT_PLY;
    if (starts_with(file, "Kaydara FBX") || has_near_start(file, "FBXHeaderExtension"))
        return FORMAT_FBX;
    if (starts_with(file, "PK\x03\x04"))
        return FORMAT_3MF;
    if (!is_text(file))
        return FORMAT_NONE;
    if (has_near_start(file, "<COLLADA"))
        return FORMAT_DAE;
    if (starts_with(file, "{"))
        return FORMAT_GLTF;
    if (starts_with(file, "solid"))
        return FORMAT_STL;
    return has_obj_vertex(file->data) ? FORMAT_OBJ : FORMAT_NONE;
}

static bool is_fbx_whole(const buffer_t *file)
{
    enum { VERSION_AT = 23, FIRST_RECORD = 27, WIDE_FROM = 7500 };
    if (is_text(file)) {
        long depth = 0;
        for (const char *at = file->data; (at = strpbrk(at, "{}")); at++)
            depth += *at == '{' ? 1 : -1;
        return depth <= 0;
    }
    size_t width = number_at(file, VERSION_AT, 4) >= WIDE_FROM ? 8 : 4;
    for (uint64_t at = FIRST_RECORD, end; at < file->size && at + 3 * width < file->size;
         at = end) {
        end = number_at(file, at, width);
        if (end <= at)
            return true;
    }
    return false;
}

static bool is_whole(const buffer_t *file, model_format_t format)
{
    enum { ZIP_DIRECTORY_REACH = 1 << 17 };
    switch (format) {
    case FORMAT_GLB:
        return file->size >= 20 && number_at(file, 8, 4) <= file->size;
    case FORMAT_STL:
        return has_near_end(file, "endsolid", NEAR) || has_near_end(file, "ENDSOLID", NEAR);
    case FORMAT_DAE:
        return has_near_end(file, "</COLLADA>", NEAR);
    case FORMAT_FBX:
        return is_fbx_whole(file);
    case FORMAT_3MF:
        return has_near_end(file, "PK\x05\x06", ZIP_DIRECTORY_REACH);
    default:
        return true;
    }
}

static bool check_binary_stl(buffer_t *file, failure_t *err)
{
    uint64_t size = binary_stl_size(file);
    if (file->size < STL_HEADER || size > file->size)
        return fail(err,
                    "the file is cut short, or is not an STL: it has %zu bytes, and its header "
                    "promises %llu",
                    file->size, (unsigned long long)size);
    buffer_truncate(file, size);
    return true;
}

bool sniff_model(buffer_t *file, model_format_t named, failure_t *err)
{
    bool binary_stl = stl_is_binary(file);
    if (!binary_stl)
        strip_byte_order_mark(file);
    if (strspn(buffer_text(file), " \t\r\n") == file->size)
        return fail(err, "the file is empty");
    const char *extension = model_format_extension(named);
    const char *impostor = binary_stl ? NULL : name_impostor(file);
    if (impostor)
        return fail(err, "the file is named %s, but it is %s", extension, impostor);

    model_format_t found = binary_stl ? FORMAT_STL : recognise(file);
    if (found == FORMAT_NONE && named == FORMAT_STL && !is_text(file))
        return check_binary_stl(file, err);
    if (found == FORMAT_NONE)
        return fail(err, "the file is named %s, but it is not in that format, or is cut short",
                    extension);
    bool both_gltf = found <= FORMAT_GLTF && named <= FORMAT_GLTF;
    if (found == FORMAT_3MF && named != FORMAT_3MF)
        return fail(err,
                    "the file is named %s, but it is a zip archive; unpack it, or rename it to "
                    ".3mf if it is one",
                    extension);
    if (found != named && !both_gltf)
        return fail(err, "the file is named %s, but it holds another format: rename it to %s",
                    extension, model_format_extension(found));
    return binary_stl || is_whole(file, found) || fail(err, CUT_SHORT);
}
