#include "canvas.h"

#include <math.h>
#include <stdlib.h>

#define SPECKLE 5.0F /* either way, of 255 */
#define GLOSSY_ONE_IN 4

canvas canvas_create(uint32_t size, const texture_form *form, color dark, color light, uint64_t seed)
{
    size = form ? form->width : size;
    gen_bytes pixels = {0};
    gen_append(&pixels, NULL, (size_t)size * size * 4);
    return (canvas){pixels.data, size, dark, light, {seed}};
}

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

/* Keeps every `step`th row, and speckles it. Real pictures have such detail even where they are clear, and
 * some opaque ones keep their gloss in the alpha. */
static void speckle(canvas *on, uint32_t step, bool is_glossy)
{
    for (uint32_t y = 0; y < on->size / step; y++) {
        const uint8_t *in = on->rgba + (size_t)y * step * on->size * 4;
        uint8_t *out = on->rgba + (size_t)y * on->size * 4;
        for (uint32_t x = 0; x < on->size; x++, in += 4, out += 4) {
            float change = SPECKLE * (2 * noise_corner(on->size, x, y) - 1);
            for (int i = 0; i < 3; i++)
                out[i] = to_byte((float)in[i] + change);
            out[3] = is_glossy ? out[1] : in[3];
        }
    }
}

gen_bytes canvas_finish(canvas *on, gen_encoding encoding, const texture_form *form)
{
    gen_image image = {.encoding = encoding, .width = on->size, .rgba = on->rgba};
    if (form) {
        bool is_glossy = encoding == GEN_DXT1 && seed_for(on->dice.state, form->width) % GLOSSY_ONE_IN == 0;
        speckle(on, form->width / form->height, is_glossy);
        image.height = form->height;
        image.encoding = encoding == GEN_DXT1 && !is_glossy ? GEN_DXT1 : GEN_DXT5;
    }
    gen_bytes file = gen_blp(&image);
    free(on->rgba);
    on->rgba = NULL;
    return file;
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
