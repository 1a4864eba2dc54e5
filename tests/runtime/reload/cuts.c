/* A file that is cut off keeps the old, wherever the cut is. */
#include "fixture.h"

#include <ctype.h>

#define OBJECTS_FILE "world/maps/vale/vale_0_0_obj0.adt"
#define PAINT_FILE "world/maps/vale/vale_0_0_tex0.adt"
#define HORIZON_FILE "world/maps/vale/vale.wdl"

HOST_SUITE(reload_cuts);

static bool has_tag_at(gen_bytes file, size_t at)
{
    return at + 4 <= file.size && file.data[at + 3] == 'M' && isupper(file.data[at + 2]) &&
           isalnum(file.data[at + 1]) && isupper(file.data[at]);
}

/* A large file is cut only before each chunk, in its head and after that, and at its last byte. */
static bool is_worth_a_cut(gen_bytes file, size_t length)
{
    return file.size < 4096 || length + 1 == file.size || has_tag_at(file, length) ||
           (length >= 5 && has_tag_at(file, length - 5)) || (length >= 8 && has_tag_at(file, length - 8));
}

/* It stops at the first chunk with `unread_tag`, as the file spells that. It may be NULL. */
static void cut_everywhere(const char *path, const char *unread_tag)
{
    const gen_bytes whole = file_at(path)->bytes;
    for (size_t length = 0; length < whole.size; length++) {
        if (unread_tag && has_tag_at(whole, length) && memcmp(whole.data + length, unread_tag, 4) == 0)
            break;
        if (!is_worth_a_cut(whole, length))
            continue;
        host.event_count = host.message_count = 0;
        file_at(path)->bytes.size = length;
        reload(path);
        settle();
        bool is_kept = count_messages(ROOST_LOG_WARNING, "it stays as it was") > 0;
        for (unsigned i = 0; i < host.event_count; i++)
            is_kept &= host.events[i].event.type == ROOST_EVENT_RELOADED && host.events[i].event.code;
        file_at(path)->bytes.size = whole.size;
        cr_assert(is_kept, "%s, cut to %zu of %zu bytes", path, length, whole.size);
    }
    host.message_count = 0;
    reload(path);
    settle();
    cr_assert(!count_messages(ROOST_LOG_WARNING, "it stays as it was"), "%s", path);
}

static gen_tile small_tile(void)
{
    put_inn();
    gen_tile tile = whole_tile(0, 0);
    tile.chunk_count = 3;
    return tile;
}

Test(reload_cuts, models_skins_and_textures)
{
    put_file(BARK, gen_blp(&(gen_image){.encoding = GEN_DXT1, .width = 16}));
    put_model("walker.m2", gen_full_model(264));
    completed(place(1, TREE));
    completed(ask_with_all_sequences("walker.m2"));
    cut_everywhere(TREE, NULL);
    cut_everywhere("tree00.skin", NULL);
    cut_everywhere(BARK, NULL);
    cut_everywhere("walker0004-00.anim", NULL);
}

Test(reload_cuts, buildings)
{
    put_tile(small_tile());
    host.desc.content = ROOST_CONTENT_MODELS | ROOST_CONTENT_BUILDINGS;
    completed(ask_tile(0, 0));
    cut_everywhere(INN, "GOFM");
    file_at(INN)->bytes.size -= 8 + 48; /* the fog, without which its doodads are whole */
    unsigned reloads = reloads_of(INN);
    reload(INN);
    settle();
    cr_assert(reloads_of(INN) == reloads && count_messages(ROOST_LOG_WARNING, "it stays as it was") == 1);
    file_at(INN)->bytes.size += 8 + 48;
    cut_everywhere("inn_000.wmo", NULL);
    cut_everywhere("inn_001.wmo", NULL);
    cut_everywhere("inn_002.wmo", NULL);
}

Test(reload_cuts, a_root_that_only_places_doodads)
{
    put_tile(small_tile());
    completed(ask_tile(0, 0));
    cut_everywhere(INN, "GOFM");
}

Test(reload_cuts, a_whole_tile)
{
    gen_tile tile = small_tile();
    static const uint32_t flags[] = {1, 0};
    tile.texture_flags.items = flags;
    tile.texture_flags.count = GEN_COUNT(flags);
    put_tile(tile);
    host.desc.content = ALL_CONTENT;
    completed(ask_tile(0, 0));
    cut_everywhere(TILE_FILE, NULL);
}

Test(reload_cuts, a_split_tile)
{
    gen_tile tile = small_tile();
    put_file(TILE_FILE, gen_adt_root(&tile));
    put_file(OBJECTS_FILE, gen_adt_obj0(&tile));
    put_file(PAINT_FILE, gen_adt_tex0(&tile));
    host.desc.content = ALL_CONTENT;
    completed(ask_tile(0, 0));
    cut_everywhere(TILE_FILE, NULL);
    cut_everywhere(OBJECTS_FILE, "KNCM");
    cut_everywhere(PAINT_FILE, NULL);
}

Test(reload_cuts, a_map_and_its_horizon)
{
    const gen_map map = {.tiles[32] = UINT64_C(3) << 31};
    put_file(MAP_FILE, gen_wdt(&map));
    put_file(HORIZON_FILE, gen_wdl(&map, flat_ground, NULL, NULL));
    host.desc.content = ROOST_CONTENT_HORIZON;
    roost_focus(streamer(), &(roost_focus_desc){sizeof(roost_focus_desc), MAP, {0}, {0}}, NULL);
    settle();
    cut_everywhere(MAP_FILE, "OMWM");
    cut_everywhere(HORIZON_FILE, NULL);
    put_file(HORIZON_FILE, gen_wdl(&map, flat_ground, NULL, (const uint16_t[16]){1}));
    file_at(HORIZON_FILE)->bytes.size--; /* in the last tile's holes */
    reload(HORIZON_FILE);
    settle();
    cr_assert_eq(last_reload()->code, ROOST_CORRUPT);
}

Test(reload_cuts, one_that_was_short_from_the_start_is_not_replaced_by_a_shorter_one)
{
    put_file(BARK, gen_blp(&(gen_image){.encoding = GEN_DXT1, .width = 16}));
    file_at(BARK)->bytes.size--;
    completed(place(1, TREE));
    reload(BARK);
    settle();
    cr_assert_eq(reloads_of(BARK), 1);
    file_at(BARK)->bytes.size -= 16;
    reload(BARK);
    settle();
    cr_assert(reloads_of(BARK) == 1 && last_reload()->code == ROOST_CORRUPT);
}
