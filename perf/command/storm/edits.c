#include "edits.h"

#include "audit/renderer.h"
#include "process.h"

#include <roost/roost.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DRAG_YARDS 40.0
#define FULL_TURN 6.283185307179586

enum {
    DRAGGED_MODELS = 1000,
    DRAGGED_BUILDINGS = 4,
    REMOVED_MODELS = 250, /* at a time; likewise the next */
    ADDED_MODELS = 250,
    MOST_SUBJECTS = DRAGGED_MODELS + DRAGGED_BUILDINGS + REMOVED_MODELS + ADDED_MODELS
};

/* Transforms are in the game's axes. */
typedef struct subject {
    const char *path;
    roost_identity identity;
    roost_transform listed, transform;
    bool is_gone;
} subject;

struct edit_script {
    const site *site;
    block tiles;
    const roost_listing *listings[BLOCK_SIDE * BLOCK_SIDE]; /* NULL for a tile that cannot be read */
    subject subjects[MOST_SUBJECTS]; /* dragged ones, removed ones, and then added ones */
    size_t dragged_count, listed_count;
};

static bool resolve(void *user, uint32_t file_id, char *path, size_t capacity)
{
    return listfile_resolve(((const site *)user)->listfile, file_id, path, capacity);
}

static int compare_identities(const void *left, const void *right)
{
    const roost_identity *a = &((const subject *)left)->identity;
    const roost_identity *b = &((const subject *)right)->identity;
    return a->origin != b->origin ? a->origin - b->origin : (a->id > b->id) - (a->id < b->id);
}

static bool are_alike(const subject *a, const subject *b)
{
    bool result = strcmp(a->path, b->path) == 0;
    for (size_t i = 0; i < 12; i++)
        result &= a->listed.m[i] == b->listed.m[i];
    return result;
}

/* A file may hold a name that is no path, which an edit cannot give. */
static bool is_plain_path(const char *path)
{
    return path[0] && !strpbrk(path, "\\:") && path[0] != '/' && !strstr(path, "..") &&
           strlen(path) < ROOST_MAX_PATH;
}

/* Every model or every building that has an identity of its own, once. */
static subject *list_objects(const edit_script *edits, bool of_buildings, size_t *count)
{
    size_t total = 0;
    for (size_t i = 0; i < edits->tiles.count; i++)
        if (edits->listings[i])
            total += of_buildings ? edits->listings[i]->building_count : edits->listings[i]->placement_count;
    subject *all = or_exit(calloc(total + 1, sizeof *all));
    total = 0;
    for (size_t i = 0; i < edits->tiles.count; i++) {
        const roost_listing *l = edits->listings[i];
        for (uint32_t k = 0; l && k < (of_buildings ? l->building_count : l->placement_count); k++) {
            const roost_placement *placed = of_buildings ? &l->buildings[k] : &l->placements[k];
            all[total++] =
                (subject){.path = (of_buildings ? l->building_paths : l->model_paths)[placed->path_index],
                          .identity = placed->identity,
                          .listed = placed->transform};
        }
    }
    qsort(all, total, sizeof *all, compare_identities);
    *count = 0;
    for (size_t first = 0, end; first < total; first = end) {
        bool is_usable = is_plain_path(all[first].path);
        for (end = first + 1; end < total && compare_identities(&all[first], &all[end]) == 0; end++)
            is_usable &= are_alike(&all[first], &all[end]);
        if (is_usable)
            all[(*count)++] = all[first];
    }
    return all;
}

/* They are spread evenly over the block, and one model in five is for removing. */
static void choose_subjects(edit_script *edits)
{
    size_t model_count;
    size_t building_count;
    subject *models = list_objects(edits, false, &model_count);
    subject *buildings = list_objects(edits, true, &building_count);
    size_t chosen =
        model_count < DRAGGED_MODELS + REMOVED_MODELS ? model_count : DRAGGED_MODELS + REMOVED_MODELS;
    size_t chosen_buildings = building_count < DRAGGED_BUILDINGS ? building_count : DRAGGED_BUILDINGS;
    for (size_t i = 0; i < chosen_buildings; i++)
        edits->subjects[edits->dragged_count++] = buildings[i * building_count / chosen_buildings];
    for (size_t i = 0; i < chosen; i++)
        if (i % 5)
            edits->subjects[edits->dragged_count++] = models[i * model_count / chosen];
    edits->listed_count = edits->dragged_count;
    for (size_t i = 0; i < chosen; i += 5)
        edits->subjects[edits->listed_count++] = models[i * model_count / chosen];
    free(models);
    free(buildings);
}

edit_script *edits_plan(const site *where, const block *tiles)
{
    edit_script *edits = or_exit(calloc(1, sizeof *edits));
    edits->site = where;
    edits->tiles = *tiles;
    roost_load_desc desc = {.size = sizeof desc,
                            .user = (void *)where,
                            .resolve_file_id = where->listfile ? resolve : NULL,
                            .data_paths = where->data_paths,
                            .data_path_count = where->data_path_count};
    for (size_t i = 0; i < tiles->count && site_has_terrain(where); i++) {
        char path[2 * ROOST_MAX_PATH];
        snprintf(path, sizeof path, "world/maps/%s/%s_%d_%d.adt", where->map, where->map, tiles->tiles[i].col,
                 tiles->tiles[i].row);
        roost_load_listing(path, &desc, &edits->listings[i], NULL); /* its request reports a failure */
    }
    choose_subjects(edits);
    if (edits->listed_count > edits->dragged_count)
        return edits;
    complain(EXIT_BAD_DATA, "--scenario edit: %s: no tile of the map lists a model to edit", where->map);
    edits_free(edits);
    return NULL;
}

void edits_free(edit_script *edits)
{
    for (size_t i = 0; edits && i < edits->tiles.count; i++)
        roost_free_listing(edits->listings[i]);
    free(edits);
}

static roost_transform with_y_up(const float *m)
{
    return (roost_transform){{m[0], m[2], -m[1], m[3], m[8], m[10], -m[9], m[11], -m[4], -m[6], m[5], -m[7]}};
}

/* With its path, a move is taken whether or not its tile has loaded. */
static void submit(session *s, subject *edited, roost_edit_action action)
{
    bool is_y_up = s->options.settings.up_axis == ROOST_UP_Y;
    roost_edit_desc desc = {.size = sizeof desc,
                            .action = action,
                            .map = s->site->map,
                            .identity = edited->identity,
                            .path = edited->path,
                            .transform = is_y_up ? with_y_up(edited->transform.m) : edited->transform};
    roost_error error;
    session_expect(s, roost_edit(s->streamer, &desc, &edited->identity, &error), &error);
    edited->is_gone = action == ROOST_EDIT_REMOVE;
    s->has_acted = true;
}

/* Turns it about the vertical, and takes it as far round a circle. */
static void swing(subject *moved, float cosine, float sine)
{
    const float *from = moved->listed.m;
    float *to = moved->transform.m;
    moved->transform = moved->listed;
    for (size_t i = 0; i < 3; i++) {
        to[i] = cosine * from[i] - sine * from[4 + i];
        to[4 + i] = sine * from[i] + cosine * from[4 + i];
    }
    to[3] += (float)DRAG_YARDS * (1 - cosine);
    to[7] += (float)DRAG_YARDS * sine;
}

static void start_over(edit_script *edits)
{
    for (size_t i = 0; i < MOST_SUBJECTS; i++) {
        edits->subjects[i].transform = edits->subjects[i].listed;
        edits->subjects[i].is_gone = i >= edits->listed_count;
    }
}

void edits_play(edit_script *edits, session *s, uint32_t frame, uint32_t period)
{
    if (!frame)
        start_over(edits);
    /* Half a step ahead, so that whole periods do not end where the tiles have it. */
    double angle = FULL_TURN * (frame % period + 0.5) / period;
    float cosine = (float)cos(angle);
    float sine = (float)sin(angle);
    for (size_t i = 0; i < edits->dragged_count; i++) {
        swing(&edits->subjects[i], cosine, sine);
        submit(s, &edits->subjects[i], ROOST_EDIT_MOVE);
    }
    subject *removed =
        &edits->subjects[edits->dragged_count + frame % (edits->listed_count - edits->dragged_count)];
    submit(s, removed, removed->is_gone ? ROOST_EDIT_DROP : ROOST_EDIT_REMOVE);

    subject *added = &edits->subjects[edits->listed_count + frame % ADDED_MODELS];
    if (!added->is_gone)
        submit(s, added, ROOST_EDIT_REMOVE);
    *added = (subject){.path = removed->path, .listed = removed->listed};
    swing(added, -cosine, sine);
    submit(s, added, ROOST_EDIT_ADD);
}

static tile_coord tile_under(const roost_transform *transform)
{
    const double middle = ROOST_MAP_SIDE / 2.0;
    double col = floor(middle - (double)transform->m[7] / ROOST_TILE_YARDS);
    double row = floor(middle - (double)transform->m[3] / ROOST_TILE_YARDS);
    return (tile_coord){(int32_t)fmin(fmax(col, 0), ROOST_MAP_SIDE - 1),
                        (int32_t)fmin(fmax(row, 0), ROOST_MAP_SIDE - 1)};
}

/* It belongs to the tile where it stands, and to those that list it until it has crossed a border. */
static bool is_shown(const edit_script *edits, const subject *edited)
{
    tile_coord now = tile_under(&edited->transform);
    tile_coord before = tile_under(&edited->listed);
    bool result =
        edited < edits->subjects + edits->listed_count && now.col == before.col && now.row == before.row;
    for (size_t i = 0; i < edits->tiles.count; i++)
        result |= edits->tiles.tiles[i].col == now.col && edits->tiles.tiles[i].row == now.row;
    return result && !edited->is_gone;
}

static roost_placement *copy_unedited(const edit_script *edits, const roost_placement *placements,
                                      uint32_t *count)
{
    subject *sorted = or_exit(malloc(sizeof edits->subjects));
    memcpy(sorted, edits->subjects, sizeof edits->subjects);
    qsort(sorted, edits->listed_count, sizeof *sorted, compare_identities);
    roost_placement *copy = or_exit(calloc(*count + 1, sizeof *copy));
    uint32_t kept = 0;
    for (uint32_t i = 0; i < *count; i++)
        if (!bsearch(&(subject){.identity = placements[i].identity}, sorted, edits->listed_count,
                     sizeof *sorted, compare_identities))
            copy[kept++] = placements[i];
    *count = kept;
    free(sorted);
    return copy;
}

static void request_final_placements(const edit_script *edits, roost_streamer *streamer)
{
    for (size_t i = 0; i < edits->tiles.count; i++) {
        const roost_listing *l = edits->listings[i];
        if (!l)
            continue;
        roost_placements_desc desc = {.size = sizeof desc,
                                      .map = edits->site->map,
                                      .model_paths = l->model_paths,
                                      .model_path_count = l->model_path_count,
                                      .placement_count = l->placement_count,
                                      .building_paths = l->building_paths,
                                      .building_path_count = l->building_path_count,
                                      .building_count = l->building_count};
        desc.placements = copy_unedited(edits, l->placements, &desc.placement_count);
        desc.buildings = copy_unedited(edits, l->buildings, &desc.building_count);
        roost_request_placements(streamer, &desc, NULL, NULL);
        free((void *)desc.placements);
        free((void *)desc.buildings);
    }
    for (const subject *each = edits->subjects; each < edits->subjects + edits->listed_count + ADDED_MODELS;
         each++) {
        bool is_building = each->identity.origin == ROOST_ORIGIN_BUILDING;
        roost_placement placed = {each->transform, each->identity, 0};
        roost_placements_desc desc = {.size = sizeof desc,
                                      .model_paths = &each->path,
                                      .placements = &placed,
                                      .model_path_count = !is_building,
                                      .placement_count = !is_building,
                                      .building_paths = &each->path,
                                      .buildings = &placed,
                                      .building_path_count = is_building,
                                      .building_count = is_building};
        if (is_shown(edits, each))
            roost_request_placements(streamer, &desc, NULL, NULL);
    }
}

bool edits_match_fresh_streamer(const edit_script *edits, const session_options *options, const scene *edited)
{
    const site *where = edits->site;
    audit *fresh = or_exit(calloc(1, sizeof *fresh));
    fresh->content = options->content;
    roost_renderer renderer = audit_renderer(fresh);
    roost_desc desc = {.size = sizeof desc,
                       .data_paths = where->data_paths,
                       .data_path_count = where->data_path_count,
                       .settings = &options->settings,
                       .renderer = &renderer,
                       .user = (void *)where,
                       .resolve_file_id = where->listfile ? resolve : NULL,
                       .content = options->content};
    roost_streamer *streamer;
    bool matches = roost_create(&desc, &streamer, NULL) == ROOST_OK;
    if (matches) {
        request_final_placements(edits, streamer);
        while (roost_finish(streamer, 100) != ROOST_OK && !is_interrupted()) {
        }
        scene expected = audit_scene(fresh);
        /* A host's own tiles have no ground. */
        matches = expected.world_hash == edited->world_hash - edited->ground_hash &&
                  memcmp(&expected.placements, &edited->placements, sizeof expected.placements) == 0;
    }
    roost_destroy(streamer);
    audit_close(fresh);
    free(fresh);
    return matches || is_interrupted();
}
