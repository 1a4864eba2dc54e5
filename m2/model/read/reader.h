/* The state of one build, and its steps in the order in which they run. */
#ifndef RST_MODEL_READER_H
#define RST_MODEL_READER_H

#include "../model.h"
#include "layout.h"

/* Records that all lie inside their file. */
typedef struct rst_records {
    const uint8_t *data;
    uint32_t count, stride;
} rst_records;

/* Skin profile 0. */
typedef struct rst_skin {
    const char *path; /* for messages */
    rst_records vertex_map, indices, submeshes, batches;
} rst_skin;

typedef struct rst_model_reader {
    const rst_context *context;
    const rst_model_options *options;
    const char *path;
    rst_bytes file;

    rst_view image; /* from the MD20 magic on */
    rst_view skin_ids, texture_ids, anim_ids;
    rst_view particle_extensions, short_particle_extensions, particle_model_ids;
    bool has_skeleton_file;
    const rst_layout *layout;
    uint32_t version, flags;
    rst_records parts[RST_PART_COUNT];
    rst_records particles, ribbons; /* those to read; `parts` counts them all */

    rst_bytes skin_file;
    char skin_path[ROOST_MAX_PATH];
    rst_skin skin;

    rst_model *model;
    roost_mesh *mesh;
    size_t mesh_size;
    char *text; /* the unused room for paths, in the model's block */

    uint64_t work; /* since `proceed` was last called */
    const char *warned_fields[RST_MAX_WARNINGS];
    uint32_t warning_count;
} rst_model_reader;

static inline const uint8_t *rst_record(rst_records records, uint32_t index)
{
    return records.data + (size_t)index * records.stride;
}

/* An entry of a 16-bit table, or RST_NO_INDEX past its end. */
static inline uint16_t rst_look_up(rst_records table, uint32_t index)
{
    return index < table.count ? rst_u16(rst_record(table, index)) : RST_NO_INDEX;
}

static inline float rst_alpha_cutoff(const rst_layout *layout, roost_blend blend)
{
    if (blend == ROOST_BLEND_OPAQUE)
        return 0;
    return (blend == ROOST_BLEND_ALPHA_KEY ? (float)layout->alpha_key : 1.0F) / 255.0F;
}

/* Reads the (count, offset) at `field`. False, leaving no records, when they do not lie inside `file`. */
static inline bool rst_read_records(rst_view file, const uint8_t *field, uint32_t stride,
                                    rst_records *records)
{
    uint32_t count = rst_u32(field);
    uint32_t offset = count ? rst_u32(field + 4) : 0;
    bool fits = rst_fits(file.size, offset, count, stride);
    *records = (rst_records){file.data + (fits ? offset : 0), fits ? count : 0, stride};
    return fits;
}

/* reader.c */

/* Reads records that the model cannot do without, or fails. A `limit` of 0 is none. */
roost_code rst_require_records(const rst_model_reader *reader, const char *path, rst_view file,
                               const uint8_t *field, const char *name, uint32_t stride, uint32_t limit,
                               rst_records *records);

/* Warns once for each field, which must be a static string, and only for the first few fields. */
void rst_complain(rst_model_reader *reader, roost_code code, const char *field, const char *format, ...)
    RST_PRINTF(4);
/* The same, for what is lost because the file ends before it. */
void rst_complain_of_cut(rst_model_reader *reader, const char *field, const char *format, ...) RST_PRINTF(3);

/* Counts work, in about nanoseconds, and now and then gives the context its turn. */
roost_code rst_spend(rst_model_reader *reader, uint64_t work);

/* NULL after filling the error. */
void *rst_allocate(const rst_model_reader *reader, size_t size, const char *field);

/* Three floats made tame, in the chosen axes. */
void rst_read_point(const rst_model_reader *reader, const uint8_t *at, float point[3]);

/* In the chosen axes. False, writing nothing, when the stored box makes no sense. */
bool rst_read_box(const rst_model_reader *reader, const uint8_t *at, roost_box *box);

/* A 16-bit bone index as a checked one, or ROOST_NONE. */
uint32_t rst_read_bone_index(const rst_model_reader *reader, const uint8_t *at);

/* tracks.c */

/* Reads `count` tracks that lie back to back, one for each of `kinds`. */
void rst_read_tracks(rst_model_reader *reader, const uint8_t *at, const rst_key_kind *kinds, uint32_t count,
                     rst_track *tracks);

/* textures.c */

/* Bytes enough for every texture's path. */
size_t rst_texture_text_size(const rst_model_reader *reader);

/* effects/read/emitters.c */

/* Sets `particles` and `ribbons`. */
void rst_find_emitters(rst_model_reader *reader);

/* After a build that failed. Takes NULL for the model. */
void rst_free_emitters(const rst_context *context, const rst_model *model);

/* The steps. Those after rst_find_skin fill the model. */
roost_code rst_read_header(rst_model_reader *reader);
roost_code rst_find_skin(rst_model_reader *reader, const rst_fetcher *companions);
roost_code rst_read_mesh(rst_model_reader *reader);
roost_code rst_read_collision(rst_model_reader *reader);
roost_code rst_read_textures(rst_model_reader *reader);
roost_code rst_read_sequences(rst_model_reader *reader);
roost_code rst_read_bones(rst_model_reader *reader);
roost_code rst_read_material_tracks(rst_model_reader *reader);
roost_code rst_read_fittings(rst_model_reader *reader);
roost_code rst_read_submeshes(rst_model_reader *reader);
roost_code rst_read_draws(rst_model_reader *reader);
roost_code rst_read_emitters(rst_model_reader *reader);
roost_code rst_keep_keys(rst_model_reader *reader);

#endif
