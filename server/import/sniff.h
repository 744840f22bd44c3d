/* Looks a model file over before Assimp does, which for a file that is cut short or wrongly named
 * gives a message that misleads, or none at all. */
#ifndef SERVER_IMPORT_SNIFF_H
#define SERVER_IMPORT_SNIFF_H

#include "common/base/buffer.h"
#include "common/base/failure.h"
#include "common/model/format.h"

/* May trim from the file what Assimp would trip over. */
bool sniff_model(buffer_t *file, model_format_t named, failure_t *err);

enum { STL_HEADER = 84, STL_TRIANGLE = 50 };

/* A binary STL has no signature: only its length says what it is. */
bool stl_is_binary(const buffer_t *file);

void strip_byte_order_mark(buffer_t *file);

#endif
