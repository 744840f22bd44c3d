#include "tests/bench/lib/arguments.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "common/host/monotonic.h"

#define LONGEST_RUN_S 600

double argument_number(const char *text, double most)
{
    char *end;
    double number = strtod(text, &end);
    if (*end || !(number > 0 && number <= most))
        errx(EXIT_FAILURE, "expected a number above 0 and at most %g, got \"%s\"", most, text);
    return number;
}

double argument_deadline(const char *text)
{
    return monotonic_s() + argument_number(text, LONGEST_RUN_S);
}

link_t argument_link(const char *text)
{
    link_t link;
    failure_t why;
    if (!link_parse(text, &link, &why))
        errx(EXIT_FAILURE, "%s", why.message);
    if (strcmp(link.host, "127.0.0.1") != 0)
        errx(EXIT_FAILURE, "expected a link to 127.0.0.1, got one to %s", link.host);
    return link;
}
