/* Stored vertex colours to the one form that roost_building_vertex describes. The game has two rules:
 *
 *     a unified root:  2 v + mix(ambient, daylight, t)
 *     any other:       mix(2 v, daylight, t)
 *
 * The second is the first with no ambient and with v (1 - t) for v. The alpha that comes out is t. */
#include "group.h"

#define FADE_YARDS 6.0F
#define MOST_DOORS 32U /* that fade one group, so that the work grows only with its vertices */

/* Four colours in 16-bit lanes, two for each. */
typedef struct channels {
    rst_bits even, odd, alpha;
} channels;

RST_INLINE channels split(const uint32_t *colors)
{
    rst_bits packed = rst_load_bits(colors);
    rst_bits alpha = rst_right32(packed, 24);
    return (channels){rst_mask32(packed, 0x00FF00FF), rst_right16(packed, 8),
                      rst_or(alpha, rst_left32(alpha, 16))};
}

/* Takes lanes below 256, and keeps the alpha that is there. */
RST_INLINE void join(uint32_t *colors, rst_bits even, rst_bits odd)
{
    rst_store_bits(
        colors, rst_select(rst_splat32(0xFFFFFF), rst_or(even, rst_left32(odd, 8)), rst_load_bits(colors)));
}

RST_INLINE rst_bits brightened(rst_bits value, rst_bits alpha)
{
    rst_bits raised = rst_add16(value, rst_right16(rst_mul16(value, alpha), 6));
    return rst_min_u16(rst_right16(raised, 1), rst_splat16(255));
}

static void fix_up(uint32_t *colors, uint32_t count, bool is_transition)
{
    for (uint32_t i = 0; i < count; i += 4) {
        channels color = split(colors + i);
        if (is_transition)
            join(colors + i, rst_right16(color.even, 1), rst_right16(color.odd, 1));
        else
            join(colors + i, brightened(color.even, color.alpha), brightened(color.odd, color.alpha));
    }
}

static void leave_room_for_daylight(uint32_t *colors, uint32_t count)
{
    for (uint32_t i = 0; i < count; i += 4) {
        channels color = split(colors + i);
        rst_bits share = rst_sub16(rst_splat16(256), rst_add16(color.alpha, rst_right16(color.alpha, 7)));
        join(colors + i, rst_right16(rst_mul16(color.even, share), 8),
             rst_right16(rst_mul16(color.odd, share), 8));
    }
}

/* No less than the distance to the portal's plane or to its box, which for a doorway is close to the truth.
 */
static float distance_to(const roost_portal *portal, rst_f4 point)
{
    rst_f4 outside = rst_max4(rst_sub4(rst_load3(portal->bounds.min), point),
                              rst_sub4(point, rst_load3(portal->bounds.max)));
    return fmaxf(rst_length(rst_max4(outside, rst_splat4(0))),
                 fabsf(rst_lane(rst_dot4(rst_load3(portal->plane), point), 0) + portal->plane[3]));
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
    memset(colors + (count - 1) / 4 * 4, 0, sizeof(rst_bits));
    if (reader->light_colors)
        memcpy(colors, reader->light_colors + (size_t)4 * first, (size_t)4 * count);
    else
        memset(colors, 0, (size_t)4 * count);

    if (!(flags & RST_ROOT_FIXED_COLORS))
        fix_up(colors, count, is_transition);
    if (is_transition && !(flags & RST_ROOT_KEEPS_ALPHA))
        fade_from_doors(reader, first, count, colors);
    uint32_t kept = is_transition ? 0xFFFFFFFF : 0x00FFFFFF;
    uint32_t added = is_transition ? 0 : daylight;
    for (uint32_t i = 0; i < count; i += 4) {
        rst_bits rgba = rst_swap_red_blue(rst_mask32(rst_load_bits(colors + i), kept));
        rst_store_bits(colors + i, rst_or(rgba, rst_splat32(added)));
    }
    if (!(flags & RST_ROOT_UNIFIED))
        leave_room_for_daylight(colors, count);
}
