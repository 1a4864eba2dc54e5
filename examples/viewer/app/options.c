#include "options.h"

#include "flags/settings_file.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_SIDE 8192 /* pixels */
#define LARGEST_NUMBER 1e6
#define VISIBILITY_SCALE 100

const char *const mode_names[] = {"roost", "sync", NULL};
const char *const measure_names[] = {"flight", "teleport", NULL};

static const char summary[] =
    "Flies over a map while Roost streams it, or shows one model or building. Without --data it generates a\n"
    "world. Its own defaults are --texture-streaming on --split-batches on --visibility-scale 100\n"
    "--animate '*'.\n"
    "Keys: W A S D, Space and C fly, Shift hurries, dragging looks round, T teleports, M switches between\n"
    "the roost and sync modes, P switches portal culling, O hides the overlay, Esc quits.\n"
    "Over a map: a click selects, dragging that moves it, Q and E turn it, Page Up and Down raise it, "
    "Ctrl+D\n"
    "copies it, Delete removes it, Ctrl+Z and Ctrl+Y undo and redo. --watch shows files as they are saved.\n"
    "With a model: Left and Right choose a sequence, F attacks above the waist, H changes the hair style.";

static const char examples[] = "  roost-view\n"
                               "  roost-view --data ~/wow/Data --map azeroth --tile 32,48\n"
                               "  roost-view Rabbit.m2 --sequence 2 --time-ms 300 --screenshot rabbit.png\n"
                               "  roost-view Inn.wmo\n"
                               "  roost-view --measure teleport --mode sync\n";

bool options_read_numbers(const char *text, double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        if (end == text || !(fabs(numbers[i]) <= LARGEST_NUMBER) || *end != (i + 1 < count ? ',' : '\0'))
            return false;
        text = end + 1;
    }
    return true;
}

static int read_lists(options *parsed, const char *size, const char *camera, const char *pick)
{
    char *end;
    long width = strtol(size, &end, 10), height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < 1 || height < 1 || width > LARGEST_SIDE || height > LARGEST_SIDE)
        return complain(EXIT_BAD_USAGE, "--size: \"%s\" is not WIDTHxHEIGHT, each from 1 to %d", size,
                        LARGEST_SIDE);
    parsed->width = (int)width;
    parsed->height = (int)height;
    if (camera && !options_read_numbers(camera, parsed->camera, 5))
        return complain(EXIT_BAD_USAGE, "--camera: \"%s\" is not X,Y,Z,HEADING,PITCH", camera);
    if (pick && !options_read_numbers(pick, parsed->pick, 2))
        return complain(EXIT_BAD_USAGE, "--pick: \"%s\" is not X,Y", pick);
    parsed->has_camera = camera != NULL;
    parsed->has_pick = pick != NULL;
    return FLAGS_GO_ON;
}

static int read_character(options *parsed, const char *look, const char *geosets)
{
    parsed->geoset_count = geosets != NULL;
    for (const char *c = geosets; c && *c; c++)
        parsed->geoset_count += *c == ',';
    bool is_list = parsed->geoset_count <= ROOST_GEOSET_GROUPS &&
                   options_read_numbers(geosets, parsed->geosets, parsed->geoset_count);
    for (size_t i = 0; is_list && i < parsed->geoset_count; i++) {
        double geoset = parsed->geosets[i];
        is_list = geoset >= 0 && geoset < 100 * ROOST_GEOSET_GROUPS && geoset == floor(geoset);
    }
    if (!is_list)
        return complain(EXIT_BAD_USAGE, "--geosets: \"%s\" is not a list of up to %u whole numbers below %u",
                        geosets, ROOST_GEOSET_GROUPS, 100 * ROOST_GEOSET_GROUPS);
    if (look && !options_read_numbers(look, parsed->look, 2))
        return complain(EXIT_BAD_USAGE, "--look: \"%s\" is not YAW,PITCH", look);
    bool is_model = parsed->model && !parsed->is_building;
    if (!is_model && (look || geosets || parsed->animation != ROOST_NONE || parsed->upper_body != ROOST_NONE))
        return complain(EXIT_BAD_USAGE, "--animation, --upper-body, --look and --geosets need a model");
    if (parsed->animation != ROOST_NONE && parsed->sequence != ROOST_NONE)
        return complain(EXIT_BAD_USAGE, "--animation and --sequence do not go together");
    return FLAGS_GO_ON;
}

static int check_combination(const options *parsed)
{
    const flags *shared = &parsed->shared;
    if (shared->argument_count > 1)
        return complain(EXIT_BAD_USAGE, "%s: only one model or building can be shown", shared->arguments[1]);
    if (shared->tile_count > 1)
        return complain(EXIT_BAD_USAGE, "--tile: the camera can start over only one");
    if (parsed->model && (shared->map || shared->tile_count))
        return complain(EXIT_BAD_USAGE, "--map and --tile do not go with a model or building");
    if (parsed->model && !parsed->is_building && parsed->has_camera)
        return complain(EXIT_BAD_USAGE, "--camera does not go with a model");
    if (!parsed->model && shared->data_path_count && !shared->map)
        return complain(EXIT_BAD_USAGE, "--data needs a model, or --map to name a folder in World/Maps");
    if ((!parsed->model || parsed->is_building) && (parsed->skin || parsed->sequence != ROOST_NONE))
        return complain(EXIT_BAD_USAGE, "--sequence and --skin need a model");
    if (parsed->measure != MEASURE_NOTHING && (parsed->model || parsed->screenshot))
        return complain(EXIT_BAD_USAGE, "--measure goes with neither a model nor --screenshot");
    if (parsed->script && (parsed->screenshot || parsed->measure != MEASURE_NOTHING))
        return complain(EXIT_BAD_USAGE, "--script goes with neither --screenshot nor --measure");
    if ((parsed->has_pick || parsed->counts) && !parsed->screenshot)
        return complain(EXIT_BAD_USAGE, "%s needs --screenshot", parsed->has_pick ? "--pick" : "--counts");
    return FLAGS_GO_ON;
}

/* Gives four settings the viewer's defaults, unless the settings file or a flag has named them. */
static int prefer_own_defaults(roost_settings *settings, int argc, const char **argv)
{
    enum {
        STREAMING = 2, /* 1 is getopt's code for an argument */
        SPLIT,
        SCALE,
        ANIMATE,
        SETTINGS_FILE
    };
    static const struct option names[] = {{"texture-streaming", required_argument, NULL, STREAMING},
                                          {"split-batches", required_argument, NULL, SPLIT},
                                          {"visibility-scale", required_argument, NULL, SCALE},
                                          {"animate", required_argument, NULL, ANIMATE},
                                          {"settings", required_argument, NULL, SETTINGS_FILE},
                                          {0}};
    const char *given[SETTINGS_FILE + 1] = {0};
    optind = 0;
    for (int code; (code = getopt_long(argc, (char *const *)argv, "-:", names, NULL)) != -1;)
        if (code >= STREAMING && code <= SETTINGS_FILE)
            given[code] = optarg;
    roost_settings preferred = *settings;
    preferred.texture_streaming = preferred.split_batches = true;
    preferred.visibility_scale = VISIBILITY_SCALE;
    memcpy(preferred.animate, "*", sizeof "*");
    if (given[SETTINGS_FILE] && !settings_file_read(given[SETTINGS_FILE], &preferred))
        return EXIT_BAD_DATA;
    settings->texture_streaming = (given[STREAMING] ? settings : &preferred)->texture_streaming;
    settings->split_batches = (given[SPLIT] ? settings : &preferred)->split_batches;
    settings->visibility_scale = (given[SCALE] ? settings : &preferred)->visibility_scale;
    if (!given[ANIMATE])
        memcpy(settings->animate, preferred.animate, sizeof settings->animate);
    return FLAGS_GO_ON;
}

/* Settings take a value, but this one reads well without. */
static void allow_bare_watch(int argc, const char **argv)
{
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        roost_settings trial;
        roost_settings_init(&trial, sizeof trial);
        if (strcmp(argv[i], "--watch") == 0 &&
            (i + 1 == argc || roost_settings_set(&trial, "watch", argv[i + 1], NULL) != ROOST_OK))
            argv[i] = "--watch=on";
    }
}

int options_parse(options *parsed, int argc, const char **argv)
{
    *parsed = (options){.sequence = ROOST_NONE,
                        .animation = ROOST_NONE,
                        .upper_body = ROOST_NONE,
                        .measure = MEASURE_NOTHING,
                        .frames = 600,
                        .hz = 60};
    const char *size = "1280x720", *camera = NULL, *pick = NULL, *look = NULL, *geosets = NULL;
    bool version = false;
    const flag_spec own[] = {
        {"screenshot", "FILE.png", "wait until the scene is complete, save it and exit",
         .text = &parsed->screenshot},
        {"script", "FILE", "take keys and clicks from a file, or with - from standard input",
         .text = &parsed->script},
        {"size", "WxH", "of the window or picture, in pixels (1280x720)", .text = &size},
        {"camera", "X,Y,Z,H,P", "start here, in yards, with this heading and pitch in degrees",
         .text = &camera},
        {"time-ms", "T", "how far into their animations models start", .number = &parsed->time_ms,
         .max = 1e9},
        {"sequence", "INDEX", "which of the model's sequences to play", .whole = &parsed->sequence,
         .max = ROOST_MAX_SEQUENCES - 1},
        {"animation", "ID", "which animation to play, by the game's id: 0 stands, 5 runs",
         .whole = &parsed->animation, .max = UINT16_MAX},
        {"upper-body", "ID", "an animation to loop above the waist: 16 attacks", .whole = &parsed->upper_body,
         .max = UINT16_MAX},
        {"look", "YAW,PITCH", "turn the model's head left and up, in degrees", .text = &look},
        {"geosets", "LIST", "variants to show in place of the default ones: 3,202", .text = &geosets},
        {"skin", "NAME.blp", "for the model's replaceable textures: beside it, or a game path",
         .text = &parsed->skin},
        {"pick", "X,Y", "with --screenshot, name the placement at this pixel", .text = &pick},
        {"overlay", NULL, "with --screenshot, include the overlay", .is_on = &parsed->overlay},
        {"counts", NULL, "with --screenshot, print how much was drawn", .is_on = &parsed->counts},
        {"no-portals", NULL, "draw every group of a building that is in the frustum",
         .is_on = &parsed->no_portals},
        {"mode", "NAME", "how to load at first", .choice = &parsed->mode, .choices = mode_names},
        {"measure", "NAME", "fly by script, print the streaming time a frame, and exit",
         .choice = &parsed->measure, .choices = measure_names},
        {"frames", "N", "how many to measure (600)", .whole = &parsed->frames, .min = 1, .max = 1e6},
        {"hz", "N", "frames a second while measuring (60)", .whole = &parsed->hz, .min = 1, .max = 1000},
        {"version", NULL, "print the version and exit", .is_on = &version},
        {0},
    };
    const flags_usage usage = {"roost-view", "[MODEL.m2 | BUILDING.wmo]", summary, examples, own, FLAGS_ALL};
    allow_bare_watch(argc, argv);
    int status = flags_parse(&parsed->shared, &usage, argc, argv);
    if (status != FLAGS_GO_ON)
        return status;
    parsed->model = parsed->shared.argument_count ? parsed->shared.arguments[0] : NULL;
    const char *suffix = parsed->model ? strrchr(parsed->model, '.') : NULL;
    parsed->is_building = suffix && strcasecmp(suffix, ".wmo") == 0;
    if (version)
        printf("roost-view %s\n", roost_version());
    status = version ? EXIT_DONE : read_lists(parsed, size, camera, pick);
    if (status == FLAGS_GO_ON)
        status = read_character(parsed, look, geosets);
    if (status == FLAGS_GO_ON)
        status = check_combination(parsed);
    if (status == FLAGS_GO_ON)
        status = prefer_own_defaults(&parsed->shared.settings, argc, argv);
    if (status != FLAGS_GO_ON)
        flags_free(&parsed->shared);
    return status;
}
