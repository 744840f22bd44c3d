/* One run of the importer. The process ends with its job, so what lasts that long is never freed.
 */
#ifndef SERVER_IMPORT_JOB_H
#define SERVER_IMPORT_JOB_H

#include "common/base/failure.h"
#include "server/assets/bundle.h"

#define CUT_SHORT "the file is cut short; copy or download it again"

typedef struct {
    const char *path;
    char *folder;         /* where the file's companions are looked for */
    const char *roots[2]; /* the real paths under which they may be opened; NULL where unused */
    buffer_t bundle;
    failure_t *err;
} job_t;

/* Adds a warning to the bundle, unless it is there already. */
void job_warn(job_t *job, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Reads a file that the model names. One that is not where the model says is looked for beside it
 * and in its textures folder, and the substitution is warned of. Nothing outside the roots is
 * opened. A failure's message names the file. */
bool job_read_companion(job_t *job, const char *spelt, buffer_t *out, failure_t *err);

/* Undoes %20 and its like, in place. */
void percent_decode(char *text);

#endif
