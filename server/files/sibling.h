/* Starts one of Scenecast's other programs, which are installed beside this one. */
#ifndef SERVER_FILES_SIBLING_H
#define SERVER_FILES_SIBLING_H

#include <sys/types.h>

#include "common/base/failure.h"

/* `arguments` begins with the program's name and ends with NULL. `streams` gives its standard
 * input, output and error; -1 leaves one as ours. Returns -1 on failure. */
pid_t sibling_start(const char *const *arguments, const int streams[3], failure_t *err);

#endif
