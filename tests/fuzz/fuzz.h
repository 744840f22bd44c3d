/* What every target has in common. Each NAME_fuzz.c defines `fuzz_target`. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include <stdlib.h>
#include <string.h>

#include "common/base/buffer.h"
#include "common/base/json.h"
#include "common/base/memory.h"

typedef struct {
    /* Calls fuzz_seed() with some sound inputs. */
    void (*sow)(void);
    /* The input is the target's to change. A NUL follows it, and then the end of its memory. */
    void (*run)(buffer_t *input);
} fuzz_target_t;

extern const fuzz_target_t fuzz_target;

void fuzz_seed(const void *bytes, size_t size);

/* In the text, ' stands for ". */
void fuzz_seed_text(const char *text);
void fuzz_append_text(buffer_t *out, const char *text);

/* A broken promise is a crash, so that libFuzzer keeps the input. */
#define FUZZ_CHECK(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *condition, const char *file, int line);

/* Parses what the product wrote, which must be a JSON object in UTF-8. */
json_t *fuzz_parse(const char *text, size_t size);

/* Allocates the path of a file in a folder that lasts as long as the process. */
char *fuzz_path(const char *name);

#endif
