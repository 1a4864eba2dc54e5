/* roost storm --scenario edit, which fails by itself unless a new streamer agrees with the edited scene. */
#include "worlds.h"

#include <criterion/criterion.h>

TestSuite(storm_edits, .init = scratch_create, .fini = scratch_remove, .timeout = 300);

#define run_edits(...)                                                                                       \
    run_storm("--scenario", "edit", "--frames", "9", "--period", "4", "--content", "models,buildings",       \
              __VA_ARGS__)

Test(storm_edits, updates_and_replacements_end_on_one_scene_that_is_not_the_listed_one)
{
    scratch_generate(2, 1);
    command_result updated = succeeded(run_edits("--mode", "roost", "--up-axis", "y"));
    command_result replaced =
        succeeded(run_edits("--mode", "sync", "--up-axis", "y", "--edit-by", "replace"));
    command_result listed = succeeded(run_storm("--frames", "1", "--content", "models,buildings", "--mode",
                                                "unbudgeted", "--up-axis", "y"));
    const char *hash = json_string(updated.json, "runs.0.world_hash");
    cr_expect_str_eq(json_string(replaced.json, "runs.0.world_hash"), hash);
    cr_expect_str_neq(json_string(listed.json, "runs.0.world_hash"), hash);
    cr_expect_eq(json_number(updated.json, "runs.0.memory.final_bytes"), 0);
    expect_refusal(run_storm("--edit-by", "replace"), 2, "only with --scenario edit");
    command_free(&updated);
    command_free(&replaced);
    command_free(&listed);
}
