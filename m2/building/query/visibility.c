/* Portal culling. Each group has the rectangle of the screen through which it may be seen, and passes on to
 * its neighbours what each portal leaves of it. A group is visited again only when its rectangle has grown,
 * so cycles end by themselves, and a room with many ways into it is not walked once for each path. */
#include "query.h"

#include "../../world/transform.h"

#include <math.h>
#include <string.h>

#define OUTSIDE ROOST_MAX_BUILDING_GROUPS /* the world, as one more place */
#define PLACES (ROOST_MAX_BUILDING_GROUPS + 1)
#define STEPS 255        /* across the screen; rectangles are rounded outwards */
#define MOST_WORK 100000 /* corners and boxes tried: a few milliseconds, and far past a city */
#define NEAREST_W 1e-4   /* what is nearer the eye's plane than this is behind it */
/* Yards. A floor does not end exactly at its portal, so this near one the camera may be on either side. */
#define DOORWAY 1.0F

typedef struct rectangle {
    uint8_t low[2], high[2]; /* all zero is empty */
} rectangle;

static const rectangle whole_screen = {{0, 0}, {STEPS, STEPS}};

typedef struct culler {
    const roost_building *building;
    float eye[3];
    double clip[3][4]; /* the building's space to x, y and w */
    int32_t work;
    uint32_t head, waiting;
    uint16_t queue[PLACES]; /* a ring */
    bool is_queued[PLACES];
    rectangle seen[PLACES];
} culler;

static bool is_empty(rectangle area)
{
    return area.low[0] >= area.high[0] || area.low[1] >= area.high[1];
}

static bool is_interior(const roost_building_group *group)
{
    return (group->flags & (ROOST_GROUP_INTERIOR | ROOST_GROUP_EXTERIOR)) == ROOST_GROUP_INTERIOR;
}

static void widen(culler *self, uint32_t place, rectangle added)
{
    rectangle *seen = &self->seen[place];
    if (is_empty(added))
        return;
    for (int i = 0; i < 2 && !is_empty(*seen); i++) {
        added.low[i] = seen->low[i] < added.low[i] ? seen->low[i] : added.low[i];
        added.high[i] = seen->high[i] > added.high[i] ? seen->high[i] : added.high[i];
    }
    if (memcmp(seen, &added, sizeof added) == 0)
        return;
    *seen = added;
    if (!self->is_queued[place])
        self->queue[(self->head + self->waiting++) % PLACES] = (uint16_t)place;
    self->is_queued[place] = true;
}

static bool shows_box(const culler *self, const roost_box *box, rectangle area)
{
    for (int side = 0; side < 4; side++) {
        int axis = side / 2;
        double sign = side % 2 ? -1 : 1;
        double edge = (side % 2 ? area.high : area.low)[axis] * (2.0 / STEPS) - 1;
        double most = sign * (self->clip[axis][3] - edge * self->clip[2][3]);
        for (int i = 0; i < 3; i++) {
            double slope = sign * (self->clip[axis][i] - edge * self->clip[2][i]);
            most += slope * (slope > 0 ? box->max[i] : box->min[i]);
        }
        if (most < 0)
            return false;
    }
    return true;
}

static void project(const culler *self, const float *corner, double out[3])
{
    for (int i = 0; i < 3; i++) {
        const double *row = self->clip[i];
        out[i] = row[0] * corner[0] + row[1] * corner[1] + row[2] * corner[2] + row[3];
    }
}

static void enclose(double low[2], double high[2], double x, double y)
{
    const double point[2] = {x, y};
    for (int i = 0; i < 2; i++) {
        low[i] = point[i] < low[i] ? point[i] : low[i];
        high[i] = point[i] > high[i] ? point[i] : high[i];
    }
}

static uint8_t clamped(double step, uint8_t low, uint8_t high)
{
    return step < low ? low : step > high ? high : (uint8_t)step;
}

/* What is in front of the eye of the portal, within `area`. */
static rectangle narrowed(const culler *self, const roost_portal *portal, rectangle area)
{
    double low[2] = {INFINITY, INFINITY};
    double high[2] = {-INFINITY, -INFINITY};
    double from[3];
    double to[3];
    project(self, portal->corners + (size_t)3 * (portal->corner_count - 1), from);
    for (size_t i = 0; i < portal->corner_count; i++, memcpy(from, to, sizeof from)) {
        project(self, portal->corners + 3 * i, to);
        if (to[2] >= NEAREST_W)
            enclose(low, high, to[0] / to[2], to[1] / to[2]);
        if ((from[2] >= NEAREST_W) != (to[2] >= NEAREST_W)) {
            double share = (NEAREST_W - from[2]) / (to[2] - from[2]);
            enclose(low, high, (from[0] + share * (to[0] - from[0])) / NEAREST_W,
                    (from[1] + share * (to[1] - from[1])) / NEAREST_W);
        }
    }
    rectangle result;
    for (int i = 0; i < 2; i++) {
        result.low[i] = clamped((low[i] + 1) * (STEPS / 2.0), area.low[i], area.high[i]);
        result.high[i] = clamped((high[i] + 1) * (STEPS / 2.0) + 1, area.low[i], area.high[i]);
    }
    return result;
}

static void look_through(culler *self, const roost_portal_link *link, rectangle area)
{
    const roost_portal *portal = &self->building->portals[link->portal];
    float distance = (float)link->side * rst_portal_distance(portal, self->eye);
    bool is_in_doorway = fabsf(distance) < DOORWAY && rst_box_holds(&portal->bounds, self->eye, DOORWAY);
    self->work += 1 + (int32_t)portal->corner_count;
    if (portal->corner_count && !is_in_doorway) {
        if (distance < 0)
            return;
        area = narrowed(self, portal, area);
    }
    widen(self, link->group, area);
    if (!is_interior(self->building->groups[link->group]))
        widen(self, OUTSIDE, area);
}

static void visit(culler *self, uint32_t place)
{
    const roost_building *building = self->building;
    rectangle area = self->seen[place];
    if (place != OUTSIDE) {
        const roost_building_group *group = building->groups[place];
        for (uint32_t i = 0; i < group->link_count; i++)
            look_through(self, &group->links[i], area);
        return;
    }
    self->work += (int32_t)building->group_count;
    for (uint32_t i = 0; i < building->group_count; i++)
        if (!is_interior(building->groups[i]) && shows_box(self, &building->groups[i]->bounds, area))
            widen(self, i, area);
}

/* The floor says where the camera is. A room that holds it and has no floor to ask may be the place too. */
static void start(culler *self)
{
    const roost_building *building = self->building;
    uint32_t found = rst_building_group_at(building, self->eye);
    for (uint32_t i = 0; i < building->group_count; i++) {
        const roost_building_group *group = building->groups[i];
        bool is_in_doubt = found == ROOST_NONE || !group->collision.triangle_count;
        if (i == found ||
            (is_in_doubt && is_interior(group) && rst_box_holds(&group->bounds, self->eye, RST_WALL_MARGIN)))
            widen(self, i, whole_screen);
    }
    if (found == ROOST_NONE || !is_interior(building->groups[found]) || !building->groups[found]->link_count)
        widen(self, OUTSIDE, whole_screen);
}

/* False when the portals took too long. */
static bool spread(culler *self)
{
    size_t count = self->building->group_count;
    memset(self->seen, 0, count * sizeof *self->seen);
    memset(self->is_queued, 0, count * sizeof *self->is_queued);
    self->seen[OUTSIDE] = (rectangle){0};
    self->is_queued[OUTSIDE] = false;
    self->head = self->waiting = 0;
    self->work = 0;
    start(self);
    while (self->waiting && self->work < MOST_WORK) {
        uint32_t place = self->queue[self->head];
        self->head = (self->head + 1) % PLACES;
        self->waiting--;
        self->is_queued[place] = false;
        visit(self, place);
    }
    return !self->waiting;
}

static bool aim(culler *self, const roost_transform *placement, const float eye[3],
                const float view_projection[16])
{
    rst_space space = rst_space_of(placement);
    if (!view_projection || !rst_all_finite(view_projection, 16) || !rst_space_point(&space, eye, self->eye))
        return false;
    const float *m = space.placement->m;
    for (int i = 0; i < 3; i++) {
        const float *row = view_projection + (i == 2 ? 3 : i); /* its entries lie four apart */
        for (int col = 0; col < 4; col++)
            self->clip[i][col] =
                (double)row[0] * m[col] + (double)row[4] * m[4 + col] + (double)row[8] * m[8 + col];
        self->clip[i][3] += row[12];
    }
    return true;
}

bool roost_building_visible_groups(const roost_building *building, const roost_transform *placement,
                                   const float eye[3], const float *view_projection, bool *visible)
{
    if (!building || !visible)
        return true;
    culler self; /* not zeroed: most of it is for groups that this building does not have */
    self.building = building;
    bool is_aimed = aim(&self, placement, eye, view_projection);
    bool is_culled = is_aimed && spread(&self);
    for (uint32_t i = 0; i < building->group_count; i++) {
        const roost_building_group *group = building->groups[i];
        bool ignores_portals =
            group->flags & ROOST_GROUP_ALWAYS_DRAWN || (is_interior(group) && !group->link_count);
        rectangle area = is_culled && !ignores_portals ? self.seen[i] : whole_screen;
        visible[i] = !is_aimed || (!is_empty(area) && shows_box(&self, &group->bounds, area));
    }
    return !is_culled || !is_empty(self.seen[OUTSIDE]);
}
