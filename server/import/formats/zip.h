/* Reads one file of a zip archive that is in memory. */
#ifndef SERVER_IMPORT_FORMATS_ZIP_H
#define SERVER_IMPORT_FORMATS_ZIP_H

#include <stdbool.h>

#include "common/base/buffer.h"

/* Appends the file of this name, in any letter case. Returns false if it is absent or damaged. */
bool zip_read(const buffer_t *archive, const char *name, buffer_t *out);

#endif
