/* Plays a sound library, and faulty ones, to the storm's renderer. */
#include "audit/renderer.h"
#include "audit/scene.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static audit *auditor;
static roost_renderer renderer;
static const roost_transform places[] = {{{1}}, {{2}}, {{3}}};
static const roost_model model = {.texture_count = 1};

static void set_up(void)
{
    auditor = calloc(1, sizeof *auditor);
    renderer = audit_renderer(auditor);
}

static void tear_down(void)
{
    audit_close(auditor);
    free(auditor);
}

TestSuite(audit, .init = set_up, .fini = tear_down, .timeout = 300);

static void expect_fault(const char *text)
{
    cr_expect_str_eq(auditor->first_fault, text);
    auditor->fault_count = 0;
    auditor->first_fault[0] = '\0';
}

static roost_object make_mesh(const char *vertices, bool is_whole)
{
    roost_mesh mesh = {.vertex_count = 1, .layout.stride = 4, .index_count = 3, .index_size = 2};
    roost_object made = 0;
    renderer.create_mesh(auditor, &(roost_mesh_info){.mesh = &mesh}, &made);
    renderer.fill_mesh(auditor, made, &(roost_mesh_slice){.size = 4, .bytes = vertices});
    roost_mesh_slice indices = {
        .buffer = ROOST_BUFFER_INDICES, .size = 6, .bytes = "012345", .is_last = true};
    if (is_whole)
        renderer.fill_mesh(auditor, made, &indices);
    return made;
}

/* Without texels it stays unfilled. */
static roost_object make_texture(const char *texels)
{
    roost_object made = 0;
    renderer.create_texture(auditor, &(roost_texture_info){.texture = &(roost_texture){.size = 4}}, &made);
    if (texels)
        renderer.fill_texture(auditor, made,
                              &(roost_texture_slice){.size = 4, .bytes = texels, .is_last = true});
    return made;
}

static roost_object make_batch(roost_object mesh, roost_object texture, size_t first, uint32_t count)
{
    roost_asset asset = {.model = &model, .mesh = mesh, .textures = &texture};
    roost_batch_info info = {.asset = &asset, .transforms = places + first, .count = count};
    roost_object made = 0;
    renderer.create_batch(auditor, &info, &made);
    return made;
}

static roost_object make_animated(roost_object mesh, roost_object texture, size_t place)
{
    roost_asset asset = {.model = &model, .mesh = mesh, .textures = &texture};
    roost_object group = 0;
    roost_object instance = 0;
    renderer.create_group(auditor, &(roost_batch_info){.asset = &asset, .transforms = places}, &group);
    renderer.create_instance(auditor, group, &(roost_instance_info){.transform = places + place}, &instance);
    return group;
}

static uint64_t hash_with(const char *vertices, const char *texels, size_t first)
{
    roost_object batch = make_batch(make_mesh(vertices, true), make_texture(texels), first, 2);
    uint64_t hash = audit_scene(auditor).hash;
    renderer.destroy_batch(auditor, batch);
    return hash;
}

Test(audit, a_sound_library_passes)
{
    roost_object mesh = make_mesh("mesh", true);
    roost_object texture = make_texture("rgba");
    renderer.destroy_batch(auditor, make_batch(mesh, texture, 0, 3));
    renderer.destroy_mesh(auditor, mesh);
    renderer.destroy_texture(auditor, texture);
    audit_close(auditor);
    cr_expect_eq(auditor->fault_count, 0, "%s", auditor->first_fault);
}

Test(audit, the_hash_follows_every_byte)
{
    uint64_t hash = hash_with("mesh", "rgba", 0);
    cr_expect_eq(hash_with("mesh", "rgba", 0), hash);
    cr_expect_neq(hash_with("mash", "rgba", 0), hash);
    cr_expect_neq(hash_with("mesh", "bgra", 0), hash);
    cr_expect_neq(hash_with("mesh", "rgba", 1), hash);
}

Test(audit, the_hash_ignores_batching_and_animation_but_not_a_duplicate)
{
    uint64_t hash = hash_with("mesh", "rgba", 0);
    roost_object mesh = make_mesh("mesh", true);
    roost_object texture = make_texture("rgba");
    renderer.attach_group(auditor, make_animated(mesh, texture, 1));
    make_batch(mesh, texture, 0, 1);
    cr_expect_eq(audit_scene(auditor).hash, hash);
    make_batch(mesh, texture, 0, 1);
    make_batch(mesh, texture, 0, 1);
    cr_expect_neq(audit_scene(auditor).hash, hash);
    cr_expect_eq(audit_scene(auditor).placements.materialized, 4);
}

Test(audit, use_before_completion_fails)
{
    make_batch(make_mesh("mesh", false), 0, 0, 1);
    expect_fault("a mesh was used before it was complete");
    make_batch(make_mesh("mesh", true), make_texture(NULL), 0, 1);
    expect_fault("a texture was used before it was complete");
    renderer.fill_texture(auditor, make_texture(NULL), &(roost_texture_slice){.offset = 2, .size = 2});
    expect_fault("a texture was filled out of order");
    renderer.fill_texture(auditor, make_texture(NULL), &(roost_texture_slice){.size = 8});
    expect_fault("a texture was filled out of order");
    make_animated(make_mesh("mesh", true), 0, 0);
    audit_scene(auditor);
    expect_fault("an instance has no attached group");
}

Test(audit, destruction_twice_early_or_never_fails)
{
    roost_object mesh = make_mesh("mesh", true);
    roost_object batch = make_batch(mesh, 0, 0, 1);
    renderer.destroy_batch(auditor, batch);
    make_batch(mesh, 0, 0, 1); /* takes the same slot */
    renderer.destroy_batch(auditor, batch);
    expect_fault("a batch was destroyed twice");
    renderer.destroy_mesh(auditor, mesh);
    expect_fault("a mesh was destroyed while in use");
    make_batch(mesh, 0, 0, 1);
    expect_fault("a mesh was used after it was destroyed");
    audit_close(auditor);
    expect_fault("a batch was never destroyed");
}

Test(audit, a_request_answered_twice_or_never_fails)
{
    roost_object request = audit_create(auditor, OBJECT_REQUEST, 0, 0)->handle;
    audit_destroy(auditor, request, OBJECT_REQUEST);
    audit_create(auditor, OBJECT_REQUEST, 0, 0);
    audit_destroy(auditor, request, OBJECT_REQUEST);
    expect_fault("a request was answered twice");
    audit_close(auditor);
    expect_fault("a request was never answered");
}

Test(audit, pooled_blocks_never_overlap_and_come_back)
{
    for (size_t size = 1; size < (48 << 20); size = size * 3 + 1) {
        char *first = heap_alloc(&auditor->heap, size);
        char *second = heap_alloc(&auditor->heap, size);
        cr_assert(first + size <= second || second + size <= first);
        first[size - 1] = second[size - 1] = 1;
        heap_free(&auditor->heap, first, size);
        cr_assert_eq(heap_alloc(&auditor->heap, size), first);
    }
}
