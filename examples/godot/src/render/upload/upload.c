#include "render/upload/upload.h"

#include "render/content/still.h"

#include <godot/PackedByteArray.h>
#include <godot/RenderingServer.h>

#include <stdlib.h>

/* Compiling a shader takes about as long as handing over a mesh of this size. */
#define SHADER_STEP_BYTES (2U << 20)

uint8_t *bytes_resize(gd_packed_byte_array *array, size_t size)
{
    return !gd_PackedByteArray_resize(array, (int64_t)size) && size ? gd_bytes(array) : NULL;
}

upload_part *upload_add_part(render_upload *upload, uint32_t patch, size_t size)
{
    upload_part *parts = realloc(upload->parts, (upload->part_count + 1) * sizeof *parts);
    if (!parts)
        return NULL;
    upload->parts = parts;
    parts[upload->part_count] = (upload_part){.patch = patch, .size = (uint32_t)size};
    return &parts[upload->part_count++];
}

static void drop_part(upload_part *part)
{
    if (part->image)
        gd_unref(part->image);
    else
        gd_free(&part->surface);
}

static void send_part(render_upload *upload)
{
    upload_part *part = &upload->parts[upload->parts_sent++];
    gd_rid *rid = &upload->patches[part->patch];
    if (part->image) {
        *rid = gd_RenderingServer_texture_2d_create(part->image);
        upload->patch_size = part->size;
    } else {
        if (!rid->id)
            *rid = gd_RenderingServer_mesh_create();
        gd_RenderingServer_mesh_add_surface(*rid, part->surface);
    }
    drop_part(part);
}

static shader_set shaders_of(const roost_mesh_info *info)
{
    if (info->model)
        return material_shaders_of(info->model);
    if (info->group) /* its materials are the building's, which a worker is not told */
        return SHADER_BIT(SHADER_BUILDING_OPAQUE) | SHADER_BIT(SHADER_BUILDING_CUTOUT) |
               SHADER_BIT(SHADER_BUILDING_MIX) | SHADER_BIT(SHADER_MODEL_ADD);
    return SHADER_BIT(info->terrain ? SHADER_TERRAIN : info->liquid ? SHADER_LIQUID : SHADER_MODEL_OPAQUE);
}

static roost_object stage_mesh(void *user, const roost_mesh_info *info)
{
    const render_scene *scene = user;
    render_mesh *mesh = calloc(1, sizeof *mesh);
    if (!mesh)
        return 0;
    mesh->upload.is_mesh = true;
    mesh->model = info->model;
    mesh->liquid = info->liquid;
    mesh->upload.code = mesh_convert(mesh, info);
    if (mesh->upload.code)
        return (uintptr_t)mesh;
    mesh->has_moving_materials = info->model && still_has_moving_materials(info->model);
    mesh->upload.shaders = shaders_of(info);
    shaders_stage(mesh->upload.shaders, scene->has_device);
    return (uintptr_t)mesh;
}

static roost_object stage_texture(void *user, const roost_texture_info *info)
{
    const render_scene *scene = user;
    render_upload *upload = calloc(1, sizeof *upload);
    if (!upload)
        return 0;
    upload->code = texture_convert(upload, info);
    /* With OpenGL, Godot would only queue this for the main thread, where no budget sees it. */
    while (scene->has_device && !upload->code && upload->parts_sent < upload->part_count)
        send_part(upload);
    return (uintptr_t)upload;
}

static uint32_t next_part_size(void *user, roost_object staged)
{
    const render_upload *upload = OBJECT_AS(render_upload, staged);
    if (!shaders_are_compiled(upload->shaders))
        return SHADER_STEP_BYTES;
    return !upload->code && upload->parts_sent < upload->part_count ? upload->parts[upload->parts_sent].size
                                                                    : 0;
}

static roost_code send_next_part(void *user, roost_object staged)
{
    render_upload *upload = OBJECT_AS(render_upload, staged);
    if (shaders_are_compiled(upload->shaders))
        send_part(upload);
    else
        shaders_compile_one(upload->shaders);
    return ROOST_OK;
}

static void own_patches(render_scene *scene, const render_upload *upload)
{
    for (uint32_t i = 0; i < PATCHES; i++)
        scene_own(scene, upload->patches[i]);
}

static roost_code adopt(render_scene *scene, roost_object staged, roost_object *object)
{
    render_upload *upload = OBJECT_AS(render_upload, staged);
    if (!upload || upload->code)
        return upload ? upload->code : ROOST_NO_MEMORY;
    own_patches(scene, upload);
    upload->is_created = true;
    *object = staged;
    return ROOST_OK;
}

static roost_code create_mesh(void *user, const roost_mesh_info *info, roost_object *object)
{
    return adopt(user, info->staged, object);
}

static roost_code create_texture(void *user, const roost_texture_info *info, roost_object *object)
{
    return adopt(user, info->staged, object);
}

static void destroy(void *user, roost_object object)
{
    render_upload *upload = OBJECT_AS(render_upload, object);
    render_scene *scene = user;
    for (gd_rid *patch = upload->patches; patch < upload->patches + PATCHES; patch++) {
        if (upload->is_mesh || !patch->id || !scene->has_budget) {
            scene_free(scene, patch);
        } else {
            discard_texture(&scene->discards, *patch, upload->patch_size);
            scene->counts.resources--;
        }
    }
    if (upload->is_mesh) {
        render_mesh *mesh = OBJECT_AS(render_mesh, object);
        for (uint32_t i = 0; i < mesh->material_count; i++)
            scene_free(scene, &mesh->materials[i].rid);
        free(mesh->materials);
        free(mesh->textures);
        free(mesh->surfaces);
    }
    free(upload);
}

static void unstage(void *user, roost_object staged)
{
    render_upload *upload = OBJECT_AS(render_upload, staged);
    for (uint32_t i = upload->parts_sent; i < upload->part_count; i++)
        drop_part(&upload->parts[i]);
    free(upload->parts);
    upload->parts = NULL;
    if (!upload->is_created) {
        own_patches(user, upload);
        destroy(user, staged);
    }
}

/* Godot frees both the old image and the replacement's RID. */
static void swap_textures(void *user, roost_object texture, roost_object replacement)
{
    render_scene *scene = user;
    gd_rid *finer = &OBJECT_AS(render_upload, replacement)->patches[0];
    gd_RenderingServer_texture_replace(texture_rid(texture), *finer);
    scene->counts.resources--;
    finer->id = 0;
    OBJECT_AS(render_upload, texture)->patch_size = OBJECT_AS(render_upload, replacement)->patch_size;
}

void upload_add_callbacks(roost_renderer *renderer)
{
    renderer->stage_mesh = stage_mesh;
    renderer->stage_texture = stage_texture;
    renderer->next_part_size = next_part_size;
    renderer->upload_part = send_next_part;
    renderer->unstage = unstage;
    renderer->create_mesh = create_mesh;
    renderer->create_texture = create_texture;
    renderer->destroy_mesh = renderer->destroy_texture = destroy;
    renderer->swap_textures = swap_textures;
}

gd_rid texture_rid(roost_object texture)
{
    return texture ? OBJECT_AS(render_upload, texture)->patches[0] : (gd_rid){0};
}

bool mesh_reserve(render_mesh *mesh, uint32_t material_count, const roost_object *textures,
                  uint32_t texture_count)
{
    if (!mesh->materials && (mesh->materials = calloc(material_count + 1, sizeof *mesh->materials)))
        mesh->material_count = material_count;
    if (!mesh->textures)
        mesh->textures = calloc(texture_count + 1, sizeof *mesh->textures);
    for (uint32_t i = 0; mesh->textures && i < texture_count; i++)
        mesh->textures[i] = texture_rid(textures[i]);
    return mesh->materials && mesh->textures;
}

uint32_t mesh_assign(render_mesh *mesh, const render_material *materials)
{
    uint32_t changed = 0;
    for (uint32_t i = 0; i < mesh->surface_count; i++) {
        mesh_surface *surface = &mesh->surfaces[i];
        if (surface->material.id == materials[surface->draw].rid.id)
            continue;
        surface->material = materials[surface->draw].rid;
        gd_RenderingServer_mesh_surface_set_material(mesh->upload.patches[surface->patch], surface->index,
                                                     surface->material);
        changed++;
    }
    return changed;
}

void mesh_start_animation(render_scene *scene, render_mesh *mesh)
{
    if (!mesh->animation_users++ && mesh->has_moving_materials)
        ring_push_back(&scene->materials, &mesh->animation.link);
}

void mesh_stop_animation(render_mesh *mesh)
{
    if (!--mesh->animation_users)
        ring_leave(&mesh->animation.link);
}
