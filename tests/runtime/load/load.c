/* The blocking loads of one file. */
#include "support/expect.h"
#include "support/temp_dir.h"

#include <generate/blp.h>
#include <generate/m2.h>
#include <generate/map.h>
#include <roost/load.h>
#include <roost/roost.h>

#include <stdio.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

static temp_dir dir;
static roost_settings settings;
static roost_error error, warning;

static void keep_warning(void *user, const roost_error *given)
{
    *(roost_error *)user = *given;
}

static roost_load_desc desc = {sizeof desc, &settings, &warning, .on_warning = keep_warning};

/* The tests name their files from within the scratch folder. */
static void set_up(void)
{
    dir = temp_dir_create();
    cr_assert_eq(chdir(dir.path), 0);
    roost_settings_init(&settings, sizeof settings);
}

static void tear_down(void)
{
    temp_dir_remove(&dir);
}

TestSuite(load, .init = set_up, .fini = tear_down, .timeout = 60);

static roost_code try_model(const char *file)
{
    const roost_model *model;
    roost_code code = roost_load_model(file, &desc, &model, &error);
    cr_assert(code ? !model : model->mesh->index_count == 12);
    if (model)
        roost_model_release(model);
    return code;
}

Test(load, a_model_finds_its_skin_in_any_letter_case)
{
    gen_model model = gen_static_model(264, "a.blp", 1);
    cr_assert(gen_m2_save(&model, ".", "Mes modèles/Frog.M2"));
    cr_assert_eq(rename("Mes modèles/Frog00.skin", "Mes modèles/FROG00.Skin"), 0);
    cr_assert_eq(try_model("Mes modèles/Frog.M2"), ROOST_OK, "%s", error.message);
    cr_assert_eq(chdir("Mes modèles"), 0);
    cr_assert_eq(try_model("Frog.M2"), ROOST_OK, "%s", error.message);
    cr_assert_eq(try_model("../Mes modèles/Frog.M2"), ROOST_OK, "%s", error.message);
    cr_assert_eq(remove("FROG00.Skin"), 0);
    expect_failure(try_model("Frog.M2"), ROOST_INCOMPLETE, error, "00.skin");
}

/* Only Frog.M2 and its skin are whole. */
static void save_frog_among_others(const char *skin)
{
    gen_model model = gen_static_model(264, "a.blp", 1);
    cr_assert(gen_m2_save(&model, ".", "Frog.M2") && rename("Frog00.skin", skin) == 0);
    temp_dir_write_text(&dir, "frog.M2", "another model");
    temp_dir_write_text(&dir, "frog00.skin", "another skin");
    temp_dir_write_text(&dir, "FROG00.skin", "another skin");
}

Test(load, a_model_gets_the_skin_that_is_spelled_as_it_is)
{
    save_frog_among_others("Frog00.skin");
    temp_dir_write_text(&dir, "frog.m2", "the one that a streamer would take");
    cr_assert_eq(try_model("Frog.M2"), ROOST_OK, "%s", error.message);
    cr_assert_eq(rename("Frog00.skin", "Frog00.Skin"), 0);
    cr_assert_eq(try_model(temp_dir_path(&dir, "Frog.M2").text), ROOST_OK, "%s", error.message);
}

static void keep_event(void *user, const roost_event *event)
{
    *(roost_event_type *)user = event->type;
}

Test(load, a_streamer_pairs_a_model_and_its_skin_likewise)
{
    save_frog_among_others("Frog00.skin");
    roost_event_type last = ROOST_EVENT_FAILED;
    roost_desc host = {sizeof host, (const char *[]){"."}, 1, .user = &last, .on_event = keep_event};
    roost_streamer *streamer;
    cr_assert_eq(roost_create(&host, &streamer, NULL), ROOST_OK);
    roost_model_desc frog = {.size = sizeof frog, .path = "frog.m2"};
    cr_assert_eq(roost_request_model(streamer, &frog, NULL, NULL), ROOST_OK);
    cr_assert_eq(roost_finish(streamer, ROOST_OFF), ROOST_OK);
    cr_assert_eq(last, ROOST_EVENT_COMPLETE);
    cr_assert_eq(roost_destroy(streamer), 0);
}

/* Whether the watched folder itself was opened since the last call. */
static bool was_listed(int watcher)
{
    _Alignas(struct inotify_event) char events[4096];
    ssize_t size = read(watcher, events, sizeof events);
    bool is_listed = false;
    for (ssize_t at = 0; at < size;) {
        const struct inotify_event *event = (const void *)(events + at);
        is_listed |= event->len == 0;
        at += (ssize_t)(sizeof *event + event->len);
    }
    return is_listed;
}

Test(load, a_folder_is_listed_only_for_a_companion_of_another_spelling)
{
    gen_model model = gen_static_model(264, "a.blp", 1);
    cr_assert(gen_m2_save(&model, ".", "Frog.M2"));
    int watcher = inotify_init1(IN_NONBLOCK);
    cr_assert_geq(inotify_add_watch(watcher, ".", IN_OPEN), 0);
    cr_assert(try_model("Frog.M2") == ROOST_OK && !was_listed(watcher));
    cr_assert_eq(rename("Frog00.skin", "Frog00.SKIN"), 0);
    cr_assert(try_model("Frog.M2") == ROOST_OK && !was_listed(watcher));
    cr_assert_eq(rename("Frog00.SKIN", "FROG00.skin"), 0);
    cr_assert(try_model("Frog.M2") == ROOST_OK && was_listed(watcher));
    close(watcher);
}

Test(load, a_split_tile_gets_the_objects_that_are_spelled_as_it_is)
{
    gen_tile tile = {.doodads = GEN_ITEMS(gen_placement, {.file_id = 3})};
    cr_assert(gen_save_and_free(".", "A_1_2.adt", gen_adt_root(&tile)));
    cr_assert(gen_save_and_free(".", "A_1_2_obj0.adt", gen_adt_obj0(&tile)));
    temp_dir_write_text(&dir, "a_1_2.adt", "another tile");
    temp_dir_write_text(&dir, "a_1_2_obj0.adt", "its objects");
    const roost_listing *listing;
    cr_assert_eq(roost_load_listing("A_1_2.adt", &desc, &listing, &error), ROOST_OK, "%s", error.message);
    cr_assert_eq(listing->placement_count, 1);
    roost_free_listing(listing);
}

static bool resolve(void *user, uint32_t file_id, char *path, size_t capacity)
{
    (void)user;
    return snprintf(path, capacity, "Creature\\Id%u.skin", file_id) > 0;
}

Test(load, a_companion_named_by_id_is_sought_beside_the_model)
{
    gen_model model = gen_static_model(274, "a.blp", 1);
    model.chunked = true;
    model.skin_file_id = 5;
    cr_assert(gen_m2_save(&model, ".", "a.m2") && rename("a00.skin", "id5.skin") == 0);
    cr_assert_eq(try_model("a.m2"), ROOST_INCOMPLETE);
    desc.resolve_file_id = resolve;
    cr_assert_eq(try_model("a.m2"), ROOST_OK, "%s", error.message);
}

Test(load, a_texture_follows_the_settings)
{
    cr_assert(
        gen_save_and_free(".", "a.blp", gen_blp(&(gen_image){GEN_DXT1, .width = 2048, .level_count = 1})));
    const roost_texture *texture;
    cr_assert_eq(roost_load_texture("a.blp", NULL, &texture, NULL), ROOST_OK);
    cr_assert(texture->format == ROOST_PIXELS_DXT1 && texture->level_count == 1);
    roost_free_texture(texture);
    settings.decode_dxt = settings.complete_mips = true;
    cr_assert_eq(roost_load_texture("a.blp", &desc, &texture, NULL), ROOST_OK);
    cr_assert(texture->format == ROOST_PIXELS_RGBA8 && texture->level_count == 12);
    roost_free_texture(texture);
    settings.memory_mb = 16;
    settings.cache_mb = 0;
    expect_failure(roost_load_texture("a.blp", &desc, &texture, &error), ROOST_NO_MEMORY, error,
                   "memory_mb is 16");
    cr_assert_null(texture);
}

Test(load, a_listing_follows_a_split_tile_and_passes_warnings)
{
    gen_tile tile = {.doodads = GEN_ITEMS(gen_placement, {.file_id = 3})};
    cr_assert(gen_save_and_free(".", "m/A_1_2.adt", gen_adt_root(&tile)));
    cr_assert(gen_save_and_free(".", "m/a_1_2_OBJ0.adt", gen_adt_obj0(&tile)));
    const roost_listing *listing;
    cr_assert_eq(roost_load_listing("m/A_1_2.adt", &desc, &listing, &error), ROOST_OK, "%s", error.message);
    cr_assert(listing->placement_count == 1 && strstr(warning.message, "file id 3"));
    roost_free_listing(listing);
    temp_dir_write_text(&dir, "m/a_1_2_OBJ0.adt", "words");
    expect_failure(roost_load_listing("m/A_1_2.adt", &desc, &listing, &error), ROOST_UNSUPPORTED, error,
                   "_obj0.adt: magic");
    cr_assert_null(listing);
}

Test(load, what_cannot_be_loaded_is_named)
{
    cr_assert_eq(mkfifo("pipe.m2", 0600), 0);
    expect_failure(try_model("pipe.m2"), ROOST_UNSUPPORTED, error, "pipe.m2: open: it is a FIFO");
    expect_failure(try_model("."), ROOST_UNSUPPORTED, error, "it is a folder");
    expect_failure(try_model("a\n.m2"), ROOST_NOT_FOUND, error, "a\\x0A.m2: no such file");
    expect_failure(try_model(NULL), ROOST_INVALID, error, "file: it is NULL");
    expect_failure(roost_load_model("a.m2", NULL, NULL, &error), ROOST_INVALID, error, "the result");
    settings.memory_mb = -5;
    expect_failure(try_model("a.m2"), ROOST_INVALID, error, "memory_mb");
    desc.size = 0;
    expect_failure(try_model("a.m2"), ROOST_INVALID, error, "roost_load_desc");
}
