/* Runs a build: lays the model out in one block, then has each part read into it. */
#include "read/reader.h"

#include "../common/arena.h"
#include "../effects/emitters.h"

#define CARVE(from, array, count) ((array) = rst_arena_take(from, count, sizeof *(array)))

static void count_parts(const rst_model_reader *reader, roost_model *shown)
{
    const rst_records *parts = reader->parts;
    shown->vertex_count = parts[RST_VERTICES].count;
    shown->triangle_count = reader->skin.indices.count / 3;
    shown->draw_count = reader->skin.batches.count;
    shown->submesh_count = reader->skin.submeshes.count;
    shown->texture_count = parts[RST_TEXTURES].count;
    shown->bone_count = parts[RST_BONES].count;
    shown->sequence_count = parts[RST_SEQUENCES].count;
    shown->attachment_count = parts[RST_ATTACHMENTS].count;
    shown->event_count = parts[RST_EVENTS].count;
    shown->light_count = parts[RST_LIGHTS].count;
    shown->camera_count = parts[RST_CAMERAS].count;
    shown->ribbon_count = parts[RST_RIBBONS].count;
    shown->particle_count = parts[RST_PARTICLES].count;
    shown->collision.vertex_count = parts[RST_COLLISION_POSITIONS].count;
    shown->collision.triangle_count = parts[RST_COLLISION_INDICES].count / 3;
}

static void carve_tracks(const rst_model_reader *reader, rst_model *model, rst_arena *from)
{
    _Static_assert(sizeof(rst_track) % RST_ARENA_ALIGNMENT == 0, "the tracks of all parts form one array");
    const rst_records *parts = reader->parts;
    size_t start = from->size;
    CARVE(from, model->tracks, parts[RST_BONES].count * RST_BONE_TRACKS);
    CARVE(from, model->color_tracks, parts[RST_COLORS].count * RST_COLOR_TRACKS);
    CARVE(from, model->weight_tracks, parts[RST_WEIGHTS].count);
    CARVE(from, model->transform_tracks, parts[RST_TRANSFORMS].count * RST_TRANSFORM_TRACKS);
    CARVE(from, model->attachment_tracks, parts[RST_ATTACHMENTS].count);
    CARVE(from, model->event_tracks, parts[RST_EVENTS].count);
    CARVE(from, model->light_tracks, parts[RST_LIGHTS].count * RST_LIGHT_TRACKS);
    CARVE(from, model->camera_tracks, parts[RST_CAMERAS].count * RST_CAMERA_TRACKS);
    CARVE(from, model->particle_tracks, reader->particles.count * RST_PARTICLE_TRACKS);
    CARVE(from, model->ribbon_tracks, reader->ribbons.count * RST_RIBBON_TRACKS);
    model->track_count = (uint32_t)((from->size - start) / sizeof(rst_track));
}

/* Returns the bytes that the model and its arrays take. */
static size_t carve_arrays(const rst_model_reader *reader, rst_model *model, rst_arena from)
{
    roost_model *shown = &model->shown;
    roost_collision *collision = &shown->collision;
    rst_arena_take(&from, 1, sizeof *model);
    CARVE(&from, shown->draws, shown->draw_count);
    CARVE(&from, model->draw_links, shown->draw_count);
    CARVE(&from, shown->submeshes, shown->submesh_count);
    CARVE(&from, model->palettes, shown->submesh_count);
    CARVE(&from, shown->textures, shown->texture_count);
    CARVE(&from, shown->bones, shown->bone_count);
    CARVE(&from, model->joints, shown->bone_count);
    CARVE(&from, model->joint_order, shown->bone_count);
    CARVE(&from, shown->sequences, shown->sequence_count);
    CARVE(&from, model->sequence_keys, shown->sequence_count);
    CARVE(&from, shown->attachments, shown->attachment_count);
    CARVE(&from, shown->events, shown->event_count);
    CARVE(&from, shown->lights, shown->light_count);
    CARVE(&from, shown->cameras, shown->camera_count);
    CARVE(&from, model->camera_bases, shown->camera_count);
    CARVE(&from, collision->positions, collision->vertex_count * 3);
    CARVE(&from, collision->indices, collision->triangle_count * 3);
    CARVE(&from, collision->normals,
          rst_min(collision->triangle_count, reader->parts[RST_COLLISION_NORMALS].count) * 3);
    carve_tracks(reader, model, &from);
    return from.size;
}

static roost_code make_model(rst_model_reader *reader)
{
    rst_model draft = {
        .shown = {.version = reader->version, .tilts_x = reader->flags & 0x1, .tilts_y = reader->flags & 0x2},
        .keys = reader->image,
        .image_size = reader->image.size,
        .has_shared_timeline = reader->layout->has_shared_timeline,
        .has_packed_rotations = reader->layout->has_packed_rotations,
        .is_y_up = reader->options->up_axis == ROOST_UP_Y,
        .release = reader->context->release,
        .request_counter = reader->options->request_counter,
        .references = 1,
    };
    count_parts(reader, &draft.shown);
    size_t arrays_size = carve_arrays(reader, &draft, (rst_arena){0});
    size_t path_size = strlen(reader->path) + 1;
    size_t size = arrays_size + path_size + rst_texture_text_size(reader);
    char *block = rst_allocate(reader, size, "model");
    if (!block)
        return ROOST_NO_MEMORY;

    rst_model *model = reader->model = memcpy(block, &draft, sizeof draft);
    carve_arrays(reader, model, (rst_arena){(uint8_t *)block, 0});
    model->shown.path = memcpy(block + arrays_size, reader->path, path_size);
    reader->text = block + arrays_size + path_size;
    atomic_init(&model->size, size);
    return ROOST_OK;
}

static roost_code color_draws(rst_model_reader *reader)
{
    const rst_model *model = reader->model;
    rst_blend rest = rst_resting_blend(model);
    roost_code code = ROOST_OK;
    for (uint32_t i = 0; i < model->shown.draw_count && code == ROOST_OK; i++) {
        rst_store4((float *)model->shown.draws[i].color, rst_draw_color(&rest, &model->draw_links[i]));
        code = rst_spend(reader, 50);
    }
    return code;
}

static roost_code read_all(rst_model_reader *reader, const rst_fetcher *companions)
{
    static roost_code (*const steps[])(rst_model_reader *) = {
        make_model,         rst_read_mesh,  rst_read_collision,       rst_read_textures,
        rst_read_sequences, rst_read_bones, rst_read_material_tracks, rst_read_fittings,
        rst_read_submeshes, rst_read_draws, rst_read_emitters,        rst_keep_keys,
        color_draws,
    };
    roost_code code = rst_read_header(reader);
    if (code == ROOST_OK && reader->options->read_emitters)
        rst_find_emitters(reader);
    if (code == ROOST_OK)
        code = rst_find_skin(reader, companions);
    /* Reading the skin may have taken long, so the context gets a turn whatever the model's size. */
    if (code == ROOST_OK)
        code = rst_spend(reader, UINT32_MAX);
    for (size_t i = 0; i < sizeof steps / sizeof *steps && code == ROOST_OK; i++)
        code = steps[i](reader);
    return code;
}

roost_code rst_model_build(const rst_context *context, const char *path, rst_bytes file,
                           const rst_fetcher *companions, const rst_model_options *options,
                           roost_model **model, roost_mesh **mesh)
{
    rst_model_reader reader = {.context = context, .options = options, .path = path, .file = file};
    roost_code code = read_all(&reader, companions);
    context->free(context->user, reader.file.data);
    context->free(context->user, reader.skin_file.data);
    *model = NULL;
    *mesh = NULL;
    if (code != ROOST_OK) {
        rst_free_emitters(context, reader.model);
        context->free(context->user, reader.model ? reader.model->key_block : NULL);
        context->free(context->user, reader.model);
        context->free(context->user, reader.mesh);
        return code;
    }
    if (options->keep_mesh) {
        reader.model->shown.mesh = reader.mesh;
        reader.model->size += reader.mesh_size;
    }
    *model = &reader.model->shown;
    *mesh = reader.mesh;
    return ROOST_OK;
}
