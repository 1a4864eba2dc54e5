#include "host.h"

#define MOST_OBJECTS 65536U

test_renderer gpu;

static made *objects[MOST_OBJECTS];
static unsigned object_count;

made *made_of(roost_object object)
{
    REQUIRE(object >= 1 && object <= object_count);
    return objects[object - 1];
}

static roost_code answer(call_kind kind, uint32_t units)
{
    REQUIRE(is_main_thread());
    gpu.calls[kind]++;
    roost_code code = gpu.on_call ? gpu.on_call(kind) : gpu.answers[kind];
    if (code == ROOST_OK) {
        host.now_ns += gpu.fixed_ns[kind] + (uint64_t)(gpu.unit_ns[kind] * units);
        gpu.most_units[kind] = units > gpu.most_units[kind] ? units : gpu.most_units[kind];
    }
    return code;
}

static made *add(call_kind kind, const char *path, roost_object *object)
{
    made *self = calloc(1, sizeof *self);
    REQUIRE(self && object_count < MOST_OBJECTS);
    *self = (made){.kind = kind, .is_live = true, .frame = host.frame_count};
    (void)snprintf(self->path, sizeof self->path, "%s", path);
    objects[object_count++] = self;
    *object = object_count;
    gpu.live[kind]++;
    return self;
}

static void destroy(void *user, roost_object object)
{
    (void)user;
    made *self = made_of(object);
    REQUIRE(is_main_thread() && self->is_live && !self->users);
    self->is_live = false;
    gpu.live[self->kind]--;
    host.now_ns += gpu.destroy_ns;
    for (unsigned i = 0; i < GEN_COUNT(self->uses); i++)
        if (self->uses[i])
            self->uses[i]->users--;
}

static void receive(made *self, const void *bytes, uint32_t size)
{
    REQUIRE(self->is_live && size > 0 && size <= self->size - self->filled);
    /* A sample keeps large uploads quick under the sanitizers. */
    for (uint32_t i = (61 - self->filled % 61) % 61; i < size; i += 61)
        self->hash = self->hash * 31 + ((const uint8_t *)bytes)[i];
    self->filled += size;
    self->is_complete = self->filled == self->size;
}

static roost_code create_mesh(void *user, const roost_mesh_info *info, roost_object *object)
{
    (void)user;
    const roost_mesh *mesh = info->mesh;
    uint32_t vertex_bytes = mesh->vertex_count * mesh->layout.stride;
    uint32_t size = vertex_bytes + mesh->index_count * mesh->index_size;
    roost_code code = answer(MESH, size);
    if (code != ROOST_OK)
        return code;
    made *self = add(MESH, info->path, object);
    self->size = size;
    if (!host.renderer.fill_mesh) {
        receive(self, mesh->vertex_data, vertex_bytes);
        receive(self, mesh->index_data, size - vertex_bytes);
    }
    return code;
}

static roost_code fill_mesh(void *user, roost_object object, const roost_mesh_slice *slice)
{
    (void)user;
    made *self = made_of(object);
    roost_code code = answer(MESH_SLICE, slice->size);
    if (code != ROOST_OK)
        return code;
    REQUIRE(slice->offset % 4 == 0 && (slice->size % 4 == 0 || slice->is_last));
    REQUIRE(slice->buffer == ROOST_BUFFER_INDICES || slice->offset == self->filled);
    receive(self, slice->bytes, slice->size);
    REQUIRE(slice->is_last == self->is_complete);
    return code;
}

static roost_code create_texture(void *user, const roost_texture_info *info, roost_object *object)
{
    (void)user;
    roost_code code = answer(TEXTURE, info->texture->size);
    if (code != ROOST_OK)
        return code;
    made *self = add(TEXTURE, info->path, object);
    self->texture = *info->texture;
    self->is_blend = info->is_blend;
    self->base_level = info->texture->first_level;
    self->size = info->texture->size;
    if (!host.renderer.fill_texture)
        receive(self, info->texture->bytes, self->size);
    return code;
}

static roost_code fill_texture(void *user, roost_object object, const roost_texture_slice *slice)
{
    (void)user;
    made *self = made_of(object);
    roost_code code = answer(TEXTURE_SLICE, slice->size);
    if (code != ROOST_OK)
        return code;
    uint32_t in_chain = slice->first_level + slice->level;
    if (slice->y + slice->height ==
        (self->texture.full_height >> in_chain ? self->texture.full_height >> in_chain : 1))
        self->filled_levels |= 1U << in_chain;
    if (in_chain < self->base_level) {
        REQUIRE(self->is_live && self->is_complete && slice->width == self->texture.full_width >> in_chain);
        return code;
    }
    const roost_texture_level *level = &self->texture.levels[slice->level];
    uint32_t row_height = slice->format == ROOST_PIXELS_RGBA8 ? 1 : 4;
    REQUIRE(slice->offset == self->filled && slice->width == level->width);
    REQUIRE(slice->offset == level->offset + slice->y / row_height * level->row_size);
    REQUIRE(slice->size == (slice->height + row_height - 1) / row_height * level->row_size);
    REQUIRE(slice->y + slice->height <= level->height);
    receive(self, slice->bytes, slice->size);
    REQUIRE(slice->is_last == self->is_complete);
    return code;
}

void swap_textures(void *user, roost_object texture, roost_object replacement)
{
    (void)user;
    made *a = made_of(texture);
    made *b = made_of(replacement);
    REQUIRE(a->is_live && b->is_live && b->is_complete && !b->users && strcmp(a->path, b->path) == 0);
    made old = *a;
    *a = *b;
    *b = old;
    a->users = old.users;
    b->users = 0;
}

void set_base_level(void *user, roost_object texture, uint32_t level)
{
    (void)user;
    made *self = made_of(texture);
    REQUIRE(self->is_live && level <= self->texture.first_level);
    for (uint32_t each = level; each < self->texture.first_level; each++)
        REQUIRE(self->filled_levels >> each & 1);
    self->base_level = level;
    self->filled_levels &= ~0U << level;
}

static void use(made *self, unsigned slot, roost_object object)
{
    if (!object)
        return;
    self->uses[slot] = made_of(object);
    REQUIRE(self->uses[slot]->is_live && self->uses[slot]->is_complete);
    self->uses[slot]->users++;
}

static void use_asset(made *self, const roost_asset *asset)
{
    for (uint32_t i = 0; asset && i <= asset->model->texture_count && i < GEN_COUNT(self->uses) - 1; i++)
        use(self, i, i ? asset->textures[i - 1] : asset->mesh);
}

static void *copy_of(const void *bytes, size_t size)
{
    void *copy = malloc(size);
    REQUIRE(copy);
    return memcpy(copy, bytes, size);
}

static made *add_placed(call_kind kind, const roost_batch_info *info, roost_object *object)
{
    REQUIRE(info->count > 0);
    made *self = add(kind, info->path, object);
    (void)snprintf(self->name, sizeof self->name, "%s", info->name);
    self->tile = *info->tile;
    self->batch = *info;
    self->batch.transforms = copy_of(info->transforms, info->count * sizeof *info->transforms);
    self->batch.identities = copy_of(info->identities, info->count * sizeof *info->identities);
    use_asset(self, info->asset);
    for (uint32_t i = 0; kind == BUILDINGS && info->building && i < info->building->building->group_count &&
                         i < GEN_COUNT(self->uses);
         i++)
        use(self, i, info->building->meshes[i]);
    return self;
}

static roost_code create_placed(call_kind kind, const roost_batch_info *info, roost_object *object)
{
    roost_code code = answer(kind, info->count);
    if (code == ROOST_OK)
        add_placed(kind, info, object);
    return code;
}

static roost_code create_batch(void *user, const roost_batch_info *info, roost_object *object)
{
    (void)user;
    return create_placed(BATCH, info, object);
}

static roost_code create_group(void *user, const roost_batch_info *info, roost_object *object)
{
    (void)user;
    return create_placed(GROUP, info, object);
}

static roost_code create_placeholders(void *user, const roost_batch_info *info, roost_object *object)
{
    (void)user;
    return create_placed(PLACEHOLDERS, info, object);
}

static roost_code create_buildings(void *user, const roost_batch_info *info, roost_object *object)
{
    (void)user;
    return create_placed(BUILDINGS, info, object);
}

static roost_code create_instance(void *user, roost_object group, const roost_instance_info *info,
                                  roost_object *object)
{
    (void)user;
    roost_code code = answer(INSTANCE, 1);
    if (code != ROOST_OK)
        return code;
    roost_batch_info alone = {.tile = info->tile,
                              .path = info->path,
                              .name = info->name,
                              .asset = info->asset,
                              .transforms = info->transform,
                              .identities = info->identity,
                              .count = 1,
                              .appearance = info->appearance};
    made *self = add_placed(INSTANCE, &alone, object);
    self->instance = *info;
    self->playback = info->playback ? *info->playback : (roost_playback){0};
    if (group) {
        made *parent = self->uses[GEN_COUNT(self->uses) - 1] = made_of(group);
        REQUIRE(parent->is_live && !parent->is_complete);
        parent->users++;
    }
    return code;
}

static void attach_group(void *user, roost_object group)
{
    (void)user;
    made *self = made_of(group);
    REQUIRE(self->is_live && !self->is_complete && self->users);
    self->is_complete = true;
}

/* NULL when it is refused. */
static made *add_ground(call_kind kind, const roost_tile *tile, roost_object mesh, roost_object *object,
                        roost_code *code)
{
    if ((*code = answer(kind, 1)) != ROOST_OK)
        return NULL;
    made *self = add(kind, tile->map, object);
    self->tile = *tile;
    REQUIRE(mesh);
    use(self, 0, mesh);
    return self;
}

static roost_code create_terrain(void *user, const roost_terrain_info *info, roost_object *object)
{
    (void)user;
    roost_code code;
    made *self = add_ground(TERRAIN, info->tile, info->mesh, object, &code);
    if (self) {
        self->terrain = *info;
        use(self, 1, info->blend);
        use(self, 2, info->terrain->texture_count ? info->textures[0] : 0);
    }
    return code;
}

static roost_code create_water(void *user, const roost_water_info *info, roost_object *object)
{
    (void)user;
    roost_code code;
    made *self = add_ground(WATER, info->tile, info->asset->mesh, object, &code);
    if (self) {
        self->water = *info;
        use(self, 1, info->asset->textures[0]);
    }
    return code;
}

static roost_code create_horizon(void *user, const roost_horizon_info *info, roost_object *object)
{
    (void)user;
    roost_code code;
    add_ground(HORIZON, &(roost_tile){.map = info->map, .col = info->col, .row = info->row}, info->mesh,
               object, &code);
    return code;
}

roost_renderer renderer_callbacks(void)
{
    return (roost_renderer){.size = sizeof(roost_renderer),
                            .create_mesh = create_mesh,
                            .fill_mesh = fill_mesh,
                            .destroy_mesh = destroy,
                            .create_texture = create_texture,
                            .fill_texture = fill_texture,
                            .destroy_texture = destroy,
                            .create_batch = create_batch,
                            .destroy_batch = destroy,
                            .create_group = create_group,
                            .create_instance = create_instance,
                            .attach_group = attach_group,
                            .destroy_instance = destroy,
                            .destroy_group = destroy,
                            .create_placeholders = create_placeholders,
                            .destroy_placeholders = destroy,
                            .create_buildings = create_buildings,
                            .destroy_buildings = destroy,
                            .create_terrain = create_terrain,
                            .destroy_terrain = destroy,
                            .create_water = create_water,
                            .destroy_water = destroy,
                            .create_horizon = create_horizon,
                            .destroy_horizon = destroy};
}

void renderer_tear_down(void)
{
    while (object_count) {
        made *self = objects[--object_count];
        REQUIRE(!self->is_live);
        free((void *)self->batch.transforms);
        free((void *)self->batch.identities);
        free(self);
    }
}

const made *live_one(call_kind kind, unsigned skip)
{
    for (unsigned i = 0;; i++) {
        REQUIRE(i < object_count);
        if (objects[i]->is_live && objects[i]->kind == kind && !skip--)
            return objects[i];
    }
}

unsigned placed(call_kind kind, const char *path)
{
    unsigned count = 0;
    for (unsigned i = 0; i < object_count; i++)
        if (objects[i]->is_live && objects[i]->kind == kind && (!path || !strcmp(objects[i]->path, path)))
            count += objects[i]->batch.count;
    return count;
}

unsigned times_shown(uint64_t id)
{
    unsigned count = 0;
    for (unsigned i = 0; i < object_count; i++) {
        const made *self = objects[i];
        bool shows = self->is_live && (self->kind == BATCH || self->kind == INSTANCE);
        for (uint32_t entry = 0; shows && entry < self->batch.count; entry++)
            count += self->batch.identities[entry].id == id;
    }
    return count;
}
