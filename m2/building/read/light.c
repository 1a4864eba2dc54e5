/* Stored vertex colours to the one form that roost_building_vertex describes. The game has two rules:
 *
 *     a unified root:  2 v + mix(ambient, daylight, t)
 *     any other:       mix(2 v, daylight, t)
 *
 * The second is the first with no ambient and with v (1 - t) for v. The alpha that comes out is t. */
#include "group.h"

#define FADE_YARDS 6.0F
#define MOST_DOORS 32U /* that fade one group, so that the work grows only with its vertices */

typedef uint32_t u32x4 __attribute__((vector_size(16)));
typedef uint16_t u16x8 __attribute__((vector_size(16)));

/* Four colours, with two channels in each half. */
typedef struct channels {
    u16x8 even, odd, alpha;
} channels;

RST_INLINE channels split(const uint32_t *colors)
{
    u32x4 packed = (u32x4)rst_load4(colors);
    u32x4 alpha = packed >> 24;
    return (channels){(u16x8)packed & 0xFF, (u16x8)packed >> 8, (u16x8)(alpha | alpha << 16)};
}

/* Keeps the alpha that is there. */
RST_INLINE void join(uint32_t *colors, u16x8 even, u16x8 odd)
{
    u32x4 packed = ((u32x4)(even | odd << 8) & 0xFFFFFF) | ((u32x4)rst_load4(colors) & 0xFF000000);
    rst_store4(colors, (rst_f4)packed);
}

RST_INLINE u16x8 brightened(u16x8 value, u16x8 alpha)
{
    value = (value + (value * alpha >> 6)) >> 1;
    return (value | (u16x8)(value > 255)) & 0xFF;
}

static void fix_up(uint32_t *colors, uint32_t count, bool is_transition)
{
    for (uint32_t i = 0; i < count; i += 4) {
        channels color = split(colors + i);
        if (is_transition)
            join(colors + i, color.even >> 1, color.odd >> 1);
        else
            join(colors + i, brightened(color.even, color.alpha), brightened(color.odd, color.alpha));
    }
}

static void leave_room_for_daylight(uint32_t *colors, uint32_t count)
{
    for (uint32_t i = 0; i < count; i += 4) {
        channels color = split(colors + i);
        u16x8 share = 256 - color.alpha - (color.alpha >> 7);
        join(colors + i, color.even * share >> 8, color.odd * share >> 8);
    }
}

/* No less than the distance to the portal's plane or to its box, which for a doorway is close to the truth.
 */
static float distance_to(const roost_portal *portal, rst_f4 point)
{
    rst_f4 outside = rst_max4(rst_load3(portal->bounds.min) - point, point - rst_load3(portal->bounds.max));
    outside = rst_max4(outside, (rst_f4){0});
    return fmaxf(sqrtf(rst_dot4(outside, outside)[0]),
                 fabsf(rst_dot4(rst_load3(portal->plane), point)[0] + portal->plane[3]));
}

/* What the game does where the file holds no transition alpha: daylight falls off from each door. */
static void fade_from_doors(rst_group_reader *reader, uint32_t first, uint32_t count, uint32_t *colors)
{
    const roost_building *building = &reader->root->outline;
    const roost_building_group *group = &reader->group->shown;
    const roost_portal *doors[MOST_DOORS];
    uint32_t door_count = 0;
    for (uint32_t i = 0; i < group->link_count && door_count < MOST_DOORS; i++) {
        const roost_portal *portal = &building->portals[group->links[i].portal];
        if (portal->corner_count && rst_is_lit_outdoors(building->groups[group->links[i].group]))
            doors[door_count++] = portal;
    }
    for (uint32_t i = 0; i < count; i++) {
        rst_f4 point =
            rst_wmo_point(reader->positions + (size_t)12 * (first + i), reader->root->options.up_axis);
        float share = 0;
        for (uint32_t door = 0; door < door_count; door++)
            share += fmaxf(0, 1 - distance_to(doors[door], point) / FADE_YARDS);
        share = fminf(share, 1);
        uint8_t *color = (uint8_t *)&colors[i];
        for (int channel = 0; channel < 3; channel++)
            color[channel] = (uint8_t)((float)color[channel] + (float)(127 - color[channel]) * share);
        color[3] = (uint8_t)(255 * share);
    }
    reader->work += 6 * count * (door_count + 2) + group->link_count;
}

void rst_read_group_light(rst_group_reader *reader, uint32_t first, uint32_t count, uint32_t *colors)
{
    uint32_t flags = reader->root->flags;
    uint32_t daylight = rst_is_lit_outdoors(&reader->group->shown) ? 0xFF000000 : 0;
    bool is_transition = reader->light_colors && first < reader->transition_vertices;
    memset(colors + (count - 1) / 4 * 4, 0, sizeof(u32x4));
    if (reader->light_colors)
        memcpy(colors, reader->light_colors + (size_t)4 * first, (size_t)4 * count);
    else
        memset(colors, 0, (size_t)4 * count);

    if (!(flags & RST_ROOT_FIXED_COLORS))
        fix_up(colors, count, is_transition);
    if (is_transition && !(flags & RST_ROOT_KEEPS_ALPHA))
        fade_from_doors(reader, first, count, colors);
    uint32_t kept = is_transition ? 0xFF00FF00 : 0x0000FF00;
    uint32_t added = is_transition ? 0 : daylight;
    for (uint32_t i = 0; i < count; i += 4) {
        u32x4 bgra = (u32x4)rst_load4(colors + i);
        u32x4 blue_red = bgra & 0x00FF00FF;
        rst_store4(colors + i, (rst_f4)((bgra & kept) | blue_red << 16 | blue_red >> 16 | added));
    }
    if (!(flags & RST_ROOT_UNIFIED))
        leave_room_for_daylight(colors, count);
}
