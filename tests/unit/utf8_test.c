#include "common/base/utf8.h"

#include <string.h>

#include "common/base/failure.h"
#include "tests/unit/unit.h"

TEST(widths_at_the_edges_of_each_range)
{
    static const char *const characters[] = {
        "\x7f",         "\xc2\x80",     "\xdf\xbf",         "\xe0\xa0\x80",     "\xed\x9f\xbf",
        "\xee\x80\x80", "\xef\xbf\xbf", "\xf0\x90\x80\x80", "\xf4\x8f\xbf\xbf",
    };
    for (size_t i = 0; i < COUNT_OF(characters); i++)
        assert_int_equal(utf8_width(characters[i]), strlen(characters[i]));
}

TEST(malformed_characters_have_no_width)
{
    static const char *const malformed[] = {
        "\x80",             /* a continuation alone */
        "\xe2\x82",         /* cut short */
        "\xc1\xbf",         /* longer than it need be */
        "\xe0\x9f\xbf",     /* likewise */
        "\xf0\x8f\xbf\xbf", /* likewise */
        "\xed\xa0\x80",     /* a surrogate */
        "\xf4\x90\x80\x80", /* past the last code */
        "\xff",
    };
    for (size_t i = 0; i < COUNT_OF(malformed); i++)
        assert_int_equal(utf8_width(malformed[i]), 0);
}

TEST(only_controls_and_bad_bytes_are_replaced)
{
    char text[] = "é\x1b[2J\n€\xc2\x9b.\xff°";
    utf8_make_printable(text);
    assert_string_equal(text, "é?[2J?€??.?°");
}

TEST(any_bytes_become_valid_text_of_the_same_length)
{
    dice_t dice = {1};
    for (int i = 0; i < 5000; i++) {
        char text[12] = {0};
        for (size_t at = 0; at + 1 < sizeof text; at++)
            text[at] = (char)(1 + dice_below(&dice, 255));
        utf8_make_printable(text);
        assert_int_equal(strlen(text), sizeof text - 1);
        for (const char *at = text; *at; at += utf8_width(at))
            assert_true(utf8_width(at) > 0 && (unsigned char)*at >= ' ');
    }
}

TEST(a_failure_cut_inside_a_character_stays_valid)
{
    failure_t err;
    int room = (int)sizeof err.message - 1;
    failure_set(&err, "%*s€", room - 2, "");
    assert_string_equal(err.message + room - 3, " ??");
}

TEST(a_failure_may_quote_itself)
{
    failure_t err = {"inner"};
    failure_set(&err, "outer: %s", err.message);
    assert_string_equal(err.message, "outer: inner");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(widths_at_the_edges_of_each_range),
        cmocka_unit_test(malformed_characters_have_no_width),
        cmocka_unit_test(only_controls_and_bad_bytes_are_replaced),
        cmocka_unit_test(any_bytes_become_valid_text_of_the_same_length),
        cmocka_unit_test(a_failure_cut_inside_a_character_stays_valid),
        cmocka_unit_test(a_failure_may_quote_itself),
    };
    return cmocka_run_group_tests_name("utf8", tests, NULL, NULL);
}
