#include "assets/upload.h"

#include "core/streamer.h"

#define LEAST_MESH_SLICE 4096U

/* Copying into pages that were never touched is ten times slower than the learned cost says, at 1 to 2
 * bytes a nanosecond. A slice is kept to a sixteenth of the frame at that speed. */
#define SLICE_BYTES_ALWAYS 65536U
#define FRAME_NS_FOR_A_SLICE_BYTE 16U

static uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static uint32_t vertex_bytes(const roost_mesh *mesh)
{
    return mesh->vertex_count * mesh->layout.stride;
}

void rst_upload_stage(const roost_streamer *s, const char *path, rst_upload *upload)
{
    const roost_mesh *mesh = upload->mesh;
    upload->size = mesh ? vertex_bytes(mesh) + mesh->index_count * mesh->index_size : upload->texture->size;
    if (s->renderer.stage)
        upload->staged = s->renderer.stage(s->renderer.user, path, mesh, upload->texture);
}

/* Whole multiples of `grain`, or all that is `left`. */
static uint32_t admit_slice(roost_streamer *s, rst_cost_kind cost, uint32_t grain, uint32_t left)
{
    uint64_t most = s->budget.limits.time_ns / FRAME_NS_FOR_A_SLICE_BYTE;
    most = most > SLICE_BYTES_ALWAYS ? most : SLICE_BYTES_ALWAYS;
    most = most < ROOST_MAX_SLICE_BYTES ? most : ROOST_MAX_SLICE_BYTES;
    uint32_t size = rst_admit_bytes(s, cost, smaller(grain, left), most < left ? (uint32_t)most : left);
    if (size && size < left)
        rst_budget_revise(&s->budget, size -= size % grain);
    return size;
}

static bool fill_mesh(roost_streamer *s, rst_upload *upload, roost_code *code)
{
    uint32_t boundary = vertex_bytes(upload->mesh);
    bool is_indices = upload->sent >= boundary;
    roost_mesh_slice slice = {.buffer = is_indices ? ROOST_BUFFER_INDICES : ROOST_BUFFER_VERTICES,
                              .offset = upload->sent - (is_indices ? boundary : 0),
                              .staged = upload->staged};
    slice.size = admit_slice(s, RST_COST_FILL_MESH, LEAST_MESH_SLICE,
                             (is_indices ? upload->size : boundary) - upload->sent);
    if (!slice.size)
        return false;
    slice.bytes = (is_indices ? (const char *)upload->mesh->indices : (const char *)upload->mesh->vertices) +
                  slice.offset;
    slice.is_last = upload->sent + slice.size == upload->size;
    *code = s->renderer.fill_mesh(s->renderer.user, upload->object, &slice);
    if (*code == ROOST_OK)
        upload->sent += slice.size;
    return true;
}

static bool fill_texture(roost_streamer *s, rst_upload *upload, roost_code *code)
{
    const roost_texture *texture = upload->texture;
    const roost_texture_level *level = &texture->levels[upload->level];
    uint32_t left = level->offset + level->size - upload->sent;
    uint32_t size = admit_slice(s, RST_COST_FILL_TEXTURE, level->row_size, left);
    if (!size)
        return false;
    uint32_t row_height = texture->format == ROOST_PIXELS_RGBA8 ? 1 : 4;
    uint32_t y = (upload->sent - level->offset) / level->row_size * row_height;
    roost_texture_slice slice = {.format = texture->format,
                                 .level = upload->level,
                                 .y = y,
                                 .width = level->width,
                                 .height = smaller(size / level->row_size * row_height, level->height - y),
                                 .offset = upload->sent,
                                 .size = size,
                                 .bytes = texture->bytes + upload->sent,
                                 .staged = upload->staged,
                                 .is_last = upload->sent + size == upload->size};
    *code = s->renderer.fill_texture(s->renderer.user, upload->object, &slice);
    if (*code == ROOST_OK) {
        upload->sent += size;
        upload->level += size == left;
    }
    return true;
}

static bool create(roost_streamer *s, const char *path, rst_upload *upload, roost_code *code)
{
    const roost_renderer *renderer = &s->renderer;
    bool has_create = upload->model ? renderer->create_mesh != NULL : renderer->create_texture != NULL;
    bool has_fill = upload->model ? renderer->fill_mesh != NULL : renderer->fill_texture != NULL;
    rst_cost_kind cost = upload->model ? RST_COST_CREATE_MESH : RST_COST_CREATE_TEXTURE;
    uint32_t units = has_create ? upload->size : 1;
    if (!(has_create && !has_fill ? rst_admit_bytes : rst_admit)(s, cost, units, units))
        return false;
    roost_object object = 0;
    if (has_create && upload->model)
        *code = renderer->create_mesh(
            renderer->user, &(roost_mesh_info){path, upload->model, upload->mesh, upload->staged}, &object);
    else if (has_create)
        *code = renderer->create_texture(
            renderer->user, &(roost_texture_info){path, upload->texture, upload->staged}, &object);
    if (*code == ROOST_OK) {
        upload->object = object;
        upload->has_begun = true;
        upload->is_created = has_create;
        upload->sent = has_fill ? 0 : upload->size;
    }
    return true;
}

static void unstage(roost_streamer *s, rst_upload *upload)
{
    if (upload->staged && s->renderer.unstage)
        s->renderer.unstage(s->renderer.user, upload->staged);
    upload->staged = 0;
}

static void destroy(roost_streamer *s, rst_upload *upload)
{
    void (*callback)(void *, roost_object) =
        upload->model ? s->renderer.destroy_mesh : s->renderer.destroy_texture;
    unstage(s, upload);
    if (upload->is_created && callback)
        callback(s->renderer.user, upload->object);
    upload->is_created = false;
    upload->object = 0;
}

static void fail(roost_streamer *s, rst_resource *resource, rst_upload *upload, roost_code answer)
{
    roost_error error;
    rst_fail(&error, ROOST_RENDERER_FAILED, "%s: %s_%s: the renderer answered \"%s\"", resource->path,
             upload->has_begun ? "fill" : "create", upload->model ? "mesh" : "texture",
             roost_code_name(answer));
    rst_budget_revise(&s->budget, 0);
    destroy(s, upload);
    rst_resource_fail(s, resource, &error);
}

bool rst_upload_step(roost_streamer *s, rst_resource *resource, rst_upload *upload)
{
    roost_code code = ROOST_OK;
    bool is_admitted = !upload->has_begun ? create(s, resource->path, upload, &code)
                       : upload->model    ? fill_mesh(s, upload, &code)
                                          : fill_texture(s, upload, &code);
    if (!is_admitted)
        return false;
    if (code == ROOST_NOT_NOW) {
        rst_yield_to_renderer(s, &resource->errand.task);
        return false;
    }
    if (code != ROOST_OK) {
        fail(s, resource, upload, code);
        return true;
    }
    rst_resource_advance(s, resource, upload->sent, (uint64_t)upload->size + 1);
    if (upload->sent < upload->size)
        return false;
    unstage(s, upload);
    return true;
}

bool rst_upload_destroy(roost_streamer *s, rst_upload *upload)
{
    rst_cost_kind cost = upload->model ? RST_COST_DESTROY_MESH : RST_COST_DESTROY_TEXTURE;
    bool is_admitted = upload->is_created ? rst_admit(s, cost, upload->size, upload->size)
                                          : rst_admit(s, RST_COST_CHORE, 1, 1);
    if (is_admitted)
        destroy(s, upload);
    return is_admitted;
}
