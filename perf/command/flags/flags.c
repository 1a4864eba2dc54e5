#include "flags.h"

#include "help.h"
#include "settings_file.h"

#include <getopt.h>
#include <math.h>
#include <roost/compiler.h>
#include <roost/renderer.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_FLAGS = 128,
    MAX_SCALE = 400, /* the generator's own limit */
    FIRST_CODE = 256 /* getopt_long answers this plus the flag's index */
};

/* The flags in `specs` come first among `options`; the settings follow. */
typedef struct parser {
    const flags_usage *usage;
    flags *parsed;
    flag_spec specs[MAX_FLAGS];
    size_t spec_count;
    struct option options[MAX_FLAGS + 1];
    char setting_flags[MAX_FLAGS][64];
    const char *setting_values[MAX_FLAGS];
    const char *data, *tile; /* one use of a flag that may repeat */
    const char *content, *listfile_path, *settings_path;
    bool wants_help;
} parser;

static void add(parser *p, flag_spec spec)
{
    p->options[p->spec_count] = (struct option){spec.name, spec.is_on ? no_argument : required_argument, NULL,
                                                FIRST_CODE + (int)p->spec_count};
    p->specs[p->spec_count++] = spec;
}

static void add_settings(parser *p)
{
    add(p, (flag_spec){"settings", "FILE", "read settings from an INI file", .text = &p->settings_path});
    const roost_setting_info *info = NULL;
    for (size_t i = 0; p->spec_count + i < MAX_FLAGS && (info = roost_setting_at(i)); i++) {
        const char *name = help_flag_name(p->setting_flags[i], sizeof p->setting_flags[i], info->name);
        size_t index = p->spec_count + i;
        p->options[index] = (struct option){name, required_argument, NULL, FIRST_CODE + (int)index};
    }
}

static void add_all(parser *p)
{
    unsigned shared = p->usage->shared;
    for (const flag_spec *spec = p->usage->own; spec && spec->name; spec++)
        add(p, *spec);
    if (shared & (FLAGS_WORLD | FLAGS_DATA))
        add(p,
            (flag_spec){"data", "PATH", "an extracted folder, an MPQ or a Data folder; repeats, later wins",
                        .text = &p->data});
    if (shared & FLAGS_WORLD) {
        add(p, (flag_spec){"map", "NAME", "a folder in World/Maps of the data", .text = &p->parsed->map});
        add(p, (flag_spec){"tile", "COL,ROW", "a tile of the map; repeats", .text = &p->tile});
    }
    if (shared & FLAGS_GENERATE) {
        add(p, (flag_spec){"seed", "N", "of the generated world (default: 1)", .whole = &p->parsed->seed,
                           .max = UINT32_MAX});
        add(p, (flag_spec){"scale", "N", "multiplies the placements in each generated tile (default: 1)",
                           .whole = &p->parsed->scale, .min = 1, .max = MAX_SCALE});
    }
    if (shared & FLAGS_CONTENT)
        add(p, (flag_spec){"content", "LIST",
                           "of models, terrain, water, buildings and effects, or all (default: models)",
                           .text = &p->content});
    if (shared & FLAGS_LISTFILE)
        add(p, (flag_spec){"listfile", "FILE", "\"id;path\" lines that name the files of Legion and later",
                           .text = &p->listfile_path});
    add(p, (flag_spec){"help", NULL, "print this", .is_on = &p->wants_help});
    if (shared & FLAGS_SETTINGS)
        add_settings(p);
}

static int take_number(const flag_spec *spec, const char *value)
{
    if (spec->unlimited && strcasecmp(value, spec->unlimited) == 0) {
        *spec->whole = FLAG_OFF;
        return FLAGS_GO_ON;
    }
    char *end = NULL;
    double number = strtod(value, &end);
    bool is_in_range = number >= spec->min && number <= spec->max;
    if (end == value || *end || !is_in_range || (spec->whole && number != floor(number)))
        return complain(EXIT_BAD_USAGE, "--%s: \"%s\" is not a %snumber from %.10g to %.10g%s%s", spec->name,
                        value, spec->whole ? "whole " : "", spec->min, spec->max,
                        spec->unlimited ? ", or " : "", spec->unlimited ? spec->unlimited : "");
    if (spec->whole)
        *spec->whole = (uint32_t)number;
    else
        *spec->number = number;
    return FLAGS_GO_ON;
}

static int take_choice(const flag_spec *spec, const char *value)
{
    for (int i = 0; spec->choices[i]; i++) {
        if (strcasecmp(value, spec->choices[i]) == 0) {
            *spec->choice = i;
            return FLAGS_GO_ON;
        }
    }
    char choices[256];
    return complain(EXIT_BAD_USAGE, "--%s: \"%s\" is not one of %s", spec->name, value,
                    help_choices(choices, sizeof choices, spec));
}

/* Moves `text` past one coordinate and the blanks round it. */
static bool read_coordinate(const char **text, int32_t *coordinate)
{
    char *end = NULL;
    long value = strtol(*text, &end, 10);
    if (end == *text || value < 0 || value >= ROOST_MAP_SIDE)
        return false;
    *coordinate = (int32_t)value;
    *text = end + strspn(end, " ");
    return true;
}

static int read_tile(const flag_spec *spec, const char *value, tile_coord *tile)
{
    const char *at = value;
    bool is_valid = read_coordinate(&at, &tile->col) && (*at == ',' || *at == '_');
    at += is_valid;
    if (!is_valid || !read_coordinate(&at, &tile->row) || *at)
        return complain(EXIT_BAD_USAGE, "--%s: \"%s\" is not COL,ROW with both from 0 to %d", spec->name,
                        value, ROOST_MAP_SIDE - 1);
    return FLAGS_GO_ON;
}

static int take_tile(flags *parsed, const flag_spec *spec, const char *value)
{
    tile_coord tile = {0};
    if (read_tile(spec, value, &tile) != FLAGS_GO_ON)
        return EXIT_BAD_USAGE;
    for (size_t i = 0; i < parsed->tile_count; i++)
        if (parsed->tiles[i].col == tile.col && parsed->tiles[i].row == tile.row)
            return FLAGS_GO_ON;
    parsed->tiles[parsed->tile_count++] = tile;
    return FLAGS_GO_ON;
}

/* 0 for a word that names none. */
static uint32_t content_named(const char *word, size_t length)
{
    static const struct {
        const char *name;
        uint32_t bits;
    } kinds[] = {{"models", ROOST_CONTENT_MODELS},
                 {"terrain", ROOST_CONTENT_TERRAIN | ROOST_CONTENT_HORIZON},
                 {"water", ROOST_CONTENT_WATER},
                 {"buildings", ROOST_CONTENT_BUILDINGS},
                 {"effects", ROOST_CONTENT_EFFECTS | ROOST_CONTENT_MODELS}};
    bool is_all = length == strlen("all") && strncasecmp(word, "all", length) == 0;
    uint32_t bits = 0;
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (is_all || (length == strlen(kinds[i].name) && strncasecmp(word, kinds[i].name, length) == 0))
            bits |= kinds[i].bits;
    return bits;
}

static int take_content(flags *parsed, const char *list)
{
    uint32_t content = 0;
    for (const char *word = list;; word++) {
        word += strspn(word, " ");
        size_t length = strcspn(word, ",");
        uint32_t bits = content_named(word, length);
        if (!bits)
            return complain(
                EXIT_BAD_USAGE,
                "--content: \"%.*s\" is not one of models, terrain, water, buildings, effects, all",
                (int)length, word);
        content |= bits;
        word += length;
        if (!*word)
            break;
    }
    parsed->content = content == ROOST_CONTENT_MODELS ? 0 : content;
    return FLAGS_GO_ON;
}

static int take(parser *p, size_t index, const char *value)
{
    if (index >= p->spec_count) {
        p->setting_values[index - p->spec_count] = value;
        return FLAGS_GO_ON;
    }
    const flag_spec *spec = &p->specs[index];
    if (spec->is_on)
        *spec->is_on = true;
    else if (spec->choice)
        return take_choice(spec, value);
    else if (spec->tile)
        return read_tile(spec, value, spec->tile);
    else if (!spec->text)
        return take_number(spec, value);
    else if (!*value)
        return complain(EXIT_BAD_USAGE, "--%s: the value is empty", spec->name);
    else if (spec->text == &p->tile)
        return take_tile(p->parsed, spec, value);
    else if (spec->text == &p->content)
        return take_content(p->parsed, value);
    else if (spec->text == &p->data)
        p->parsed->data_paths[p->parsed->data_path_count++] = value;
    else
        *spec->text = value;
    return FLAGS_GO_ON;
}

static int take_argument(parser *p, const char *argument)
{
    if (!p->usage->arguments)
        return complain(EXIT_BAD_USAGE, "%s: unexpected argument; see %s --help", argument,
                        p->usage->program);
    p->parsed->arguments[p->parsed->argument_count++] = argument;
    return FLAGS_GO_ON;
}

static int read_words(parser *p, int argc, const char **argv)
{
    int status = FLAGS_GO_ON;
    optind = 0;
    while (status == FLAGS_GO_ON && !p->wants_help) {
        const char *word = argv[optind ? optind : 1];
        /* "-" keeps argv in order, and ":" leaves the messages to us. */
        int code = getopt_long(argc, (char *const *)argv, "-:h", p->options, NULL);
        if (code == -1)
            break;
        if (code == 1)
            status = take_argument(p, optarg);
        else if (code == 'h')
            p->wants_help = true;
        else if (code >= FIRST_CODE)
            status = take(p, (size_t)(code - FIRST_CODE), optarg);
        else if (code == ':' && !strchr(word, '=')) /* MinGW says so of a value too many as well */
            status = complain(EXIT_BAD_USAGE, "%s: needs a value; see %s --help", word, p->usage->program);
        else
            status = complain(EXIT_BAD_USAGE, "%s: %s; see %s --help", word,
                              optopt >= FIRST_CODE ? "takes no value" : "unknown flag", p->usage->program);
    }
    while (status == FLAGS_GO_ON && !p->wants_help && optind < argc)
        status = take_argument(p, argv[optind++]);
    return status;
}

static int apply_settings(parser *p)
{
    roost_settings *settings = &p->parsed->settings;
    roost_error error;
    if (p->settings_path && !settings_file_read(p->settings_path, settings))
        return EXIT_BAD_DATA;
    for (size_t i = 0; i < MAX_FLAGS; i++) {
        const char *value = p->setting_values[i];
        if (value && roost_settings_set(settings, p->setting_flags[i], value, &error) != ROOST_OK)
            return complain(EXIT_BAD_USAGE, "--%s: %s", p->setting_flags[i], error.message);
    }
    if (roost_settings_check(settings, &error) != ROOST_OK)
        return complain(EXIT_BAD_USAGE, "%s", error.message);
    return FLAGS_GO_ON;
}

static int parse(parser *p, int argc, const char **argv)
{
    add_all(p);
    int status = read_words(p, argc, argv);
    if (status != FLAGS_GO_ON)
        return status;
    if (p->wants_help) {
        help_print(p->usage, p->specs, p->spec_count);
        return EXIT_DONE;
    }
    status = apply_settings(p);
    if (status != FLAGS_GO_ON || !p->listfile_path)
        return status;
    p->parsed->listfile = listfile_load(p->listfile_path);
    return p->parsed->listfile ? FLAGS_GO_ON : EXIT_BAD_DATA;
}

int flags_parse(flags *parsed, const flags_usage *usage, int argc, const char **argv)
{
    *parsed = (flags){.seed = 1,
                      .scale = 1,
                      .data_paths = or_exit(calloc((size_t)argc, sizeof(const char *))),
                      .arguments = or_exit(calloc((size_t)argc, sizeof(const char *))),
                      .tiles = or_exit(calloc((size_t)argc, sizeof(tile_coord)))};
    roost_settings_init(&parsed->settings, sizeof parsed->settings);
    parser p = {.usage = usage, .parsed = parsed};
    int status = parse(&p, argc, argv);
    if (status != FLAGS_GO_ON)
        flags_free(parsed);
    return status;
}

void flags_free(flags *parsed)
{
    free(parsed->data_paths);
    free(parsed->arguments);
    free(parsed->tiles);
    listfile_free(parsed->listfile);
    *parsed = (flags){0};
}
