/* What roost inspect and roost check say about emitters. */
#include "fixtures.h"
#include "support/corpus.h"

#include <math.h>
#include <stdio.h>

TestSuite(inspect_effects, .init = scratch_create, .fini = scratch_remove, .timeout = 300);

Test(inspect_effects, lists_emitters_and_counts_live_particles)
{
    save_model("a.m2", gen_effects_model(264));
    command_result result = succeeded(command_run("inspect", IN_SCRATCH("a.m2"), "--json"));
    cr_expect_eq(json_number(result.json, "particles.0.rate"), 40);
    cr_expect_eq(json_number(result.json, "particles.1.speed"), -1);
    cr_expect_eq(json_number(result.json, "ribbons.0.edges_per_second"), 19.5);
    cr_expect_float_eq(json_number(result.json, "particles.0.mid_color.3"), 0.8, 1e-3);
    cr_expect_null(cJSON_GetObjectItem(json_at(result.json, "particles.0"), "live"));
    command_free(&result);

    /* Six particles five times a second, which live a quarter of one. */
    result =
        succeeded(command_run("inspect", IN_SCRATCH("a.m2"), "--json", "--simulate", "2", "--hz", "240"));
    cr_expect_float_eq(json_number(result.json, "particles.1.live"), 7.5, 0.2);
    command_free(&result);

    save_texture("a.blp");
    expect_refusal(command_run("inspect", IN_SCRATCH("a.m2"), "--hz", "30"), 2, "--hz: needs --simulate");
    expect_refusal(command_run("inspect", IN_SCRATCH("a.blp"), "--simulate", "1"), 2,
                   "only a model has emitters");
}

Test(inspect_effects, check_warns_of_a_bad_emitter)
{
    save_model("a.m2", (gen_model){.particles = GEN_ITEMS(gen_particles, {.shape = 9})});
    for (int is_folder = 0; is_folder < 2; is_folder++) {
        command_result result =
            with_totals(check_json(is_folder ? scratch.path : IN_SCRATCH("a.m2")), 1, 0, 1);
        expect_words(result.out, "number 0 has an unknown shape");
        command_free(&result);
    }
}

/* The answers have six significant digits, and colours four decimals. */
static void expect_row(const cJSON *found, const cJSON *expected, const char *file)
{
    for (const cJSON *value = expected->child; value; value = value->next) {
        const cJSON *own = json_at(found, value->string);
        bool is_same = cJSON_IsArray(value) ||
                       fabs(own->valuedouble - value->valuedouble) <= 1e-5 * fabs(value->valuedouble);
        for (int i = 0; i < cJSON_GetArraySize(value); i++)
            is_same &= fabs(cJSON_GetNumberValue(cJSON_GetArrayItem(own, i)) -
                            cJSON_GetArrayItem(value, i)->valuedouble) < 2e-4;
        cr_expect(is_same, "%s: %s", file, value->string);
    }
}

Test(inspect_effects, gives_every_emitters_line_of_the_corpus)
{
    char path[1024];
    (void)snprintf(path, sizeof path, "%s/expected_world.jsonl", corpus_or_skip());
    char *answers = test_read_file(path, NULL);
    size_t lines = 0;
    const char *rest = answers;
    for (cJSON *line; (line = cJSON_ParseWithOpts(rest, &rest, false)); cJSON_Delete(line)) {
        if (strcmp(json_string(line, "kind"), "emitters") != 0)
            continue;
        (void)snprintf(path, sizeof path, "%s/%s", corpus_or_skip(), json_string(line, "file"));
        command_result result = succeeded(command_run("inspect", path, "--json"));
        for (const cJSON *list = line->child; list; list = list->next) {
            if (!cJSON_IsArray(list))
                continue;
            cr_assert_eq(count_at(result.json, list->string), cJSON_GetArraySize(list), "%s", path);
            const cJSON *found = json_at(result.json, list->string)->child;
            for (const cJSON *row = list->child; row; row = row->next, found = found->next)
                expect_row(found, row, path);
        }
        command_free(&result);
        lines++;
    }
    cr_expect_gt(lines, 40);
    free(answers);
}
