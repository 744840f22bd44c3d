/* What people type or paste. An input's first line is read as a link, a public URL, a room code and
 * a tile; the next two as a request's path and origin, and as a bezel and a yaw. */
#include <math.h>

#include "client/core/wall.h"
#include "client/native/link.h"
#include "server/net/site.h"
#include "tests/fuzz/fuzz.h"

static void sow(void)
{
    fuzz_seed_text("http://[::1]:9/CODE/?display#key=K1&x=2");
    fuzz_seed_text("HTTPS://hall:443/talks/\n/talks/CODE/ws\nhttps://hall");
    fuzz_seed_text("abcd-efgh");
    fuzz_seed_text("3x2:1,0\n2.5\n-30");
}

static void read_link(const char *text)
{
    link_t link;
    failure_t err;
    if (!link_parse(text, &link, &err))
        return;
    FUZZ_CHECK(link.host[0] && link.port > 0 && link.port <= UINT16_MAX);
    FUZZ_CHECK(link.path[0] == '/' && link.path[strlen(link.path) - 1] == '/');
    FUZZ_CHECK(!strpbrk(link.path, "\r\n") && !strpbrk(link.authority, "\r\n")); /* for headers */
}

static void read_site(const char *url, const char *path, const char *origin)
{
    site_t site;
    failure_t err;
    if (!site_init(&site, &(listener_t){.port = 80, "hall", "localhost"}, url, NULL, NULL, &err))
        return;
    FUZZ_CHECK(!strpbrk(site.origin, "\"'<>&\\ \r\n")); /* it is put into pages as it is */
    FUZZ_CHECK(site_strip(&site, path)[0] == '/' || path[0] != '/');
    site_allows(&site, origin, path);
}

static void read_wall(const char *tile, const char *bezel, const char *yaw)
{
    wall_t wall = {0};
    if (wall_parse(tile, bezel, yaw, &wall))
        return;
    FUZZ_CHECK(wall.column >= 0 && wall.column < wall.columns && wall.columns <= WALL_MAX_SIDE);
    FUZZ_CHECK(wall.row >= 0 && wall.row < wall.rows && wall.rows <= WALL_MAX_SIDE);
    screen_t picture = wall_picture(&wall, (screen_t){1920, 1080}, "");
    FUZZ_CHECK(isfinite(picture.width + picture.height + wall.yaw));
}

static void run(buffer_t *input)
{
    read_link(input->data);
    char *rest = input->data;
    const char *first = strsep(&rest, "\n");
    const char *second = strsep(&rest, "\n");
    read_site(first, second ? second : "", rest ? rest : "");
    read_wall(first, second, rest);
    pass_is_code(&(pass_t){"ABCDEFGH"}, first, strlen(first));
}

const fuzz_target_t fuzz_target = {sow, run};
