#include "textures.h"

typedef struct entry {
    subject picture;
    const texture_form *form;
    gen_bytes file;
} entry;

/* The counts are those among the 296 textures of four tiles of Shadowmoon Valley, with rare shapes put under
 * the nearest. */
static const struct {
    texture_form form;
    uint32_t count;
} forms[] = {
    {{64, 64}, 22},   {{128, 128}, 28},  {{256, 256}, 91},
    {{512, 256}, 19}, {{512, 512}, 115}, {{1024, 1024}, 21},
};

const texture_form *textures_choose_form(dice *from, uint32_t least_width)
{
    uint32_t total = 0;
    for (size_t i = 0; i < GEN_COUNT(forms); i++)
        total += forms[i].form.width >= least_width ? forms[i].count : 0;
    size_t chosen = GEN_COUNT(forms) - 1;
    for (uint32_t lot = roll_below(from, total); chosen > 0 && lot >= forms[chosen].count; chosen--)
        lot -= forms[chosen].count;
    return &forms[chosen].form;
}

gen_bytes textures_plain(texture_cache *cache, subject picture, const texture_form *form)
{
    for (size_t at = 0; at < cache->entries.size; at += sizeof(entry)) {
        const entry *kept = (const entry *)(cache->entries.data + at);
        if (kept->picture.painter == picture.painter && kept->picture.which == picture.which &&
            kept->form == form)
            return kept->file;
    }
    const entry added = {picture, form, picture.painter(picture.which, form)};
    gen_append(&cache->entries, &added, sizeof added);
    return added.file;
}

gen_bytes textures_tinted(texture_cache *cache, subject picture, const texture_form *form, dice *from)
{
    float light = roll(from, 0.88F, 1.1F);
    float warmth = roll(from, -0.09F, 0.09F);
    const gen_bytes plain = textures_plain(cache, picture, form);
    return gen_blp_tinted(&plain, (float[]){light + warmth, light, light - warmth});
}

void textures_free(texture_cache *cache)
{
    for (size_t at = 0; at < cache->entries.size; at += sizeof(entry))
        gen_bytes_free(&((entry *)(cache->entries.data + at))->file);
    gen_bytes_free(&cache->entries);
}
