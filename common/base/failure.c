#include "common/base/failure.h"

#include <stdarg.h>
#include <stdio.h>

#include "common/base/utf8.h"

void failure_set(failure_t *err, const char *format, ...)
{
    failure_t fresh;
    va_list args;
    va_start(args, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, args);
    va_end(args);
    utf8_make_printable(fresh.message);
    *err = fresh;
}
