#include "viewer.h"

#include "draw/lights.h"

#include <roost/jobs/program.h>
#include <stb_ds.h>
#include <stdio.h>

void frame_advance(viewer *app, double elapsed_ms)
{
    app->nodes.clock_ms += elapsed_ms;
}

void frame_look(viewer *app, int width, int height)
{
    travel_settle(app);
    app->from = camera_view(&app->eye, app->wishes.shared.settings.up_axis, width, height);
    app->from.clock_ms = app->nodes.clock_ms;
    visible_gather(&app->visible, &app->nodes, &app->from, !app->wishes.no_portals);
}

void frame_draw(viewer *app, int width, int height)
{
    const object_state *selected = &app->edit.selected;
    frame_look(app, width, height);
    lights_gather(&app->from, &app->nodes);
    poses_gather(&app->poses, &app->visible, &app->from);
    glFrontFace(app->wishes.shared.settings.winding == ROOST_WINDING_CW ? GL_CW : GL_CCW);
    painter_draw(&app->painter, &app->nodes, &app->visible, &app->poses, &app->from);
    if (selected->exists)
        boxes_draw_outline(&app->painter.boxes, &selected->box, &selected->transform, &app->from);
}

void frame_describe_counts(const viewer *app, char *text, size_t capacity)
{
    snprintf(text, capacity,
             "drawn: %u chunks, %u groups, %zu models%s; %llu KB of textures; %u particles, %d lights",
             app->painter.chunks_seen, visible_group_count(&app->visible), arrlenu(app->visible.instances),
             app->wishes.no_portals ? ", without portals" : "",
             (unsigned long long)textures_held_bytes() / 1024, app->poses.particle_count,
             app->from.light_count);
}

static void describe_world(viewer *app, char *text, size_t capacity)
{
    const roost_stats *stats = roost_get_stats(app->streamer);
    const float *at = app->eye.position;
    snprintf(text, capacity,
             "%s mode (M switches, T teleports, W A S D fly, drag to look, click to select)\n"
             "tile %.0f,%.0f   camera %.0f,%.0f,%.0f,%.0f,%.0f\n"
             "%u tiles, %llu placements, %llu missing, %.0f MB, %.0f%% loaded",
             mode_names[app->mode], floorf(yards_to_tiles(at[1])), floorf(yards_to_tiles(at[0])), at[0],
             at[1], at[2], app->eye.heading, app->eye.pitch, stats->tiles,
             (unsigned long long)stats->placements.materialized,
             (unsigned long long)stats->placements.missing, (double)stats->memory_bytes / 1048576,
             100 * stats->progress);
}

void frame_draw_overlay(viewer *app, const char *remark)
{
    char subject[800], counts[192], selection[700], text[2600];
    if (app->files.model)
        showcase_describe(&app->show, subject, sizeof subject);
    else
        describe_world(app, subject, sizeof subject);
    frame_describe_counts(app, counts, sizeof counts);
    editor_describe(&app->edit, selection, sizeof selection);
    snprintf(text, sizeof text, "%s\n%s%s%s%s%s%s", subject, counts, *remark ? "\n" : "", remark,
             *selection ? "\n" : "", selection,
             app->edit.selected.exists ? "\ndrag it, Q E turn, Ctrl+D copies, Delete, Ctrl+Z undoes" : "");
    overlay_draw(&app->panel, &app->from, text, app->wishes.shared.settings.budget_ms);
}

double frame_wall_ms(void)
{
    return (double)rst_os_now_ns() / 1e6;
}

double frame_cpu_ms(void)
{
    return (double)rst_os_own_cpu_ns() / 1e6;
}
