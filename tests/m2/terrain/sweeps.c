/* Cut and nudged files, refused allocations and cancellations. */
#include "support/terrain_check.h"

#include <criterion/criterion.h>
#include <ctype.h>
#include <string.h>

TestSuite(terrain_sweeps, .timeout = 240);

static struct {
    const test_parser *parser;
    gen_bytes sample;
    gen_bytes is_structure; /* a flag for each byte */
    uint32_t step;
    size_t checked;
} swept;

/* Tags, sizes, headers and records, and of other arrays their starts. */
static void mark_structure(void)
{
    const uint8_t *data = swept.sample.data;
    gen_append(&swept.is_structure, NULL, swept.sample.size + 1024);
    for (size_t at = 0; at + 8 <= swept.sample.size; at++) {
        if (data[at + 3] != 'M' || !isupper(data[at]) || !isalnum(data[at + 1]) || !isupper(data[at + 2]))
            continue;
        bool has_records = memcmp(data + at, "YLCM", 4) == 0 || memcmp(data + at, "RDHM", 4) == 0;
        size_t length = memcmp(data + at, "KNCM", 4) == 0 ? 136 : has_records ? 56 : 16;
        for (size_t i = 0; i < length; i += swept.step)
            swept.is_structure.data[at + i] = true;
        if (memcmp(data + at, "O2HM", 4) == 0)
            memset(swept.is_structure.data + at + 8 + 3072, true, 72);
        if (memcmp(data + at, "FOAM", 4) == 0)
            memset(swept.is_structure.data + at + 8 + (size_t)4 * (32 * 64 + 31), true, 12);
    }
}

static gen_bytes note_sample(uint32_t number)
{
    gen_bytes_free(&swept.sample);
    gen_bytes_free(&swept.is_structure);
    swept.sample = swept.parser->sample(number);
    mark_structure();
    return swept.parser->sample(number);
}

/* Each build of a terrain writes megabytes, so changes in the middle of long arrays are passed over. */
static roost_code check_structure(test_context *test, const uint8_t *data, size_t size)
{
    size_t changed = 0;
    while (changed + 256 <= size && memcmp(data + changed, swept.sample.data + changed, 256) == 0)
        changed += 256;
    while (changed < size && data[changed] == swept.sample.data[changed])
        changed++;
    if (changed < swept.sample.size && !swept.is_structure.data[changed])
        return ROOST_OK;
    swept.checked++;
    return swept.parser->check(test, data, size);
}

static void sweep(const test_parser *parser, uint32_t step)
{
    swept.parser = parser;
    swept.step = step;
    test_parser_sweep(&(test_parser){parser->name, check_structure, note_sample});
    gen_bytes_free(&swept.is_structure);
    cr_expect_gt(swept.checked, 300);
}

Test(terrain_sweeps, terrain)
{
    sweep(&terrain_parser, 4);
}

Test(terrain_sweeps, water)
{
    sweep(&water_parser, 1);
}

Test(terrain_sweeps, horizon)
{
    sweep(&wdl_parser, 1);
}
