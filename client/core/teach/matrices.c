/* parent x local = world, and the camera's two matrices. The camera's are those of a square
 * picture, so that every screen shows the same numbers. */
#include <cglm/cglm.h>

#include "client/core/teach/views.h"

#define LABEL_COLUMNS 8.3F
#define CELL_COLUMNS (NUMBER_COLUMNS + 0.8F)
#define MATRIX_GAP 0.3F /* lines */

/* An entry is changing if it differs a little way back in the input, or either way in time. So the
 * marks hold still while paused, and at a turning point. */
enum { COMPARISONS = 3 };

static const overrides_t *compared(const moment_t *moment, int which, double values[CHANNEL_MAX])
{
    for (uint32_t i = 0; i < moment->scene->channel_count; i++)
        values[i] = moment->recent_values[i];
    if (which > 0)
        moment_shift(moment, which == 1 ? -0.07 : 0.11, true, values);
    return which > 0 ? &moment->overrides : &moment->recent_overrides;
}

static float size_of_column(const vec4 column)
{
    return glm_max(glm_max(fabsf(column[0]), fabsf(column[1])), fabsf(column[2]));
}

static void mark_changes(shown_matrix_t *shown, mat4 other)
{
    for (int i = 0; i < 16; i++) {
        const float *column = shown->entries[i / 4];
        if (fabsf(column[i % 4] - other[i / 4][i % 4]) > 2e-5F * size_of_column(column))
            shown->changing |= (uint16_t)(1U << i);
    }
}

void matrices_find_node(findings_t *findings, probe_t *probe)
{
    const moment_t *moment = findings->moment;
    mat4 matrices[PROBED_COUNT];
    probe_aim(probe, moment->pose, moment->selected);
    probe_run(probe, moment->values);
    probe_matrices(probe, &moment->overrides, matrices);
    for (int i = 0; i < PROBED_COUNT; i++)
        glm_mat4_copy(matrices[i], findings->of_node[i].entries);

    /* In a paused build-up, the marks show what each factor does, and nothing else. */
    bool still = moment->overrides.built != SCENE_NONE && moment->values[CHANNEL_PAUSED] != 0;
    for (int which = 0; which < (still ? 1 : COMPARISONS); which++) {
        double values[CHANNEL_MAX];
        const overrides_t *overrides = compared(moment, which, values);
        if (still)
            values[CHANNEL_TIME] = moment->values[CHANNEL_TIME];
        probe_run(probe, values);
        probe_matrices(probe, overrides, matrices);
        for (int i = 0; i < PROBED_COUNT; i++)
            mark_changes(&findings->of_node[i], matrices[i]);
    }
}

void matrices_find_camera(findings_t *findings, probe_t *probe)
{
    const moment_t *moment = findings->moment;
    camera_matrices(&moment->camera, 1, findings->view.entries, findings->projection.entries);
    probe_aim(probe, moment->pose, SCENE_NONE);
    for (int which = 0; which < COMPARISONS; which++) {
        double values[CHANNEL_MAX];
        const overrides_t *overrides = compared(moment, which, values);
        probe_run(probe, values);
        camera_t camera =
            overrides_camera(overrides, moment->scene, camera_evaluate(&probe->registers, values));
        mat4 view;
        mat4 projection;
        camera_matrices(&camera, 1, view, projection);
        mark_changes(&findings->view, view);
        mark_changes(&findings->projection, projection);
    }
}

static void write_bracket(pen_t *pen, float column, float serif, float top)
{
    pen_rule(pen, column + serif, top + 0.05F, column, top + 0.05F, COLOR_QUIET);
    pen_rule(pen, column, top + 0.05F, column, top + 3.95F, COLOR_QUIET);
    pen_rule(pen, column, top + 3.95F, column + serif, top + 3.95F, COLOR_QUIET);
}

/* From the cursor's line, which ends up below it. */
static void write_matrix(pen_t *pen, const shown_matrix_t *matrix, float left)
{
    float top = pen->line;
    for (int row = 0; row < 4; row++) {
        pen->line = top + (float)row;
        for (int column = 0; column < 4; column++) {
            const float *entries = matrix->entries[column];
            pen->column = left + 0.6F + (float)column * CELL_COLUMNS;
            if (matrix->changing >> (4 * column + row) & 1) {
                area_t cell = {pen->column - 0.2F, pen->line + 0.04F, NUMBER_COLUMNS + 0.4F, 0.92F};
                pen_box(pen, cell, COLOR_MARKED_PLATE);
                pen_rule(pen, cell.x + 0.15F, pen->line + 0.94F, cell.x + cell.width - 0.15F,
                         pen->line + 0.94F, COLOR_LIVE);
            }
            double peers = row < 3 && column < 3 ? size_of_column(entries) : 1;
            pen_write_right(pen, words_entry(entries[row], peers).text, NUMBER_COLUMNS,
                            axis_colors[column]);
        }
    }
    write_bracket(pen, left, 0.5F, top);
    write_bracket(pen, pen->column + 0.6F, -0.5F, top);
    pen->line = top + 4 + MATRIX_GAP;
}

void matrices_write_node(const findings_t *findings, pen_t *pen)
{
    static const char *const labels[PROBED_COUNT] = {"parent", "× local", "= world"};
    for (int i = 0; i < PROBED_COUNT; i++) {
        pen->column = 0;
        pen->line += 1.5F;
        pen_write_right(pen, labels[i], LABEL_COLUMNS - 1.3F, COLOR_INK);
        pen->line -= 1.5F;
        write_matrix(pen, &findings->of_node[i], LABEL_COLUMNS - 0.6F);
    }
}

void matrices_write_camera(const findings_t *findings, pen_t *pen)
{
    const shown_matrix_t *matrices[] = {&findings->view, &findings->projection};
    for (int i = 0; i < 2; i++) {
        pen->column = 0;
        pen_write(pen, i ? "projection" : "view", COLOR_INK);
        pen->line += 1.1F;
        write_matrix(pen, matrices[i], 0);
    }
}
