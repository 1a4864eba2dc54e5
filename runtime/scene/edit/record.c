#include "scene/edit/record.h"

#include "scene/edit/cells.h"
#include "scene/edit/homes.h"
#include "scene/edit/overlays.h"

#include <inttypes.h>
#include <string.h>

/* What is known of one identity. */
typedef struct subject {
    rst_edit_scope scope;
    uint64_t scope_key, key;
    rst_edit *edit;
    const rst_occurrence *listed;   /* in a living tile; not looked for while an edit stands for the object */
    const rst_occurrence *namesake; /* another object with the identity, or NULL */
} subject;

static bool stands(const rst_edit *edit)
{
    return edit && edit->state != RST_EDIT_DROPPED;
}

static bool exists(const subject *self)
{
    return stands(self->edit) ? self->edit->state == RST_EDIT_PLACED : self->listed != NULL;
}

static void visit_tile(subject *self, const rst_tile_index *index, void (*visit)(subject *, rst_occurrence *))
{
    rst_occurrence *found[RST_MOST_NAMESAKES];
    for (uint32_t i = 0, count = rst_tile_index_find(index, self->key, found); i < count; i++)
        visit(self, found[i]);
}

/* Until a tile is grouped, its index is the worker's. */
static bool has_joined(const rst_tile *tile)
{
    return tile->is_grouped && tile->index->has_joined;
}

static void visit_listed(const rst_editor *editor, subject *self, void (*visit)(subject *, rst_occurrence *))
{
    if (self->scope.tile && has_joined(self->scope.tile))
        visit_tile(self, self->scope.tile->index, visit);
    const rst_link *tiles = &editor->map_tiles;
    for (const rst_link *link = tiles->next; !self->scope.tile && link != tiles; link = link->next) {
        const rst_tile_index *index = RST_OWNER(link, const rst_tile_index, in_editor);
        if (index->tile->map_key == self->scope_key)
            visit_tile(self, index, visit);
    }
}

static void note_listed(subject *self, rst_occurrence *occurrence)
{
    const rst_resource *tile = &occurrence->tile->resource;
    if (rst_resource_is_dying(tile) || tile->is_successor || tile->is_replaced)
        return;
    if (occurrence->is_crowded || (self->listed && !rst_are_one_object(self->listed, occurrence)))
        self->namesake = occurrence;
    self->listed = self->listed ? self->listed : occurrence;
}

static subject identify(const rst_editor *editor, rst_edit_scope scope, const roost_identity *identity)
{
    subject self = {.scope = scope,
                    .scope_key =
                        scope.tile ? rst_own_scope(scope.tile) : rst_map_key(editor->scene, scope.map)};
    self.key = rst_object_key(self.scope_key, identity);
    void **found = rst_table_find(&editor->edits, self.key);
    self.edit = found ? *found : NULL;
    if (!stands(self.edit))
        visit_listed(editor, &self, note_listed);
    return self;
}

static bool is_being_read(const rst_tile *tile)
{
    return tile->resource.state == RST_LOADING && !tile->overlay && !has_joined(tile);
}

static bool may_yet_be_listed(const rst_editor *editor, const subject *self)
{
    if (stands(self->edit) || self->scope.tile)
        return !stands(self->edit) && is_being_read(self->scope.tile);
    const rst_link *tiles = &editor->scene->tiles;
    for (const rst_link *link = tiles->next; link != tiles; link = link->next) {
        const rst_tile *tile = RST_OWNER(link, const rst_tile, in_scene);
        if (tile->map_key == self->scope_key && is_being_read(tile))
            return true;
    }
    return false;
}

static const char *name_of(rst_edit_scope scope)
{
    return scope.tile ? scope.tile->resource.path : scope.map;
}

static roost_code refuse(const subject *self, const roost_identity *identity, roost_code code,
                         const char *cause, roost_error *error)
{
    return rst_fail(error, code, "%s: id %" PRIu64 ": %s", name_of(self->scope), identity->id, cause);
}

static roost_code check_unique(const subject *self, const roost_identity *identity, roost_error *error)
{
    if (!self->namesake)
        return ROOST_OK;
    return rst_fail(error, ROOST_INVALID,
                    "%s: id %" PRIu64 ": it names several objects, such as %s in %s and %s in %s",
                    name_of(self->scope), identity->id, rst_occurrence_group(self->listed)->path,
                    self->listed->tile->resource.path, rst_occurrence_group(self->namesake)->path,
                    self->namesake->tile->resource.path);
}

static roost_code check_exists(const rst_editor *editor, const subject *self, const roost_identity *identity,
                               roost_error *error)
{
    if (exists(self))
        return ROOST_OK;
    if (may_yet_be_listed(editor, self))
        return refuse(self, identity, ROOST_NOT_NOW, "a tile that may list it is still being read", error);
    return refuse(self, identity, ROOST_NOT_FOUND,
                  stands(self->edit) ? "it was removed" : "no loaded tile lists it", error);
}

static roost_code check_action(const rst_editor *editor, const subject *self, const roost_edit_desc *desc,
                               roost_error *error)
{
    const roost_identity *identity = &desc->identity;
    if (desc->action == ROOST_EDIT_ADD && exists(self))
        return refuse(self, identity, ROOST_INVALID, "another object has it", error);
    bool needs_object =
        desc->action == ROOST_EDIT_REMOVE ? self->scope.tile && !stands(self->edit) : !desc->path;
    roost_code code = check_unique(self, identity, error);
    return code || !needs_object ? code : check_exists(editor, self, identity, error);
}

static void describe_listed(const rst_occurrence *listed, roost_edit_desc *desc)
{
    desc->path = rst_occurrence_group(listed)->path;
    desc->is_building = rst_occurrence_group(listed)->is_building;
    desc->identity = listed->tile->grouping->identities[listed->head];
}

static void attach(subject *self, rst_occurrence *occurrence)
{
    /* The step that follows needs the batch, which in a large tile is not in the cache. */
    const rst_batch *batch = occurrence->tile->index->states[occurrence->head].batch;
    if (batch) {
        rst_prefetch(&batch->job);
        rst_prefetch(&batch->object);
        rst_prefetch_to_write(&batch->touch);
    }
    rst_edit_attach(self->edit, occurrence);
}

static bool create(rst_editor *editor, subject *self)
{
    rst_base *base = editor->scene->base;
    size_t map_size = strlen(self->scope.map) + 1;
    rst_edit *edit = rst_main_alloc(base, sizeof *edit + map_size);
    if (!edit || !rst_table_add(base, &editor->edits, self->key, edit)) {
        rst_free(edit);
        return false;
    }
    *edit = (rst_edit){.key = self->key, .home.is_listed = true, .state = RST_EDIT_DROPPED};
    memcpy(edit->map, self->scope.map, map_size);
    rst_list_init(&edit->occurrences);
    self->edit = edit;
    visit_listed(editor, self, attach);
    return true;
}

/* What a wish needs of memory, taken before anything changes. */
typedef struct supplies {
    char *path;     /* NULL if the object stays what it is */
    rst_cell *cell; /* NULL for a map's object that is not placed */
    bool holds_cell;
} supplies;

static bool is_same_kind(const rst_edit *edit, const roost_edit_desc *desc)
{
    return edit && edit->path && strcmp(edit->path, desc->path) == 0 &&
           edit->is_building == desc->is_building &&
           memcmp(&edit->identity, &desc->identity, offsetof(roost_identity, origin)) == 0;
}

static bool gather_supplies(rst_editor *editor, subject *self, const roost_edit_desc *desc, supplies *got)
{
    bool places = desc->action != ROOST_EDIT_REMOVE;
    if (places || self->scope.tile) {
        rst_cell_name name = self->scope.tile ? rst_cell_of_tile(self->scope.tile)
                                              : rst_cell_under(editor, self->scope_key, &desc->transform);
        got->holds_cell = !self->edit || !self->edit->cell || !rst_cell_has_name(self->edit->cell, name);
        if (!(got->cell = got->holds_cell ? rst_cell_hold(editor, name) : self->edit->cell))
            return false;
    }
    if (places && desc->path && !is_same_kind(self->edit, desc)) {
        size_t size = strlen(desc->path) + 1;
        if (!(got->path = rst_main_alloc(editor->scene->base, size)))
            return false;
        memcpy(got->path, desc->path, size);
    }
    return self->edit || create(editor, self);
}

static void set_cell(rst_edit *edit, rst_cell *cell)
{
    if (cell != edit->cell)
        rst_cell_release(edit->cell);
    edit->cell = cell;
}

static void drop(rst_editor *editor, rst_edit *edit)
{
    edit->state = RST_EDIT_DROPPED;
    rst_edit_wish(editor, edit);
}

static void change(rst_editor *editor, const subject *self, const roost_edit_desc *desc, const supplies *got)
{
    rst_edit *edit = self->edit;
    if (!stands(edit)) {
        bool is_new_id = desc->action == ROOST_EDIT_ADD || desc->identity.id >= ROOST_FIRST_ADDED_ID;
        edit->is_added = !self->listed && is_new_id;
        rst_link_remove(&edit->in_editor);
        rst_list_append(&editor->all_edits, &edit->in_editor);
    }
    rst_edit_wish(editor, edit);
    set_cell(edit, got->cell);
    if (!edit->path)
        edit->identity = desc->identity;
    if (got->path) {
        rst_edit_leave_overlay(edit);
        rst_free(edit->path);
        edit->path = got->path;
        edit->identity = desc->identity;
        edit->is_building = desc->is_building;
    }
    if (desc->action != ROOST_EDIT_REMOVE)
        edit->transform = desc->transform;
    edit->state = desc->action != ROOST_EDIT_REMOVE ? RST_EDIT_PLACED
                  : edit->is_added                  ? RST_EDIT_DROPPED
                                                    : RST_EDIT_REMOVED;
}

static subject choose_id(rst_editor *editor, rst_edit_scope scope, roost_identity *identity)
{
    for (;;) {
        identity->id = editor->next_id++;
        subject self = identify(editor, scope, identity);
        if (!self.edit && !self.listed)
            return self;
    }
}

roost_code rst_edit_record(rst_editor *editor, rst_edit_scope scope, roost_edit_desc *desc,
                           roost_error *error)
{
    bool needs_id = desc->action == ROOST_EDIT_ADD && !desc->identity.id;
    subject self =
        needs_id ? choose_id(editor, scope, &desc->identity) : identify(editor, scope, &desc->identity);
    if (desc->action == ROOST_EDIT_DROP) {
        if (self.edit)
            drop(editor, self.edit);
        return ROOST_OK;
    }
    roost_code code = check_action(editor, &self, desc, error);
    if (code)
        return code;
    if (!self.edit && editor->edits.count >= ROOST_MAX_EDITS)
        return rst_fail(error, ROOST_OVER_LIMIT, "%s: edits: over the limit of %u", name_of(scope),
                        ROOST_MAX_EDITS);
    if (!desc->path && self.listed)
        describe_listed(self.listed, desc);
    supplies got = {0};
    if (!gather_supplies(editor, &self, desc, &got)) {
        rst_free(got.path);
        rst_cell_release(got.holds_cell ? got.cell : NULL);
        return rst_describe_refusal(editor->scene->base, name_of(scope), error);
    }
    /* Saved additions that are restored push the next id past them. */
    if (desc->identity.id >= editor->next_id && desc->identity.id < 2 * ROOST_FIRST_ADDED_ID)
        editor->next_id = desc->identity.id + 1;
    change(editor, &self, desc, &got);
    desc->identity = self.edit->identity;
    return ROOST_OK;
}

static void describe_edit(const rst_edit *edit, roost_edit_desc *desc)
{
    desc->identity = edit->identity;
    if (edit->state != RST_EDIT_PLACED)
        return;
    desc->path = edit->path;
    desc->is_building = edit->is_building;
    desc->transform = edit->transform;
}

roost_code rst_edit_look_up(const rst_editor *editor, rst_edit_scope scope, roost_edit_desc *desc,
                            roost_error *error)
{
    subject self = identify(editor, scope, &desc->identity);
    roost_code code = check_unique(&self, &desc->identity, error);
    if (code || (code = check_exists(editor, &self, &desc->identity, error)))
        return code;
    desc->action = ROOST_EDIT_MOVE;
    if (stands(self.edit)) {
        describe_edit(self.edit, desc);
    } else if (self.listed) {
        describe_listed(self.listed, desc);
        desc->transform = self.listed->tile->grouping->transforms[self.listed->head];
    }
    return ROOST_OK;
}

static bool is_of_map(const rst_edit *edit, const char *map)
{
    return stands(edit) && edit->map[0] && (!map || strcmp(edit->map, map) == 0);
}

void rst_edits_visit(const rst_editor *editor, const char *map, roost_edit_visitor visit, void *user)
{
    for (const rst_link *link = editor->all_edits.next; link != &editor->all_edits; link = link->next) {
        const rst_edit *edit = RST_OWNER(link, const rst_edit, in_editor);
        if (!is_of_map(edit, map))
            continue;
        roost_edit_desc desc = {.size = sizeof desc,
                                .action = edit->state == RST_EDIT_REMOVED ? ROOST_EDIT_REMOVE
                                          : edit->is_added                ? ROOST_EDIT_ADD
                                                                          : ROOST_EDIT_MOVE,
                                .map = edit->map};
        describe_edit(edit, &desc);
        if (!visit(user, &desc))
            return;
    }
}

void rst_edits_drop(rst_editor *editor, const char *map)
{
    for (rst_link *link = editor->all_edits.next; link != &editor->all_edits; link = link->next)
        if (is_of_map(RST_OWNER(link, rst_edit, in_editor), map))
            drop(editor, RST_OWNER(link, rst_edit, in_editor));
}
