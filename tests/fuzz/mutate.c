/* Nearly every random byte breaks JSON's syntax, and any insertion shifts a file of records. Most
 * mutations here keep the form, and change one value in it. */
#include <stdint.h>

#include "common/base/maths.h"
#include "tests/fuzz/fuzz.h"

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t max_size);

typedef struct {
    char *bytes;
    size_t size, max_size;
    uint64_t rolls;
} subject_t;

typedef struct {
    const char *start;
    size_t size;
} span_t;

static size_t below(subject_t *subject, size_t limit)
{
    return (size_t)(maths_random(subject->rolls++) * (double)limit);
}

/* A value or, with its key, a member: from a random one of `openers` to its end. It may be empty.
 */
static span_t any_span(subject_t *subject, const char *openers)
{
    const char *end = subject->bytes + subject->size;
    const char *start = subject->bytes + below(subject, subject->size);
    while (start < end && !strchr(openers, *start++))
        continue;
    const char *at = start;
    bool quoted = false;
    for (int depth = 0; at < end && (quoted || depth > 0 || !strchr(",]}", *at)); at++) {
        quoted ^= *at == '"';
        depth += quoted ? 0 : (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
    }
    return (span_t){start, (size_t)(at - start)};
}

static void replace(subject_t *subject, span_t old, span_t with, const char *suffix)
{
    buffer_t out = {0};
    size_t before = (size_t)(old.start - subject->bytes);
    buffer_append(&out, subject->bytes, before);
    buffer_append(&out, with.start, with.size);
    buffer_append_text(&out, suffix);
    buffer_append(&out, old.start + old.size, subject->size - before - old.size);
    if (out.size > 0 && out.size <= subject->max_size)
        memcpy(subject->bytes, out.data, subject->size = out.size);
    buffer_free(&out);
}

static void mutate_json(subject_t *subject)
{
    static const char *const odd_values[] = {
        "0",          "1",          "-1",       "2",     "3",     "7",       "12",
        "0.5",        "139",        "140",      "256",   "1000",  "-1000",   "65536",
        "4294967295", "4294967296", "1e12",     "-1e12", "1e39",  "1e308",   "-1e308",
        "1e999",      "1e-40",      "5e-324",   "true",  "false", "null",    "[]",
        "{}",         "[0,0,0]",    "[[]]",     "\"\"",  "\"t\"", "\"1/0\"", "\"0/0\"",
        "\"1e30*t\"", "\"\\n\\t\"", "\"é漢😀\"",
    };
    const char *odd = odd_values[below(subject, COUNT_OF(odd_values))];
    size_t roll = below(subject, 4);
    span_t old = any_span(subject, roll == 0 ? "{," : below(subject, 2) ? ":" : "[,");
    if (roll == 0)
        replace(subject, (span_t){old.start, 0}, any_span(subject, "{,"), ",");
    else
        replace(subject, old, roll == 1 ? any_span(subject, ":") : (span_t){odd, strlen(odd)}, "");
}

static void mutate_word(subject_t *subject)
{
    uint32_t word;
    char *at = subject->bytes + below(subject, subject->size / sizeof word) * sizeof word;
    memcpy(&word, at, sizeof word);
    const uint32_t choices[] = {
        0,
        1,
        word + 1,
        word - 1,
        (uint32_t)below(subject, 64),
        word ^ 1U << below(subject, 32),
        UINT32_MAX,
        0x7f7fffff,
        0x7f800000,
        0x7fe00000,
        0x7ff80000, /* extreme floats and doubles */
    };
    memcpy(at, &choices[below(subject, COUNT_OF(choices))], sizeof word);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed)
{
    subject_t subject = {(char *)bytes, size, max_size, (uint64_t)seed << 8};
    bool binary = size >= sizeof(uint32_t) && memchr(bytes, '\0', size);
    if (below(&subject, 3) == 0 || (!binary && !memchr(bytes, '{', size)))
        return LLVMFuzzerMutate(bytes, size, max_size);
    (binary ? mutate_word : mutate_json)(&subject);
    return subject.size;
}
