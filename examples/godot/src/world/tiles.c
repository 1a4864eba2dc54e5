/* The tiles that scripts pin, and the signals of all tiles. */
#include "world/node.h"

#include <godot/Array.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void drop_if_unheld(world_node *world, loaded_tile *tile)
{
    if (tile->is_of_focus || tile->pin.id)
        return;
    world_signal(world, "tile_unloaded", gd_from_vector2i(tile->place));
    *tile = world->loaded[--world->loaded_count];
}

static loaded_tile *find_loaded(const world_node *world, uint64_t id)
{
    for (size_t i = 0; i < world->loaded_count; i++)
        if (world->loaded[i].id == id)
            return &world->loaded[i];
    return NULL;
}

static tile_pin *find_pin(const world_node *world, gd_vector2i place)
{
    for (size_t i = 0; i < world->pin_count; i++)
        if (world->pins[i].place.x == place.x && world->pins[i].place.y == place.y)
            return &world->pins[i];
    return NULL;
}

void world_on_tile_loaded(world_node *world, const roost_event *event)
{
    loaded_tile *tile = find_loaded(world, event->tile->id);
    if (!tile) {
        loaded_tile *grown = realloc(world->loaded, (world->loaded_count + 1) * sizeof *grown);
        if (!grown)
            return;
        world->loaded = grown;
        tile = &grown[world->loaded_count++];
        *tile = (loaded_tile){.id = event->tile->id, .place = {event->tile->col, event->tile->row}};
        world_signal(world, "tile_loaded", gd_from_vector2i(tile->place));
    }
    if (event->type == ROOST_EVENT_TILE_COMPLETE)
        tile->is_of_focus = true;
    else
        tile->pin = event->request;
}

void world_on_tile_released(world_node *world, const roost_event *event)
{
    world_outdate_snapshot(world);
    loaded_tile *tile = find_loaded(world, event->tile->id);
    if (!tile)
        return;
    /* A pin holds the tile from the moment that it is made, before its own event. */
    const tile_pin *pin = find_pin(world, tile->place);
    if (pin && world->map_info && strcmp(world->map_info->name, event->tile->map) == 0)
        tile->pin = pin->request;
    tile->is_of_focus = false;
    drop_if_unheld(world, tile);
}

void world_forget_tiles(world_node *world)
{
    while (world->loaded_count)
        world_signal(world, "tile_unloaded", gd_from_vector2i(world->loaded[--world->loaded_count].place));
    free(world->loaded);
    world->loaded = NULL;
    for (size_t i = 0; i < world->pin_count; i++)
        world->pins[i].request = (roost_request){0};
}

static void request_pin(world_node *world, tile_pin *pin)
{
    roost_tile_desc desc = {.size = sizeof desc, .map = world->map, .col = pin->place.x, .row = pin->place.y};
    roost_error error;
    if (!pin->request.id && roost_request_tile(world->streamer, &desc, &pin->request, &error) != ROOST_OK)
        world_report(world, world->map, &error);
}

void world_request_pins(world_node *world)
{
    for (size_t i = 0; i < world->pin_count; i++)
        request_pin(world, &world->pins[i]);
}

static void remove_pin(world_node *world, tile_pin *pin)
{
    roost_request request = pin->request;
    *pin = world->pins[--world->pin_count];
    if (!request.id)
        return;
    roost_release(world->streamer, request);
    world_outdate_snapshot(world);
    world_mark_stale(world, 0);
    for (size_t i = 0; i < world->loaded_count; i++) {
        if (world->loaded[i].pin.id == request.id) {
            world->loaded[i].pin.id = 0;
            drop_if_unheld(world, &world->loaded[i]);
            return;
        }
    }
}

void world_drop_pins(world_node *world)
{
    while (world->pin_count)
        remove_pin(world, world->pins);
}

static gd_variant pin_tile(void *self, const gd_variant *arguments)
{
    world_node *world = self;
    gd_vector2i place = gd_to_vector2i(&arguments[0]);
    tile_pin *grown =
        find_pin(world, place) ? NULL : realloc(world->pins, (world->pin_count + 1) * sizeof *grown);
    if (grown) {
        world->pins = grown;
        grown[world->pin_count++] = (tile_pin){.place = place};
        world_mark_stale(world, STALE_PINS);
    }
    return GD_NOTHING;
}

static gd_variant unpin_tile(void *self, const gd_variant *arguments)
{
    tile_pin *pin = find_pin(self, gd_to_vector2i(&arguments[0]));
    if (pin)
        remove_pin(self, pin);
    return GD_NOTHING;
}

static gd_variant get_tiles(void *self, const gd_variant *arguments)
{
    const roost_map *map = ((world_node *)self)->map_info;
    gd_array tiles = gd_array_new();
    for (int32_t row = 0; map && row < ROOST_MAP_SIDE; row++)
        for (int32_t col = 0; col < ROOST_MAP_SIDE; col++)
            if (map->tiles[row] >> col & 1)
                gd_Array_append(&tiles, gd_from_vector2i((gd_vector2i){col, row}));
    return gd_move(GD_ARRAY, &tiles);
}

/* Rows count southward, against X, and columns eastward, along Z. The middle of the map is the origin. */
static gd_variant get_tile_center(void *self, const gd_variant *arguments)
{
    gd_vector2i tile = gd_to_vector2i(&arguments[0]);
    gd_vector3 center = {(31.5F - (float)tile.y) * ROOST_TILE_YARDS, 0,
                         ((float)tile.x - 31.5F) * ROOST_TILE_YARDS};
    return gd_from_vector3(world_to_global(self, center));
}

static int32_t tile_index(float tiles)
{
    return (int32_t)fmaxf(-1, fminf(floorf(tiles), ROOST_MAP_SIDE));
}

static gd_variant get_tile_at(void *self, const gd_variant *arguments)
{
    gd_vector3 point = world_to_map(self, gd_to_vector3(&arguments[0]));
    return gd_from_vector2i((gd_vector2i){tile_index(32 + point.z / ROOST_TILE_YARDS),
                                          tile_index(32 - point.x / ROOST_TILE_YARDS)});
}

void world_add_tile_methods(void)
{
    static const gd_method methods[] = {
        {"pin_tile",
         pin_tile,
         GD_NIL,
         {{.name = "tile", .type = GD_VECTOR2I}},
         "Loads a tile, by column and row, and keeps it wherever the camera goes, until the map changes."},
        {"unpin_tile",
         unpin_tile,
         GD_NIL,
         {{.name = "tile", .type = GD_VECTOR2I}},
         "Undoes [method pin_tile]."},
        {.name = "get_tiles",
         .call = get_tiles,
         .result = GD_ARRAY,
         .help = "The map's tiles, as [Vector2i], once [signal map_loaded] has come."},
        {"get_tile_center",
         get_tile_center,
         GD_VECTOR3,
         {{.name = "tile", .type = GD_VECTOR2I}},
         "The global position of a tile's middle, at sea level."},
        {"get_tile_at",
         get_tile_at,
         GD_VECTOR2I,
         {{.name = "point", .type = GD_VECTOR3}},
         "The column and row at a global position."},
    };
    GD_ADD_ALL(gd_add_method, &world_class, methods);
}
