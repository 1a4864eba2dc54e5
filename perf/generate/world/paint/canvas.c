#include "canvas.h"

#include <math.h>

color color_blend(color from, color to, float share)
{
    return (color){blend(from.red, to.red, share), blend(from.green, to.green, share),
                   blend(from.blue, to.blue, share)};
}

color canvas_tone(const canvas *on, float share)
{
    return color_blend(on->dark, on->light, share);
}

static uint8_t to_byte(float value)
{
    value = value < 0 ? 0 : value;
    return (uint8_t)(value > 255 ? 255 : value);
}

void canvas_set(canvas *on, uint32_t x, uint32_t y, color value, float alpha)
{
    uint8_t *pixel = on->rgba + ((size_t)(y & (on->size - 1)) * on->size + (x & (on->size - 1))) * 4;
    pixel[0] = to_byte(value.red);
    pixel[1] = to_byte(value.green);
    pixel[2] = to_byte(value.blue);
    pixel[3] = to_byte(alpha * 255);
}

void canvas_leaf(canvas *on, leaf stroke)
{
    const float size = (float)on->size;
    const float sine = sinf(stroke.angle);
    const float cosine = cosf(stroke.angle);
    const float stride = 0.7F; /* pixels: close enough to leave no gap at any angle */
    int steps = (int)(stroke.length * size / stride) + 1;
    for (int step = 0; step <= steps; step++) {
        float along = (float)step / (float)steps;
        float x = (1 + stroke.x + sine * along * stroke.length) * size;
        float y = (1 + stroke.y - cosine * along * stroke.length) * size;
        int half = (int)(2 * along * (1 - along) * stroke.width * size / stride);
        for (int side = -half; side <= half; side++) {
            float shadow = 0.22F * (1 - along) + (side < 0 ? 0.1F : 0);
            float offset = (float)side * stride;
            canvas_set(on, (uint32_t)(x + cosine * offset), (uint32_t)(y + sine * offset),
                       color_blend(stroke.color, (color){0}, shadow), 1);
        }
    }
}
