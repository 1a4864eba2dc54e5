/* The host's side of edits: checking and recording a wish, and reading the records back. Nothing here runs a
 * renderer's callback or frees an edit, so a callback may call any of it. */
#ifndef RST_RECORD_H
#define RST_RECORD_H

#include "scene/edit/editor.h"

/* Where an identity has its meaning. */
typedef struct rst_edit_scope {
    const char *map;      /* "" for a host's own tile */
    const rst_tile *tile; /* that; otherwise NULL */
} rst_edit_scope;

/* The description is checked, and its path in normal form. An addition without an id is given one. */
roost_code rst_edit_record(rst_editor *editor, rst_edit_scope scope, roost_edit_desc *desc,
                           roost_error *error);
roost_code rst_edit_look_up(const rst_editor *editor, rst_edit_scope scope, roost_edit_desc *desc,
                            roost_error *error);

/* NULL stands for every map. */
void rst_edits_visit(const rst_editor *editor, const char *map, roost_edit_visitor visit, void *user);
void rst_edits_drop(rst_editor *editor, const char *map);

#endif
