/* Forgetting a file that is only a part of something. */
#include "runtime/host/host.h"

#define ROOT_FILE "world/maps/vale/vale_1_1.adt"
#define OBJECTS_FILE "world/maps/vale/vale_1_1_obj0.adt"

HOST_SUITE(forget);

static void forget(const char *path)
{
    cr_assert_eq(roost_forget(streamer(), path, NULL), ROOST_OK);
}

Test(forget, a_skin_leads_to_its_model_good_or_bad_and_to_no_other)
{
    completed(ask_model(BIRD));
    file_at("tree00.skin")->bytes.size = 10;
    expect_failed(ask_model(TREE), ROOST_CORRUPT, "tree00.skin");
    put_model(TREE, gen_static_model(264, BARK, 1));
    forget("Tree00.SKIN");
    const roost_asset *repaired = completed(ask_model(TREE))->asset;
    forget("tree00.skin");
    cr_assert_neq(completed(ask_model(TREE))->asset, repaired);
    completed(ask_model(BIRD));
    cr_assert_eq(opens_of(BIRD), 1);
}

Test(forget, an_anim_file_leads_to_its_model)
{
    put_model("walker.m2", gen_full_model(264));
    completed(ask_with_all_sequences("walker.m2"));
    forget("walker0004-00.anim");
    completed(ask_with_all_sequences("walker.m2"));
    cr_assert_eq(opens_of("walker0004-00.anim"), 2);
}

Test(forget, it_reaches_a_model_whose_job_has_read_the_file_and_is_not_back)
{
    for (unsigned others = 0; others <= 40; others += 40) {
        unsigned opens = opens_of(TREE);
        roost_request first = ask_model(TREE);
        frame();
        forget("tree00.skin");
        for (unsigned i = 0; i < others; i++)
            forget("other.blp");
        completed(first);
        completed(ask_model(TREE));
        cr_assert_eq(opens_of(TREE), opens + 2);
        host_stop();
    }
}

static void put_split_tile(uint32_t id)
{
    gen_tile tile = {1, 1, .doodads = GEN_ITEMS(gen_placement, {.path = TREE, .id = id})};
    put_file(ROOT_FILE, gen_adt_root(&tile));
    put_file(OBJECTS_FILE, gen_adt_obj0(&tile));
}

Test(forget, an_obj0_file_leads_to_its_tile_good_or_bad)
{
    put_split_tile(1);
    file_at(OBJECTS_FILE)->bytes.size = 30;
    expect_failed(ask_tile(1, 1), ROOST_CORRUPT, "obj0");
    for (uint32_t id = 1; id < 3; id++) {
        put_split_tile(id);
        forget(OBJECTS_FILE);
        roost_request tile = completed(ask_tile(1, 1))->request;
        cr_assert_eq(times_shown(id), 1);
        release(tile);
        settle();
    }
}
