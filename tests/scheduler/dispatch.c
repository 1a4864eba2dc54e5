#include <roost/scheduler/batch_planner.h>
#include <roost/scheduler/dispatch_planner.h>

#include <criterion/criterion.h>
#include <string.h>

/* Addresses that fault if anything follows them. */
#define PROTOTYPE ((const void *)16)
#define MESH ((const void *)32)

Test(snapshot, starts_with_the_animation_phase_only)
{
    const char *path = "a/b.m2";
    rst_snapshot snapshot = rst_snapshot_make(path, PROTOTYPE, true);
    cr_assert(snapshot.path == path && snapshot.prototype == PROTOTYPE && snapshot.animation_pending);
    cr_assert(rst_snapshot_has_prototype(&snapshot));
    cr_assert(!rst_snapshot_has_mesh(&snapshot) && !snapshot.missing);
    snapshot = rst_snapshot_make(path, NULL, false);
    cr_assert(!rst_snapshot_has_prototype(&snapshot) && !snapshot.animation_pending);
}

Test(snapshot, adopting_again_replaces_both_values)
{
    rst_snapshot snapshot = rst_snapshot_make("a.m2", PROTOTYPE, false);
    rst_snapshot_adopt_static(&snapshot, MESH, false);
    cr_assert(snapshot.mesh == MESH && rst_snapshot_has_mesh(&snapshot) && !snapshot.missing);
    rst_snapshot_adopt_static(&snapshot, NULL, true);
    cr_assert(!rst_snapshot_has_mesh(&snapshot) && snapshot.missing);
    rst_snapshot_adopt_static(&snapshot, NULL, false);
    cr_assert(!snapshot.missing && snapshot.prototype == PROTOTYPE);
}

Test(snapshot, keeps_values_exactly_as_given)
{
    rst_snapshot snapshot = rst_snapshot_make("", NULL, false);
    rst_snapshot_adopt_static(&snapshot, MESH, true);
    cr_assert(snapshot.path[0] == '\0' && snapshot.mesh == MESH && snapshot.missing);
    cr_assert_str_eq(rst_snapshot_make("A\\B.MDX", NULL, false).path, "A\\B.MDX");
}

static rst_snapshot snapshot_of(const char *path, unsigned flags)
{
    rst_snapshot snapshot = rst_snapshot_make(path, flags & 2 ? PROTOTYPE : NULL, flags & 1);
    rst_snapshot_adopt_static(&snapshot, flags & 4 ? MESH : NULL, flags & 8);
    return snapshot;
}

Test(snapshot, a_diagnostic_copy_owns_its_path_and_has_the_four_flags)
{
    for (unsigned flags = 0; flags < 16; flags++) {
        char path[] = "a.m2";
        rst_snapshot snapshot = snapshot_of(path, flags);
        rst_snapshot_copy copy;
        rst_snapshot_describe(&snapshot, &copy);
        path[0] = 'z';
        cr_assert_str_eq(copy.path, "a.m2");
        cr_assert_eq(
            copy.animation_pending + 2U * copy.has_prototype + 4U * copy.has_mesh + 8U * copy.missing, flags);
    }
}

static void expect_plan(int32_t count, const rst_snapshot *snapshot, rst_dispatch wanted)
{
    rst_dispatch plan = rst_plan_dispatch(count, snapshot);
    cr_assert(plan.action == wanted.action && plan.rotate_queue == wanted.rotate_queue &&
                  plan.increment_serial == wanted.increment_serial,
              "count %d: wanted action %d, and got %d", count, wanted.action, plan.action);
}

Test(dispatch_planner, the_first_matching_row_wins)
{
    /* By the snapshot's flags: 1 pending, 2 prototype, 4 mesh, 8 missing. */
    static const char with_a_count[] = "MPAPSPAPGPAPSPAP";
    static const char without[] = "-P-P-P-P-P-P-P-P";
    static const rst_dispatch rows[128] = {
        ['P'] = {RST_WAIT_FOR_ANIMATION, true, false},
        ['-'] = {RST_ADVANCE, false, false},
        ['A'] = {RST_MATERIALIZE_ANIMATED, false, true},
        ['S'] = {RST_MATERIALIZE_STATIC, false, true},
        ['G'] = {RST_ADVANCE, false, true},
        ['M'] = {RST_WAIT_FOR_MESH, true, false},
    };
    static const int32_t counts[] = {INT32_MIN, -1, 0, 1, INT32_MAX};
    for (unsigned flags = 0; flags < 16; flags++) {
        rst_snapshot snapshot = snapshot_of(NULL, flags);
        for (unsigned i = 0; i < 5; i++)
            expect_plan(counts[i], &snapshot, rows[(size_t)(counts[i] > 0 ? with_a_count : without)[flags]]);
    }
}

Test(dispatch_planner, a_null_snapshot_observes_nothing)
{
    expect_plan(1, NULL, (rst_dispatch){RST_WAIT_FOR_MESH, true, false});
    expect_plan(0, NULL, (rst_dispatch){RST_ADVANCE, false, false});
    expect_plan(-1, NULL, (rst_dispatch){RST_ADVANCE, false, false});
}

Test(batch_planner, slices_follow_the_cursor_under_the_limit_and_within_bounds)
{
    static const struct {
        uint32_t total, cursor;
        int32_t limit;
        rst_slice slice;
    } cases[] = {
        {10, 0, 4, {0, 4}},   {10, 4, 4, {4, 4}},
        {10, 8, 4, {8, 2}},   {10, 10, 4, {10, 0}},
        {10, 99, 4, {10, 0}}, {0, 0, 4, {0, 0}},
        {10, 3, 0, {3, 1}},   {10, 3, INT32_MIN, {3, 1}},
        {10, 0, 10, {0, 10}}, {UINT32_MAX, UINT32_MAX - 1, INT32_MAX, {UINT32_MAX - 1, 1}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        rst_slice slice = rst_plan_batch(cases[i].total, cases[i].cursor, cases[i].limit);
        cr_assert(slice.start == cases[i].slice.start && slice.count == cases[i].slice.count, "case %zu", i);
    }
}
