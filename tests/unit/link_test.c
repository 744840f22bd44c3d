#include "client/native/link.h"

#include <stdio.h>
#include <string.h>

#include "tests/unit/unit.h"

TEST(links_are_read_as_printed_or_typed)
{
    static const struct {
        const char *text, *host, *path, *key;
        int port;
        bool secure;
    } cases[] = {
        {"http://hall:8080/CODE/", "hall", "/CODE/", "", 8080},
        {"http://hall/CODE/#key=K1", "hall", "/CODE/", "K1", 80},
        {"HTTPS://hall/talks/CODE", "hall", "/talks/CODE/", "", 443, true},
        {" hall:65535/CODE#key=K1\r\n", "hall", "/CODE/", "K1", 65535},
        {"http://[::1]:9/CODE/?display#key=K1&x=2", "::1", "/CODE/", "K1", 9},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        link_t link;
        failure_t err;
        assert_true(link_parse(cases[i].text, &link, &err));
        assert_string_equal(link.host, cases[i].host);
        assert_string_equal(link.path, cases[i].path);
        assert_string_equal(link.key, cases[i].key);
        assert_int_equal(link.port, cases[i].port);
        assert_int_equal(link.secure, cases[i].secure);
    }
}

TEST(a_bad_link_is_explained_without_its_key)
{
    static const char *const starts[] = {
        "",
        "http://",
        "http://hall",
        "hall/",
        "http:///CODE/",
        "hall:/CODE",
        "hall:0/CODE",
        "hall:65536/CODE",
        "hall:8x/CODE",
        "[::1/CODE",
        "[::1]x/CODE",
        "ftp://hall/CODE",
    };
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        char text[64];
        link_t link;
        failure_t err;
        snprintf(text, sizeof text, "%s#key=SECRET", starts[i]);
        assert_false(link_parse(text, &link, &err));
        assert_non_null(strstr(err.message, "expected a link"));
        assert_null(strstr(err.message, "SECRET"));
    }
}

TEST(a_long_link_is_whole_or_refused)
{
    for (int digits = LINK_MAX_BYTES - 8; digits < LINK_MAX_BYTES + 8; digits++) {
        char text[2 * LINK_MAX_BYTES];
        link_t link;
        failure_t err;
        snprintf(text, sizeof text, "h/%0*d", digits, 0);
        if (link_parse(text, &link, &err))
            assert_int_equal(strlen(link.path), digits + 2);
        else
            assert_non_null(strstr(err.message, "too long"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(links_are_read_as_printed_or_typed),
        cmocka_unit_test(a_bad_link_is_explained_without_its_key),
        cmocka_unit_test(a_long_link_is_whole_or_refused),
    };
    return cmocka_run_group_tests_name("link", tests, NULL, NULL);
}
