/* libFuzzer's entry points. With --sow=FOLDER, a target writes its seeds there and exits. */
#include "tests/fuzz/fuzz.h"

#include <ftw.h>
#include <sanitizer/common_interface_defs.h>
#include <stdint.h>
#include <stdio.h>

#include "common/base/utf8.h"
#include "common/host/file.h"

#define SOW_OPTION "--sow="

static const char *seed_folder;
static char scratch_folder[] = P_tmpdir "/scenecast-fuzz.XXXXXX";

void fuzz_seed(const void *bytes, size_t size)
{
    static int count;
    failure_t err;
    char *path = path_format("%s/%d", seed_folder, count++);
    FUZZ_CHECK(file_replace(path, bytes, size, false, &err));
    free(path);
}

void fuzz_append_text(buffer_t *out, const char *text)
{
    for (; *text; text++)
        buffer_append(out, *text == '\'' ? "\"" : text, 1);
}

void fuzz_seed_text(const char *text)
{
    buffer_t real = {0};
    fuzz_append_text(&real, text);
    fuzz_seed(real.data, real.size);
    buffer_free(&real);
}

void fuzz_fail(const char *condition, const char *file, int line)
{
    /* This goes where the sanitizers' reports do, even if stderr is closed. */
    __sanitizer_report_error_summary(path_format("%s:%d: expected %s", file, line, condition));
    abort();
}

json_t *fuzz_parse(const char *text, size_t size)
{
    FUZZ_CHECK(utf8_is_valid(text, size));
    json_t *json = json_parse(text, size, NULL);
    FUZZ_CHECK(json_type(json) == JSON_OBJECT);
    return json;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

static void remove_scratch(void)
{
    nftw(scratch_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

char *fuzz_path(const char *name)
{
    static bool made;
    if (!made)
        FUZZ_CHECK(mkdtemp(scratch_folder) && atexit(remove_scratch) == 0);
    made = true;
    return path_join(scratch_folder, name);
}

int LLVMFuzzerInitialize(const int *count, char ***arguments)
{
    if (*count != 2 || strncmp((*arguments)[1], SOW_OPTION, strlen(SOW_OPTION)) != 0)
        return 0;
    seed_folder = (*arguments)[1] + strlen(SOW_OPTION);
    fuzz_target.sow();
    exit(EXIT_SUCCESS);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    buffer_t input = {memory_copy(bytes, size), size, size + 1};
    fuzz_target.run(&input);
    buffer_free(&input);
    return 0;
}
