#include "grid.h"

#include "../world/transform.h"

roost_box rst_grid_box(uint32_t south, uint32_t east, uint32_t cells, float low, float high,
                       roost_up_axis up_axis)
{
    roost_box box = {{rst_grid_line(2 * (south + cells)), rst_grid_line(2 * (east + cells)), low},
                     {rst_grid_line(2 * south), rst_grid_line(2 * east), high}};
    return up_axis == ROOST_UP_Y ? rst_box_to_y_up(&box) : box;
}
