/* Textures that gain and lose detail under one name. The scene says which level each should have. */
#ifndef RST_TEXTURE_STREAM_H
#define RST_TEXTURE_STREAM_H

#include "assets/texture.h"

#include <roost/scheduler/detail_planner.h>

#define RST_FIRST_SIDE 64U /* pixels: a streamed texture starts with the levels up to this */
#define RST_NO_LEVEL UINT8_MAX

typedef struct rst_texture_stream {
    rst_link link; /* among the streams, once its texture has settled */
    rst_task task; /* waits its turn, and then for its change */
    rst_use change;
    rst_texture_resource *texture;
    rst_detail detail;
    roost_pixel_format format;
    uint32_t full_width, full_height, end_level; /* of the whole chain */
    uint8_t wanted, failed; /* levels; one that failed is not tried until another was wanted */
    uint32_t visit;         /* the scene's: the last walk that came by */
    float distance;         /* the scene's, while it measures */
} rst_texture_stream;

typedef struct rst_texture_streams {
    rst_resources *resources;
    rst_link all;
    uint32_t count;
    uint64_t bytes; /* in the renderer */
    uint32_t change_count;
    size_t change_bytes;
    rst_task dispatcher;
    rst_queue waiting;
} rst_texture_streams;

/* Whether the settings and the renderer allow it. Any thread. */
bool rst_streams_textures(const rst_base *base);
void rst_texture_streams_init(rst_texture_streams *streams, rst_resources *resources);

/* The level that a streamed texture has at the least. With 0 it needs no stream. */
uint8_t rst_coarsest_level(const roost_texture *texture);
/* The longer side of a level, in pixels. */
uint32_t rst_texture_stream_side(const rst_texture_stream *stream, uint32_t level);

/* On the worker, for a texture that has levels to gain or lose. NULL when memory is refused. */
rst_texture_stream *rst_texture_stream_alloc(const rst_context *context, rst_texture_resource *texture,
                                             const roost_texture *first);
/* When its texture has settled well; and, for any, when that is destroyed. The second frees it. */
void rst_texture_stream_begin(rst_texture_stream *stream);
void rst_texture_stream_end(rst_texture_stream *stream);

/* `urgency` counts from 0, and orders it among the other textures that gain detail. */
void rst_texture_stream_want(rst_texture_stream *stream, uint8_t level, unsigned urgency);

#endif
