/* Between a viewer and its wall. */
#include <string.h>

#include "client/core/test_pattern.h"
#include "client/core/viewer_state.h"

void tiling_set_up(viewer_t *viewer, const wall_t *wall)
{
    buffer_t tile = {0};
    wall_write_tile(wall, &tile);
    memcpy(viewer->connection.tile, tile.data, tile.size);
    buffer_free(&tile);
    viewer->wall = *wall;
}

void tiling_show_pattern(viewer_t *viewer, double now_s)
{
    frame_t *frame = &viewer->frame;
    test_pattern_draw(&viewer->test_pattern, &viewer->wall, viewer->screen, &viewer->shown->clock,
                      now_s);
    frame->sketch = &viewer->test_pattern;
    frame->pane_count = 1;
    frame->panes[0].sketch_end = 0;
    frame->wireframe = frame->normals = false;
}
