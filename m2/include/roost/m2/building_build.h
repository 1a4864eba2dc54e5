/* WMO bytes to a building, in three steps: the root, then its groups in any order and on any threads, then
 * their assembly. Files are borrowed for the call. Each result is immutable, starts with one reference, and
 * holds references to what it was made from. Retain and release take NULL and run on any thread. */
#ifndef RST_M2_BUILDING_BUILD_H
#define RST_M2_BUILDING_BUILD_H

#include <roost/building.h>
#include <roost/m2/context.h>

/* Given for the root, and then true of all its groups. */
typedef struct rst_building_options {
    roost_up_axis up_axis;
    roost_winding winding;
    bool keep_collision; /* for rays, physics and finding the camera's room */
    bool keep_meshes;    /* each group and each liquid owns its mesh, and shows it as `mesh` */
} rst_building_options;

typedef struct rst_building_root rst_building_root;

/* `path` is in normal form. */
roost_code rst_building_root_build(const rst_context *context, const char *path, rst_bytes file,
                                   const rst_building_options *options, const rst_building_root **root);

/* The building as far as the root tells: materials, texture paths, portals, lights and fogs are final. Every
 * group is missing and has no links, and `doodads` is NULL. It cannot be retained or queried. */
const roost_building *rst_building_root_outline(const rst_building_root *root);

/* In normal form: what the context made of the group's file id, or else <root>_000.wmo and so on. */
static inline const char *rst_building_group_path(const rst_building_root *root, uint32_t index)
{
    return rst_building_root_outline(root)->groups[index]->path;
}

const rst_building_root *rst_building_root_retain(const rst_building_root *root);
void rst_building_root_release(const rst_building_root *root);
size_t rst_building_root_size(const rst_building_root *root);

/* Each is NULL for none, or else the start of one block: the caller's, unless `keep_meshes` is set. */
typedef struct rst_group_meshes {
    roost_mesh *walls, *liquid;
} rst_group_meshes;

/* `index` is below the root's group count. A failure leaves all results NULL. */
roost_code rst_building_group_build(const rst_context *context, const rst_building_root *root, uint32_t index,
                                    rst_bytes file, const roost_building_group **group,
                                    rst_group_meshes *meshes);

const roost_building_group *rst_building_group_retain(const roost_building_group *group);
void rst_building_group_release(const roost_building_group *group);

/* Bytes that the group holds, with kept meshes and without its root. */
size_t rst_building_group_size(const roost_building_group *group);

/* `groups` has an entry for each of the root's: NULL for one that is missing or damaged. The building shows
 * the very same group pointers. Fails only with ROOST_NO_MEMORY or ROOST_CANCELLED. */
roost_code rst_building_assemble(const rst_context *context, const rst_building_root *root,
                                 const roost_building_group *const *groups, const roost_building **building);

/* Bytes that the assembly added; and those with its root's and its groups'. */
size_t rst_building_own_size(const roost_building *building);
size_t rst_building_size(const roost_building *building);

#endif
