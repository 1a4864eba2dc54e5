#include "scene/edit/cells.h"

rst_cell_name rst_cell_of_tile(const rst_tile *tile)
{
    bool is_own = tile->resource.borrows;
    return (rst_cell_name){is_own ? rst_own_scope(tile) : tile->map_key, tile->info.col, tile->info.row,
                           is_own};
}

static int32_t square_at(float yards)
{
    double square = ROOST_MAP_SIDE / 2.0 - (double)yards / ROOST_TILE_YARDS;
    return square < 0 ? 0 : square < ROOST_MAP_SIDE ? (int32_t)square : ROOST_MAP_SIDE - 1;
}

rst_cell_name rst_cell_under(const rst_editor *editor, uint64_t scope, const roost_transform *transform)
{
    const float *m = transform->m;
    float west = editor->scene->base->settings.up_axis == ROOST_UP_Y ? -m[11] : m[7];
    return (rst_cell_name){scope, square_at(west), square_at(m[3]), false};
}

static uint64_t key_of(rst_cell_name name)
{
    return rst_mix(name.scope + (uint64_t)((name.row + 1) * 2 * ROOST_MAP_SIDE + name.col + 1));
}

rst_cell *rst_cell_find(const rst_editor *editor, rst_cell_name name)
{
    void **found = rst_table_find(&editor->cells, key_of(name));
    return found ? *found : NULL;
}

static rst_cell *create(rst_editor *editor, rst_cell_name name)
{
    rst_base *base = editor->scene->base;
    rst_cell *cell = rst_main_alloc(base, sizeof *cell);
    if (!cell || !rst_table_add(base, &editor->cells, key_of(name), cell)) {
        rst_free(cell);
        return NULL;
    }
    /* After the editor's own task, so that arrivals gather and share their batches. */
    *cell = (rst_cell){.task.entry.level = RST_LEVEL_URGENT + 1,
                       .editor = editor,
                       .key = key_of(name),
                       .scope = name.scope,
                       .col = name.col,
                       .row = name.row,
                       .is_own = name.is_own};
    rst_list_init(&cell->tiles);
    rst_list_init(&cell->residents);
    rst_list_init(&cell->arrivals);
    rst_list_init(&cell->overlays);
    rst_list_init(&cell->loading_overlays);
    if (!name.is_own)
        rst_list_append(&editor->all_cells, &cell->in_editor);
    return cell;
}

rst_cell *rst_cell_hold(rst_editor *editor, rst_cell_name name)
{
    rst_cell *cell = rst_cell_find(editor, name);
    if (cell || (cell = create(editor, name)))
        cell->holds++;
    return cell;
}

void rst_cell_release(rst_cell *cell)
{
    if (!cell || --cell->holds)
        return;
    rst_edits_review(cell->editor, &cell->arrivals);
    rst_park(&cell->task);
    rst_link_remove(&cell->in_editor);
    rst_table_remove(&cell->editor->cells, cell->key);
    rst_free(cell);
}

rst_tile *rst_cell_tile(const rst_cell *cell)
{
    for (const rst_link *link = cell->tiles.next; link != &cell->tiles; link = link->next) {
        const rst_tile_index *index = RST_OWNER(link, const rst_tile_index, in_cell);
        if (index->is_enrolled && rst_tile_is_live(index->tile))
            return index->tile;
    }
    return NULL;
}

rst_cell *rst_edit_destination(const rst_edit *edit)
{
    rst_cell *cell = edit->cell;
    if (rst_cell_tile(cell))
        return cell;
    /* The one tile of a map without terrain reaches everywhere. */
    cell = rst_cell_find(cell->editor, (rst_cell_name){cell->scope, ROOST_NO_TILE, ROOST_NO_TILE, false});
    return cell && rst_cell_tile(cell) ? cell : NULL;
}
