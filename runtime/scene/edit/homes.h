/* Which occurrences of an edited object show it, and where. */
#ifndef RST_HOMES_H
#define RST_HOMES_H

#include "scene/edit/editor.h"

/* Whether two occurrences list one object, which is then drawn once. */
bool rst_are_one_object(const rst_occurrence *one, const rst_occurrence *other);

/* Whether the tiles that list the object are the ones to show it. */
bool rst_edit_stays_listed(const rst_edit *edit);

/* Sets `home` and `is_waiting`. Returns the list in which the edit rests after its pass, or NULL. */
rst_link *rst_edit_choose_home(rst_editor *editor, rst_edit *edit);

static inline bool rst_is_at_home(const rst_edit *edit, const rst_occurrence *occurrence)
{
    const rst_overlay *overlay = occurrence->tile->overlay;
    return overlay ? overlay == edit->home.overlay : edit->home.is_listed;
}

/* Where a part should be. False if it cannot be shown there. */
bool rst_edit_place(const rst_edit *edit, const rst_occurrence *occurrence, uint32_t part,
                    roost_transform *transform);

#endif
