/* A renderer that converts on the worker, and takes the result in parts of its own. */
#include "runtime/host/whole_tile.h"

#include <stdlib.h>

#define PARTS 10U
#define PART_BYTES 1000U
#define PART_NS (300 * US)

static struct {
    unsigned staged, parts, unfinished, blends;
    uint32_t kinds; /* a bit for each roost_mesh_kind */
    roost_code answer;
} seen;

static roost_object stage(void)
{
    unsigned *left = malloc(sizeof *left);
    REQUIRE(left);
    *left = PARTS;
    seen.staged++;
    return (uintptr_t)left;
}

static roost_object stage_mesh(void *user, const roost_mesh_info *info)
{
    (void)user;
    roost_mesh_kind kind = info->mesh->kind;
    cr_assert(!!info->model == (kind == ROOST_MESH_MODEL) && !!info->terrain == (kind == ROOST_MESH_TERRAIN));
    cr_assert(!!info->liquid == (kind == ROOST_MESH_LIQUID) &&
              !!info->group == (kind == ROOST_MESH_BUILDING));
    cr_assert(!info->terrain || info->terrain->triangle_count * 3 == info->mesh->index_count);
    cr_assert(!info->liquid || info->liquid->cell_count * 6 == info->mesh->index_count);
    cr_assert(!info->group || strcmp(info->group->path, info->path) == 0);
    seen.kinds |= 1U << kind;
    return stage();
}

static roost_object stage_texture(void *user, const roost_texture_info *info)
{
    (void)user;
    seen.blends += info->is_blend;
    return stage();
}

static uint32_t next_part_size(void *user, roost_object staged)
{
    (void)user;
    return *(unsigned *)(uintptr_t)staged ? PART_BYTES : 0;
}

static roost_code upload_part(void *user, roost_object staged)
{
    (void)user;
    if (seen.answer)
        return seen.answer;
    --*(unsigned *)(uintptr_t)staged;
    seen.parts++;
    host.now_ns += PART_NS;
    return ROOST_OK;
}

static void unstage(void *user, roost_object staged)
{
    (void)user;
    unsigned *left = (unsigned *)(uintptr_t)staged;
    seen.unfinished += *left > 0;
    seen.staged--;
    free(left);
}

static void set_up(void)
{
    host_set_up();
    put_inn();
    put_tile(whole_tile(1, 1));
    host.desc.content = ALL_CONTENT;
    host.renderer.fill_mesh = NULL;
    host.renderer.fill_texture = NULL;
    host.renderer.stage_mesh = stage_mesh;
    host.renderer.stage_texture = stage_texture;
    host.renderer.next_part_size = next_part_size;
    host.renderer.upload_part = upload_part;
    host.renderer.unstage = unstage;
}

TestSuite(staged_parts, .init = set_up, .fini = host_tear_down, .timeout = 120);

Test(staged_parts, every_kind_is_staged_with_its_draws_and_its_parts_keep_to_the_budget)
{
    ask_tile(1, 1);
    unsigned most = 0;
    for (bool is_settled = false; !is_settled;) {
        unsigned before = seen.parts;
        is_settled = frame()->is_settled;
        most = seen.parts - before > most ? seen.parts - before : most;
    }
    cr_assert(most > 1 && most * PART_NS <= 2000 * US, "%u parts in a frame", most);
    cr_assert(seen.kinds == 0xF && seen.blends == 1 && !seen.staged && !seen.unfinished);
    cr_assert(seen.parts == PARTS * (gpu.calls[MESH] + gpu.calls[TEXTURE]) && gpu.live[TERRAIN] == 1);
    cr_assert_eq(stats()->uploaded_bytes, (uint64_t)seen.parts * PART_BYTES);
}

Test(staged_parts, what_is_given_up_between_parts_is_unstaged_and_never_created)
{
    ask_texture(GRASS);
    while (!seen.parts)
        frame();
    cr_assert_eq(host_stop(), 0);
    cr_assert(seen.unfinished == 1 && !seen.staged && !gpu.calls[TEXTURE]);
}

Test(staged_parts, a_part_can_wait_and_can_fail)
{
    seen.answer = ROOST_NEXT_FRAME;
    roost_request request = ask_texture(GRASS);
    frames(10);
    cr_assert(!event_of(request) && seen.staged == 1);
    seen.answer = ROOST_NO_MEMORY;
    expect_failed(request, ROOST_RENDERER_FAILED, GRASS);
    cr_assert(!seen.staged && !gpu.calls[TEXTURE]);
}

Test(staged_parts, one_of_the_two_callbacks_alone_is_refused)
{
    roost_error error;
    roost_streamer *none;
    host.renderer.upload_part = NULL;
    roost_desc desc = {.size = sizeof desc, .renderer = &host.renderer};
    cr_assert(roost_create(&desc, &none, &error) == ROOST_INVALID && strstr(error.message, "upload_part"));
}
