#include "server/import/job.h"

#include <ctype.h>
#include <dirent.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/host/file.h"
#include "server/assets/digest.h"

enum { MAX_WARNINGS = 200 };

/* Returns how many entries have the tag, or -1 if one of them is this one. */
static int count_others(const job_t *job, bundle_tag_t tag, const char *bytes, size_t size)
{
    int count = 0;
    bundle_entry_t entry;
    for (size_t cursor = 0; bundle_next(&job->bundle, &cursor, &entry); count += entry.tag == tag) {
        if (entry.tag == tag && entry.size == size && memcmp(entry.bytes, bytes, size) == 0)
            return -1;
    }
    return count;
}

void job_warn(job_t *job, const char *format, ...)
{
    char text[512];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    utf8_make_printable(text);
    int others = count_others(job, BUNDLE_WARNING, text, strlen(text) + 1);
    if (others == MAX_WARNINGS)
        snprintf(text, sizeof text, "there are more warnings than these");
    if (others >= 0 && others <= MAX_WARNINGS)
        bundle_add(&job->bundle, BUNDLE_WARNING, text, strlen(text) + 1);
}

void percent_decode(char *text)
{
    char *out = text;
    for (const char *at = text; *at; at++) {
        bool escape =
            *at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
        *out++ = (char)(escape ? strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : *at);
        at += escape ? 2 : 0;
    }
    *out = '\0';
}

static void add_source(job_t *job, const char digest[DIGEST_TEXT], const char *relative)
{
    char *source = path_format("%s%s", digest, relative);
    if (count_others(job, BUNDLE_SOURCE, source, strlen(source) + 1) >= 0)
        bundle_add(&job->bundle, BUNDLE_SOURCE, source, strlen(source) + 1);
    free(source);
}

/* Call it before reading, so that a save in between is not cached under the newer digest. */
static void depend_on(job_t *job, const char *relative)
{
    char digest[DIGEST_TEXT];
    char *path = path_join(job->folder, relative);
    digest_path(path, MODEL_MAX_FILE_BYTES, digest);
    add_source(job, digest, relative);
    free(path);
}

/* What may not be opened has no digest, so a result that depends on it is never reused. */
static void forgo_cache(job_t *job)
{
    char never[DIGEST_TEXT] = {0};
    add_source(job, memset(never, '-', DIGEST_TEXT - 1), ".");
}

static bool is_under(const char *real, const char *root)
{
    size_t length = root ? strlen(root) : 0;
    return root && strncmp(real, root, length) == 0 && (real[length] == '/' || length == 1);
}

static bool is_outside(const job_t *job, const char *real)
{
    return real && !is_under(real, job->roots[0]) && !is_under(real, job->roots[1]);
}

typedef enum { FOUND, ABSENT, OUTSIDE, UNREADABLE } finding_t;

static finding_t read_if_allowed(job_t *job, const char *relative, buffer_t *out, failure_t *err)
{
    char *path = path_join(job->folder, relative);
    char *real = realpath(path, NULL);
    finding_t finding = is_outside(job, real) ? OUTSIDE : ABSENT;
    if (finding == OUTSIDE)
        forgo_cache(job);
    else
        depend_on(job, relative);
    if (real && finding != OUTSIDE)
        finding = file_read(real, MODEL_MAX_FILE_BYTES, out, err) ? FOUND : UNREADABLE;
    free(real);
    free(path);
    return finding;
}

/* Allocates the name of a folder's entry that is this one in any letter case; the exact one first.
 */
static char *find_entry(job_t *job, const char *relative_folder, const char *name)
{
    depend_on(job, relative_folder);
    char *path = path_join(job->folder, relative_folder);
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, alphasort);
    char *found = NULL;
    for (int i = 0; i < count; i++) {
        const char *entry = entries[i]->d_name;
        if (found ? strcmp(entry, name) == 0 : strcasecmp(entry, name) == 0) {
            free(found);
            found = path_format("%s", entry);
        }
        free(entries[i]);
    }
    free((void *)entries);
    free(path);
    return found;
}

/* Allocates the relative path of a file of this name beside the model or in its textures folder. */
static char *find_nearby(job_t *job, const char *name)
{
    char *beside = find_entry(job, ".", name);
    char *textures = beside ? NULL : find_entry(job, ".", "textures");
    char *within = textures ? find_entry(job, textures, name) : NULL;
    char *found = within ? path_format("%s/%s", textures, within) : beside;
    free(within);
    free(textures);
    return found;
}

bool job_read_companion(job_t *job, const char *spelt, buffer_t *out, failure_t *err)
{
    finding_t finding = read_if_allowed(job, spelt, out, err);
    if (finding == FOUND)
        return true;

    char *name = memory_copy(spelt, strlen(spelt));
    char *substitute = NULL;
    for (int decoded = 0; decoded < 2 && !substitute; decoded++) {
        if (decoded)
            percent_decode(name);
        const char *leaf = name + strlen(name);
        while (leaf > name && leaf[-1] != '/' && leaf[-1] != '\\')
            leaf--;
        substitute = find_nearby(job, leaf);
    }
    if (substitute)
        finding = read_if_allowed(job, substitute, out, err);
    if (substitute && finding == FOUND)
        job_warn(job, "using \"%s\" for \"%.200s\"", substitute, spelt);
    free(substitute);
    free(name);

    if (finding == UNREADABLE)
        return fail(err, "\"%.200s\" cannot be read (%s)", spelt, err->message);
    return finding == FOUND || fail(err, "\"%.200s\" is %s", spelt,
                                    finding == OUTSIDE ? "outside the model's folder" : "missing");
}
