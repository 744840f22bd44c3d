#include <stdio.h>

#include "common/base/json_writer.h"
#include "server/cli/actions.h"
#include "server/cli/terminal.h"
#include "server/compile/survey.h"

static void print_json(const show_t *show, const survey_t *survey)
{
    buffer_t out = {0};
    json_begin_object(&out, NULL);
    json_put_number(&out, "nodes", show->scene->id_count);
    json_put_number(&out, "triangles", (double)survey->triangles);
    json_begin_object(&out, "bounds");
    json_put_vector(&out, "min", survey->min, JSON_FLOAT_DIGITS);
    json_put_vector(&out, "max", survey->max, JSON_FLOAT_DIGITS);
    json_end_object(&out);
    show_write_warnings(show, &out);
    json_end_object(&out);
    puts(out.data);
    buffer_free(&out);
}

bool action_check(const options_t *options)
{
    failure_t err;
    show_t *show = show_load((show_source_t){options->scene, options->z_up}, NULL, &err);
    if (!show) {
        fprintf(stderr, "%s\n", err.message);
        return false;
    }
    survey_t survey = survey_scene(
        &show->compiled, (survey_plan_t){&(double){0}, 1, DETAIL_FULL, .exact = options->json});
    if (options->json) {
        print_json(show, &survey);
    } else {
        print_warnings(show);
        printf("%s is sound: %u node%s, %llu triangles\n", options->scene, show->scene->id_count,
               show->scene->id_count == 1 ? "" : "s", (unsigned long long)survey.triangles);
    }
    show_destroy(show);
    return true;
}
