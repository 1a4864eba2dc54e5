/* Finding the tile in which an object stands. */
#ifndef RST_CELLS_H
#define RST_CELLS_H

#include "scene/edit/editor.h"

/* What names a cell. That of a host's own tile has the tile's scope, and ROOST_NO_TILE. */
typedef struct rst_cell_name {
    uint64_t scope;
    int32_t col, row;
    bool is_own;
} rst_cell_name;

rst_cell_name rst_cell_of_tile(const rst_tile *tile);
/* What stands off the map counts as in the nearest square. */
rst_cell_name rst_cell_under(const rst_editor *editor, uint64_t scope, const roost_transform *transform);

static inline bool rst_cell_has_name(const rst_cell *cell, rst_cell_name name)
{
    return cell->scope == name.scope && cell->col == name.col && cell->row == name.row;
}

/* NULL if nothing holds it. */
rst_cell *rst_cell_find(const rst_editor *editor, rst_cell_name name);
/* NULL when memory is refused. */
rst_cell *rst_cell_hold(rst_editor *editor, rst_cell_name name);
/* Takes NULL. */
void rst_cell_release(rst_cell *cell);

/* Its living tile, once that has been given its edits; or NULL. */
rst_tile *rst_cell_tile(const rst_cell *cell);
/* The cell whose tile would show an object that is placed; NULL when there is no such tile. */
rst_cell *rst_edit_destination(const rst_edit *edit);

#endif
