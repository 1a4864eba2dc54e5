#include "fixture.h"

#include "support/corpus.h"
#include "support/require.h"

#include <dirent.h>
#include <strings.h>

building_fixture site;

void site_set_up(void)
{
    test_context_init(&site.test);
    site.options = (rst_building_options){.keep_collision = true, .keep_meshes = true};
    gen_rooms_init(&site.rooms, 3);
}

static void free_files(void)
{
    gen_bytes_free(&site.root);
    for (size_t i = 0; i < GEN_COUNT(site.groups); i++)
        gen_bytes_free(&site.groups[i]);
}

void site_tear_down(void)
{
    free_files();
    roost_building_release(site.building);
    REQUIRE(site.test.live_blocks == 0);
}

void site_write(void)
{
    free_files();
    site.root = gen_wmo_root(&site.rooms.building);
    for (uint32_t i = 0; i < site.rooms.building.groups.count && i < GEN_COUNT(site.groups); i++)
        site.groups[i] = gen_wmo_group(&site.rooms.building, i);
}

static roost_code build(const char *path, test_group_source *source, void *user)
{
    roost_building_release(site.building);
    site.test.warning_count = 0;
    site.test.error = (roost_error){0};
    roost_code code = test_build_building(&site.test, path, (rst_bytes){site.root.data, site.root.size},
                                          source, user, site.options, &site.building);
    if (!code) {
        test_check_building(site.building);
        cr_assert_eq(rst_building_size(site.building), site.test.live_bytes);
    }
    return code;
}

static rst_bytes written_group(void *user, uint32_t index, const char *path)
{
    (void)user;
    (void)path;
    return index < GEN_COUNT(site.groups) ? (rst_bytes){site.groups[index].data, site.groups[index].size}
                                          : (rst_bytes){0};
}

roost_code site_try(void)
{
    return build("inn.wmo", written_group, NULL);
}

const roost_building *site_build(void)
{
    cr_assert_eq(site_try(), ROOST_OK, "%s", site.test.error.message);
    return site.building;
}

const roost_building *site_make(void)
{
    site_write();
    return site_build();
}

/* In any letter case. */
static void read_file(const char *folder, const char *name, gen_bytes *out)
{
    char path[2048] = "";
    DIR *listing = opendir(folder);
    cr_assert_not_null(listing, "%s", folder);
    for (struct dirent *entry; (entry = readdir(listing));)
        if (strcasecmp(entry->d_name, name) == 0)
            (void)snprintf(path, sizeof path, "%s/%s", folder, entry->d_name);
    closedir(listing);
    FILE *file = fopen(path, "rb");
    cr_assert_not_null(file, "%s", name);
    gen_bytes_free(out);
    char piece[65536];
    for (size_t size; (size = fread(piece, 1, sizeof piece, file));)
        gen_append(out, piece, size);
    (void)fclose(file);
}

static rst_bytes stored_group(void *folder, uint32_t index, const char *path)
{
    (void)index;
    read_file(folder, path, &site.groups[0]);
    return (rst_bytes){site.groups[0].data, site.groups[0].size};
}

const roost_building *site_load_from(const char *data, const char *file)
{
    char folder[1024];
    (void)snprintf(folder, sizeof folder, "%s/%s", data, file);
    char *name = strrchr(folder, '/');
    *name++ = '\0';
    read_file(folder, name, &site.root);
    cr_assert_eq(build(name, stored_group, folder), ROOST_OK, "%s", site.test.error.message);
    cr_assert_eq(site.test.error.code, ROOST_OK, "%s", site.test.error.message);
    cr_assert_eq(site.test.warning_count, 0, "%s", site.test.warnings[0].message);
    return site.building;
}

const roost_building *site_load(const char *file)
{
    return site_load_from(corpus_or_skip(), file);
}

static uint8_t *find_tag(const gen_bytes *file, const char *tag)
{
    return memmem(file->data, file->size, (char[]){tag[3], tag[2], tag[1], tag[0]}, 4);
}

size_t payload_of(const gen_bytes *file, const char *tag)
{
    const uint8_t *head = find_tag(file, tag);
    cr_assert_not_null(head, "there is no %s", tag);
    return (size_t)(head - file->data) + 8;
}

size_t replace_chunk(gen_bytes *file, const char *tag, size_t size)
{
    uint8_t *earlier = find_tag(file, tag);
    if (earlier)
        *earlier = '?';
    gen_append(file, (char[]){tag[3], tag[2], tag[1], tag[0]}, 4);
    gen_append_u32(file, (uint32_t)size);
    return gen_append(file, NULL, size);
}

const roost_building_vertex *vertex_at(const roost_mesh *mesh, size_t index)
{
    return (const roost_building_vertex *)((const char *)mesh->vertex_data + index * mesh->layout.stride);
}
