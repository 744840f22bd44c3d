/* The stand-in for a server, as solo.js calls it. All of these are extras. */
#include <stdlib.h>

#include "client/core/solo.h"
#include "client/web/export.h"

/* In imports.js. */
json_t *page_block(void *unused, size_t index);

/* NULL if the scene is damaged. */
EXPORT solo_t *web_solo_for_scene(void *bytes, size_t size, json_t *script, double now_s)
{
    scene_t *scene = scene_load(bytes, size);
    free(bytes);
    return scene ? solo_create_for_scene(scene, script, now_s) : NULL;
}

EXPORT solo_t *web_solo_for_reel(const double *begins_s, size_t count, double duration_s,
                                 double now_s)
{
    return solo_create_for_reel((reel_t){begins_s, count, duration_s, page_block}, now_s);
}

EXPORT void web_solo_receive(solo_t *solo, json_t *message, double now_s)
{
    solo_receive(solo, message, now_s);
    json_free(message);
}

EXPORT const char *web_solo_next(solo_t *solo, double now_s)
{
    return solo_next(solo, now_s);
}

EXPORT double web_solo_due(const solo_t *solo)
{
    return solo_due(solo);
}
