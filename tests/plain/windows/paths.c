#include "host.h"

#include <generate/m2.h>
#include <generate/world.h>
#include <roost/compiler.h>

/* No code page has all of these letters but UTF-8. */
#define GAME "Mes Jeux é 世界"
#define TILE "World\\Maps\\storm\\storm_32_32.adt"

static roost_error error;

/* `data_path` is NULL for a file on disk. */
static roost_code load_texture(const char *data_path, const char *path)
{
    roost_load_desc desc = {
        .size = sizeof desc, .data_paths = &data_path, .data_path_count = data_path != NULL};
    const roost_texture *texture = NULL;
    roost_code code = roost_load_texture(path, &desc, &texture, &error);
    roost_free_texture(texture);
    return code;
}

static void every_spelling_of_a_folder_serves(void)
{
    save_texture(GAME "\\Data", "Tiles\\Été.blp", 8);
    REQUIRE(GetFileAttributesW(L"" GAME "\\Data\\Tiles\\Été.blp") != INVALID_FILE_ATTRIBUTES);
    char here[RST_OS_MAX_PATH / 2];
    REQUIRE(GetCurrentDirectoryA(sizeof here, here) && here[1] == ':');
    const char drive[] = {here[0], ':', '\0'};
    const char *const spellings[][3] = {{"", "", GAME "\\Data"},
                                        {"", "", ".\\" GAME "/Data/"},
                                        {"", "", GAME "\\..\\" GAME "\\DATA\\"},
                                        {"", here, "\\" GAME "\\Data"},
                                        {"", here + 2, "\\" GAME "\\Data"},
                                        {"", drive, GAME "\\Data"},
                                        {"\\\\?\\", here, "\\" GAME "\\Data"}};
    for (size_t i = 0; i < GEN_COUNT(spellings); i++) {
        char path[RST_OS_MAX_PATH];
        (void)snprintf(path, sizeof path, "%s%s%s", spellings[i][0], spellings[i][1], spellings[i][2]);
        REQUIRE(load_texture(path, "tiles\\Été.BLP") == ROOST_OK);
        REQUIRE(load_texture(path, "tiles/absent.blp") == ROOST_NOT_FOUND);
    }
}

static void a_model_on_disk_finds_its_skin(void)
{
    gen_model made = gen_static_model(264, "a.blp", 1);
    REQUIRE(gen_m2_save(&made, GAME, "Creature/Fox.m2"));
    const roost_model *model;
    REQUIRE(roost_load_model(GAME "\\Creature\\Fox.m2", NULL, &model, &error) == ROOST_OK);
    roost_model_release(model);
}

/* Wine has no limit of 260 characters, so the form that lifts it is checked too. */
static void long_paths_serve(void)
{
    char folder[1024] = "long";
    for (char *end = folder + strlen(folder); end < folder + 600;)
        end = rst_stpcpy(end, "\\a folder with a long name");
    save_texture(folder, "a.blp", 8);
    REQUIRE(load_texture(folder, "a.blp") == ROOST_OK);
    world_remove_folder("long");
    REQUIRE(GetFileAttributesW(L"long") == INVALID_FILE_ATTRIBUTES);

    static const char *const forms[][2] = {{"C:/a/./b//../c", "\\\\?\\C:\\a\\c"},
                                           {"//server/share/a", "\\\\?\\UNC\\server\\share\\a"},
                                           {"//?/C:/a", "\\\\?\\C:\\a"}};
    char buffer[RST_OS_MAX_PATH];
    for (size_t i = 0; i < GEN_COUNT(forms); i++)
        REQUIRE(strcmp(rst_os_system_path(forms[i][0], buffer), forms[i][1]) == 0);
}

static void devices_and_streams_are_refused(void)
{
    static const char *const refused[][2] = {
        {"con", "device"},          {"NUL", "device"},         {"tiles\\aux.blp", "device"},
        {"prn/a.blp", "device"},    {"Com1 .a.blp", "device"}, {"lpt².blp", "device"},
        {"conin$", "device"},       {"a:b", "relative"},       {"a.blp:b", "stream"},
        {"a.blp::$DATA", "stream"}, {".. /a.blp", "leave"}};
    save_texture("names", "a.blp", 8);
    for (size_t i = 0; i < GEN_COUNT(refused); i++)
        REQUIRE(load_texture("names", refused[i][0]) == ROOST_INVALID &&
                strstr(error.message, refused[i][1]));
    static const char *const alike[] = {"cone.blp", "com.blp", "com10.blp", "a.con", "null/a.blp"};
    for (size_t i = 0; i < GEN_COUNT(alike); i++) {
        save_texture("names", alike[i], 8);
        REQUIRE(load_texture("names", alike[i]) == ROOST_OK);
    }
    REQUIRE(load_texture("nul", "a.blp") != ROOST_OK && load_texture(NULL, "nul") != ROOST_OK);
}

static HANDLE hold_archive(DWORD access, DWORD sharing)
{
    HANDLE held = CreateFileW(L"" GAME "\\Data\\common.MPQ", access, sharing, NULL, OPEN_EXISTING, 0, NULL);
    REQUIRE(held != INVALID_HANDLE_VALUE);
    return held;
}

static roost_code load_tile(void)
{
    roost_load_desc desc = {.size = sizeof desc, .data_paths = (const char *[]){GAME}, .data_path_count = 1};
    const roost_listing *listing = NULL;
    roost_code code = roost_load_listing(TILE, &desc, &listing, &error);
    roost_free_listing(listing);
    return code;
}

static void an_archive_is_shared_with_the_game(void)
{
    REQUIRE(world_generate_archive(GAME "\\Data\\common.MPQ", &(world_options){.cols = 1, .rows = 1},
                                   error.message, sizeof error.message));
    HANDLE held = hold_archive(GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ);
    REQUIRE(load_tile() == ROOST_OK);
    CloseHandle(held);
    held = hold_archive(GENERIC_READ, 0);
    REQUIRE(load_tile() == ROOST_IO_ERROR && strstr(error.message, "common.MPQ: open: resource busy"));
    CloseHandle(held);

    host self;
    host_init(&self);
    host_start(&self, GAME);
    host_ask_texture(&self, "tiles/Été.blp");
    CloseHandle(hold_archive(GENERIC_READ | GENERIC_WRITE | DELETE, FILE_SHARE_READ));
    REQUIRE(roost_destroy(self.streamer) == 0);
}

static void a_saved_file_is_noticed(void)
{
    host self;
    host_init(&self);
    self.settings.watch = true;
    host_start(&self, GAME);
    host_ask_texture(&self, "tiles/Été.blp");
    save_texture(GAME "\\Data", "Tiles\\Été.blp", 16);
    host_await(&self, ROOST_EVENT_OUTDATED);
    REQUIRE(roost_destroy(self.streamer) == 0);
}

/* It has no folder of its own to be watched in. */
static void a_lone_archive_is_watched(void)
{
    REQUIRE(CopyFileW(L"" GAME "\\Data\\common.MPQ", L"lone.bin", FALSE));
    host self;
    host_init(&self);
    self.settings.watch = true;
    host_start(&self, "lone.bin");
    roost_tile_desc tile = {.size = sizeof tile, .map = WORLD_MAP, .col = 32, .row = 32};
    REQUIRE(roost_request_tile(self.streamer, &tile, NULL, NULL) == ROOST_OK);
    host_await(&self, ROOST_EVENT_COMPLETE);
    FILE *archive = rst_os_fopen("lone.bin", "ab");
    REQUIRE(archive && fputc(0, archive) == 0 && fclose(archive) == 0);
    host_await(&self, ROOST_EVENT_RELOADED);
    REQUIRE(roost_destroy(self.streamer) == 0);
}

void check_paths(void)
{
    every_spelling_of_a_folder_serves();
    a_model_on_disk_finds_its_skin();
    long_paths_serve();
    devices_and_streams_are_refused();
    an_archive_is_shared_with_the_game();
    a_saved_file_is_noticed();
    a_lone_archive_is_watched();
}
