#include "common/base/json_writer.h"

#include <float.h>
#include <stdlib.h>

#include "tests/unit/fixture.h"
#include "tests/unit/unit.h"

/* Writes a number, and reads it back with both strtod() and the JSON parser. */
static double round_trip(double value, int digits)
{
    buffer_t out = {0};
    json_put_rounded(&out, NULL, value, digits);
    char *end;
    double read = strtod(buffer_text(&out), &end);
    json_t *json = fixture_parse(&out);
    assert_string_equal(end, "");
    assert_true(json_number(json) == read);
    json_free(json);
    buffer_free(&out);
    return read;
}

TEST(numbers_are_as_short_as_they_can_be)
{
    static const struct {
        double value;
        int digits;
        const char *text;
    } cases[] = {
        {0, 15, "0"},          {-0.0, 15, "0"},         {100, 15, "100"},
        {-2.5, 15, "-2.5"},    {0.1 + 0.2, 15, "0.3"},  {0.00125, 15, "0.00125"},
        {9.9996, 4, "10"},     {1.0 / 3, 3, "0.333"},   {123456.7, 3, "123457"},
        {1e20, 15, "1e20"},    {-2.5e-9, 7, "-2.5e-9"}, {NAN, 15, "null"},
        {INFINITY, 7, "null"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        buffer_t out = {0};
        json_put_rounded(&out, NULL, cases[i].value, cases[i].digits);
        assert_string_equal(out.data, cases[i].text);
        buffer_free(&out);
    }
}

TEST(numbers_of_any_size_keep_their_digits)
{
    dice_t dice = {1};
    for (int i = 0; i < 20000; i++) {
        double reach = i % 2 ? 16 : 300;
        double value = dice_between(&dice, -1, 1) * pow(10, dice_between(&dice, -reach, reach));
        int digits = 1 + (int)dice_below(&dice, JSON_DOUBLE_DIGITS);
        double tolerance = 0.5 * pow(10, 1 - digits) + 32 * DBL_EPSILON;
        assert_near(round_trip(value, digits), value, fabs(value) * tolerance);
    }
}

TEST(whole_numbers_and_milliseconds_are_exact)
{
    dice_t dice = {2};
    for (int i = 0; i < 5000; i++) {
        double whole = floor(pow(10, dice_between(&dice, 0, 15)));
        assert_exactly(round_trip(whole, JSON_DOUBLE_DIGITS), whole);
        assert_exactly(round_trip(whole / 1000, JSON_DOUBLE_DIGITS), whole / 1000);
    }
}

TEST(the_ends_of_the_range_stay_numbers)
{
    assert_between(round_trip(DBL_TRUE_MIN, JSON_DOUBLE_DIGITS), DBL_TRUE_MIN, DBL_MIN);
    assert_near(round_trip(1e308, JSON_DOUBLE_DIGITS), 1e308, 1e294);
}

TEST(any_text_survives_as_key_and_as_value)
{
    dice_t dice = {3};
    buffer_t out = {0};
    for (int i = 0; i < 2000; i++) {
        char text[16] = {0};
        for (size_t length = dice_below(&dice, sizeof text); length > 0; length--)
            text[length - 1] = (char)(1 + dice_below(&dice, 127));
        json_begin_message(&out, text);
        json_put_string(&out, text, text);
        json_end_object(&out);

        json_t *json = fixture_parse(&out);
        const json_t *member = json_next(json_first(json));
        assert_string_equal(json_key(member), text);
        assert_string_equal(json_string(member), text);
        json_free(json);
    }
    buffer_free(&out);
}

TEST(what_is_not_utf8_is_replaced)
{
    buffer_t out = {0};
    json_put_string(&out, "\xff", "é\xe6\xbc\"\xed\xa0\x80");
    assert_string_equal(out.data, "\"?\":\"é??\\\"???\"");
    buffer_free(&out);
}

TEST(commas_go_between_values_only)
{
    buffer_t out = {0};
    buffer_append_text(&out, "left over");
    json_begin_message(&out, "[");
    json_begin_array(&out, "a");
    json_begin_object(&out, NULL);
    json_end_object(&out);
    json_put_vector(&out, NULL, (double[]){1, 2, 3}, JSON_FLOAT_DIGITS);
    json_put_string(&out, NULL, NULL);
    json_end_array(&out);
    json_put_bool(&out, "b", false);
    json_end_object(&out);
    assert_string_equal(out.data, "{\"type\":\"[\",\"a\":[{},[1,2,3],null],\"b\":false}");
    buffer_free(&out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_as_short_as_they_can_be),
        cmocka_unit_test(numbers_of_any_size_keep_their_digits),
        cmocka_unit_test(whole_numbers_and_milliseconds_are_exact),
        cmocka_unit_test(the_ends_of_the_range_stay_numbers),
        cmocka_unit_test(any_text_survives_as_key_and_as_value),
        cmocka_unit_test(what_is_not_utf8_is_replaced),
        cmocka_unit_test(commas_go_between_values_only),
    };
    return cmocka_run_group_tests_name("json_writer", tests, NULL, NULL);
}
