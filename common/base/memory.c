#include "common/base/memory.h"

#include <stdlib.h>
#include <string.h>

static void *obtained(void *block)
{
    if (!block)
        abort();
    return block;
}

void *memory_alloc(size_t count, size_t size)
{
    return obtained(calloc(count ? count : 1, size));
}

void *memory_resize(void *block, size_t size)
{
    return obtained(realloc(block, size ? size : 1));
}

void *memory_copy(const void *bytes, size_t size)
{
    char *copy = memory_resize(NULL, size + 1);
    if (size > 0)
        memcpy(copy, bytes, size);
    copy[size] = '\0';
    return copy;
}
