/* A bad file costs only itself, gives one error, and is not read again. */
#include "runtime/host/host.h"

#define TILE_FILE "world/maps/vale/vale_1_1.adt"

static void set_up(void)
{
    host_set_up();
    put_model("rock.m2", gen_static_model(264, "rock.blp", 1));
    put_raw_texture("rock.blp", 8);
    put_tile((gen_tile){.col = 1, .row = 1, .doodads = GEN_ITEMS(gen_placement, {.path = TREE, .id = 1})});
}

TestSuite(bad_files, .init = set_up, .fini = host_tear_down, .timeout = 120);

/* Loads a rock beside a tree twice over, and returns how many rocks showed. */
static uint64_t rocks_despite(const char *path)
{
    uint64_t rocks = 0;
    for (unsigned round = 0; round < 2; round++) {
        const roost_event *event = completed(place(1, "rock.m2", TREE));
        rocks = event->report->placements.materialized - 1;
        cr_assert(placed(BATCH, TREE) == 1 && event->report->absent_model_count == 1 - rocks);
        release(event->request);
        settle();
    }
    cr_assert(host.message_count == 1 && count_messages(ROOST_LOG_ERROR, path) == 1, "%s",
              host.messages[0].text);
    cr_assert_eq(opens_of(path), 1);
    return rocks;
}

Test(bad_files, a_model_that_is_cut_off)
{
    file_at("rock.m2")->bytes.size /= 4;
    cr_assert_eq(rocks_despite("rock.m2"), 0);
    expect_failed(ask_model("rock.m2"), ROOST_CORRUPT, "rock.m2: ");
    completed(place(1, "rock.m2"));
    cr_assert_eq(live_one(PLACEHOLDERS, 0)->batch.cause, ROOST_CORRUPT);
}

Test(bad_files, a_model_that_is_missing)
{
    file_at("rock.m2")->path[0] = '_';
    cr_assert_eq(rocks_despite("rock.m2"), 0);
}

Test(bad_files, a_skin_that_is_corrupt)
{
    gen_set_u32(&file_at("rock00.skin")->bytes, 4, 0x7FFFFFFF);
    cr_assert_eq(rocks_despite("rock00.skin"), 0);
}

Test(bad_files, a_skin_that_is_missing)
{
    file_at("rock00.skin")->path[0] = '_';
    cr_assert_eq(rocks_despite("rock00.skin"), 0);
    expect_failed(ask_model("rock.m2"), ROOST_INCOMPLETE, "rock00.skin");
}

Test(bad_files, a_texture_that_is_cut_off)
{
    file_at("rock.blp")->bytes.size = 20;
    cr_assert_eq(rocks_despite("rock.blp"), 1);
}

Test(bad_files, a_tile_that_is_cut_off)
{
    file_at(TILE_FILE)->bytes.size -= 30;
    for (unsigned round = 0; round < 2; round++) {
        roost_request tile = ask_tile(1, 1);
        expect_failed(tile, ROOST_CORRUPT, TILE_FILE);
        cr_assert_eq(event_of(tile)->tile->col, 1);
        release(tile);
        settle();
    }
    cr_assert(opens_of(TILE_FILE) == 1 && host.message_count == 1);
}

Test(bad_files, a_repaired_tile_loads_once_it_is_forgotten)
{
    file_at(TILE_FILE)->bytes.size -= 30;
    expect_failed(ask_tile(1, 1), ROOST_CORRUPT, TILE_FILE);
    file_at(TILE_FILE)->bytes.size += 30;
    cr_assert_eq(roost_forget(streamer(), TILE_FILE, NULL), ROOST_OK);
    completed(ask_tile(1, 1));
}

Test(bad_files, a_tile_that_is_not_there_lists_those_that_are)
{
    expect_failed(ask_tile(2, 2), ROOST_NOT_FOUND, "tiles are: 1,1");
    expect_failed(ask_tile(ROOST_NO_TILE, ROOST_NO_TILE), ROOST_NOT_FOUND, "give a column and a row");
}

Test(bad_files, a_read_error_is_tried_again_by_the_next_request)
{
    file_at("rock.blp")->failure = ROOST_IO_ERROR;
    const roost_event *event = completed(ask_model("rock.m2"));
    cr_assert_eq(event->asset->textures[0], 0);
    release(event->request);
    file_at("rock.blp")->failure = ROOST_OK;
    cr_assert_neq(completed(ask_model("rock.m2"))->asset->textures[0], 0);
}

Test(bad_files, a_wrong_data_path_fails_the_first_request)
{
    const char *path = "/nonexistent/roost-data";
    host.desc.source = NULL;
    host.desc.data_paths = &path;
    host.desc.data_path_count = 1;
    roost_request model = ask_model(TREE);
    settle();
    cr_assert(event_of(model)->type == ROOST_EVENT_FAILED && strstr(event_of(model)->message, path));
}
