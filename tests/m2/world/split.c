/* Splitting a model's placements by place. */
#include "fixture.h"

#include <float.h>
#include <math.h>

TestSuite(split, .init = world_set_up, .fini = world_tear_down, .timeout = 120);

#define MOST 3000U

static roost_placement placed[MOST];
static uint32_t room[2 * MOST];

/* Each has its number as its id. */
static void put(uint32_t number, uint32_t model, float x, float y, float z)
{
    placed[number] = (roost_placement){{{1, 0, 0, x, 0, 1, 0, y, 0, 0, 1, z}}, {.id = number}, model};
}

static void group(uint32_t count)
{
    roost_listing listing = {.model_paths = (const char *[]){"a.m2", "b.m2", "c.m2"},
                             .model_path_count = 3,
                             .placements = placed,
                             .placement_count = count};
    cr_assert_eq(world_group(&listing, ROOST_UP_Z), ROOST_OK);
    world.test.proceeds = 0;
}

static roost_code split(void)
{
    return rst_split_groups(&world.test.context, "tile", world.grouping, room);
}

static float longest_side(const roost_transform *transforms, uint32_t count)
{
    roost_box box = rst_placed_bounds(&(roost_box){0}, transforms, count);
    return fmaxf(box.max[0] - box.min[0], fmaxf(box.max[1] - box.min[1], box.max[2] - box.min[2]));
}

/* Checks that the runs hold every placement once, whole and under its own model. Returns their number. */
static uint32_t split_soundly(uint32_t count, bool must_be_sparse_or_narrow)
{
    group(count);
    cr_assert_eq(split(), ROOST_OK);
    const rst_grouping *grouping = world.grouping;
    bool is_seen[MOST] = {0};
    uint32_t runs = 0;
    for (const rst_group *each = grouping->groups; each < grouping->groups + grouping->group_count; each++) {
        const uint32_t *ends = &grouping->run_ends[each->first];
        const roost_transform *transforms = &grouping->transforms[each->first];
        for (uint32_t first = 0; first < each->count; first = ends[first], runs++) {
            cr_assert(ends[first] > first && ends[first] <= each->count);
            uint32_t length = ends[first] - first;
            float side = longest_side(&transforms[first], length);
            cr_assert(!must_be_sparse_or_narrow || side <= 150 || side * (float)length < 4000);
            for (uint32_t i = first; i < ends[first]; i++) {
                uint64_t id = grouping->identities[each->first + i].id;
                cr_assert(ends[i] == ends[first] && !is_seen[id]);
                cr_assert_eq(placed[id].path_index, (uint32_t)(each->path[0] - 'a'));
                cr_assert_arr_eq(&transforms[i], &placed[id].transform, sizeof *transforms);
                is_seen[id] = true;
            }
        }
    }
    return runs;
}

static void scatter(uint32_t count, uint32_t seed)
{
    for (uint32_t i = 0; i < count; i++) {
        float at[3];
        for (unsigned axis = 0; axis < 3; axis++) {
            seed = seed * 1664525 + 1013904223;
            at[axis] = (float)(seed >> 16) / 65536 * ROOST_TILE_YARDS;
        }
        put(i, i % 7 % 3, at[0], at[1], at[2] / 8);
    }
}

Test(split, every_run_ends_up_sparse_or_narrow_and_nothing_is_lost)
{
    for (uint32_t count = 1; count < MOST; count += 1 + count / 2) {
        scatter(count, count);
        cr_assert_leq(split_soundly(count, true), 3 * 16);
    }
}

Test(split, only_what_is_both_crowded_and_wide_is_cut_along_any_axis)
{
    for (unsigned axis = 0; axis < 3; axis++) {
        static const struct {
            uint32_t count, runs;
            float apart;
        } cases[] = {{7, 1, 500}, {8, 2, 500}, {MOST, 1, 150}, {MOST, 2, 151}};
        for (unsigned i = 0; i < GEN_COUNT(cases); i++) {
            for (uint32_t number = 0; number < cases[i].count; number++) {
                put(number, 0, 0, 0, 0);
                placed[number].transform.m[4 * axis + 3] = number % 2 ? cases[i].apart : 0;
            }
            cr_assert_eq(split_soundly(cases[i].count, true), cases[i].runs, "axis %u, case %u", axis, i);
        }
    }
}

Test(split, places_at_the_ends_of_the_floats_are_parted)
{
    put(0, 0, FLT_MAX, 0, 0);
    put(1, 0, -FLT_MAX, 0, 0);
    put(2, 0, nextafterf(FLT_MAX, 0), 0, 0);
    cr_assert_eq(split_soundly(3, true), 3);
}

Test(split, outliers_that_each_take_a_pass_cannot_multiply_the_time)
{
    for (uint32_t i = 0; i < MOST; i++) {
        put(i, 0, 0, 0, 0);
        if (i < 180)
            placed[i].transform.m[4 * (i % 3) + 3] = ldexpf(1, 8 + 2 * (int)(i / 3));
    }
    split_soundly(MOST, false);
    cr_assert_leq(world.test.proceeds, 34 * MOST / 512);
}

Test(split, it_can_be_cancelled_at_every_point)
{
    scatter(MOST, 1);
    split_soundly(MOST, true);
    cr_assert_gt(world.test.proceeds, 20);
    for (size_t at = world.test.proceeds; at; at--) {
        world.test.cancel_at = 0;
        group(MOST);
        world.test.cancel_at = at;
        expect_failure(split(), ROOST_CANCELLED, world.test.error, "tile: cancelled");
        cr_assert_eq(world.test.proceeds, at);
    }
}
