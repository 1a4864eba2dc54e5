/* Ribbons: the edges that an emitter leaves behind, and the strip through them. */
#include "instance.h"

#include "../../pose/bones.h"

#define SPARE_EDGES 2U

uint32_t rst_edges_wanted(const roost_ribbon_emitter *emitter)
{
    float edges = ceilf(ceilf(emitter->edges_per_second) * rst_edge_life(emitter));
    return emitter->pass_count && edges > 0 ? (uint32_t)fminf(edges, ROOST_MAX_RIBBON_EDGES) + SPARE_EDGES
                                            : 0;
}

static rst_edge edge_at_emitter(const rst_ribbon *ribbon)
{
    rst_f4 origin = rst_transform_column(&ribbon->frame.to_world, 3);
    rst_f4 axis = rst_transform_column(&ribbon->frame.to_world, 1);
    rst_edge edge = {.birth = ribbon->clock};
    rst_store3(edge.ends[0], rst_mul_add4(axis, rst_splat4(-ribbon->pose.below), origin));
    rst_store3(edge.ends[1], rst_mul_add4(axis, rst_splat4(ribbon->pose.above), origin));
    for (size_t i = 0; i < 4; i++)
        edge.color[i] = (uint8_t)(ribbon->pose.color[i] * 255 + 0.5F);
    return edge;
}

/* At a share of the way from one edge to the newest. `bulge` rounds the corner of a trail that turns. */
static void add_edge(rst_ribbon *ribbon, const rst_edge *from, float share, rst_f4 bulge, float seconds)
{
    rst_edge *edge = &ribbon->edges[(ribbon->first + ribbon->count++) % ribbon->capacity];
    *edge = ribbon->newest;
    edge->birth -= (double)((1 - share) * seconds);
    for (size_t end = 0; end < 2; end++) {
        rst_f4 between = rst_lerp(rst_load3(from->ends[end]), rst_load3(edge->ends[end]), share);
        rst_store3(edge->ends[end], rst_mul_add4(bulge, rst_splat4(share * (1 - share)), between));
    }
}

static void add_edges(rst_ribbon *ribbon, const roost_ribbon_emitter *emitter, const rst_edge *from,
                      rst_f4 bulge, float seconds)
{
    float rate = rst_clamp(ceilf(emitter->edges_per_second), 0,
                           (float)(ribbon->capacity - SPARE_EDGES) / rst_edge_life(emitter));
    float born = rate * seconds;
    float due = rst_clamp(ribbon->due + born, 0, RST_LARGEST_VALUE);
    uint32_t count = (uint32_t)due;
    ribbon->due = due - (float)count;
    for (uint32_t left = rst_min(count, ribbon->capacity - ribbon->count); left > 0; left--)
        add_edge(ribbon, from, rst_clamp(1 - ((float)(left - 1) + ribbon->due) / born, 0, 1), bulge, seconds);
}

void rst_step_ribbon(rst_ribbon *ribbon, uint32_t index, const roost_transform *to_world,
                     const rst_step_context *step)
{
    const roost_ribbon_emitter *emitter = &step->model->emitters->shown.ribbons[index];
    bool continues = ribbon->is_emitting && ribbon->frame.is_continuous;
    rst_f4 bulge = rst_splat4(0);
    if (to_world) {
        const roost_transform *before = &ribbon->frame.to_world;
        float distance =
            rst_length(rst_sub4(rst_transform_column(to_world, 3), rst_transform_column(before, 3)));
        if (continues)
            bulge = rst_scale4(rst_sub4(rst_transform_column(before, 2), rst_transform_column(to_world, 2)),
                               distance);
        ribbon->frame = (rst_emitter_frame){*to_world, true};
    }
    ribbon->is_emitting = step->emits && ribbon->pose.is_visible && ribbon->frame.is_continuous;
    ribbon->clock += step->seconds;
    double oldest = ribbon->clock - rst_edge_life(emitter);
    for (; ribbon->count && ribbon->edges[ribbon->first].birth < oldest; ribbon->count--)
        ribbon->first = (ribbon->first + 1) % ribbon->capacity;
    if (!ribbon->is_emitting)
        return;
    rst_edge previous = ribbon->newest;
    ribbon->newest = edge_at_emitter(ribbon);
    if (step->seconds > 0)
        add_edges(ribbon, emitter, continues ? &previous : &ribbon->newest, bulge, step->seconds);
}

void rst_write_strip(const roost_effects *effects, uint32_t index, roost_effect_vertex *vertices)
{
    const rst_ribbon *ribbon = &effects->ribbons[index];
    const roost_ribbon_emitter *emitter = &effects->model->emitters->shown.ribbons[index];
    uint32_t row = ribbon->pose.cell / emitter->columns % emitter->rows;
    float width = 1 / (float)emitter->columns;
    float height = 1 / (float)emitter->rows;
    float left = (float)(ribbon->pose.cell % emitter->columns) * width;
    float u_per_second = width / rst_edge_life(emitter);
    size_t up = effects->model->is_y_up ? 1 : 2;
    uint32_t slot = ribbon->first;
    for (uint32_t i = 0; i < rst_ribbon_vertex_count(ribbon) / 2; i++) {
        const rst_edge *edge = i < ribbon->count ? &ribbon->edges[slot] : &ribbon->newest;
        slot = slot + 1 == ribbon->capacity ? 0 : slot + 1;
        float age = (float)(ribbon->clock - edge->birth);
        for (uint32_t end = 0; end < 2; end++) {
            roost_effect_vertex vertex = {.uv = {left + age * u_per_second, (float)(row + end) * height}};
            memcpy(vertex.position, edge->ends[end], sizeof vertex.position);
            memcpy(vertex.color, edge->color, 3);
            vertex.position[up] += emitter->gravity * age * age;
            vertex.color[3] = (uint8_t)((float)edge->color[3] * effects->opacity);
            *vertices++ = vertex;
        }
    }
}
