/* roost generate */
#include "command.h"
#include "flags/flags.h"
#include "json.h"

#include <generate/world.h>
#include <roost/base.h>
#include <roost/compiler.h>
#include <roost/jobs/program.h>
#include <stdio.h>
#include <string.h>

static const char *const weight_names[] = {WORLD_WEIGHT_NAMES, NULL};

/* A folder may have an archive's name too, and stays a folder. */
static bool names_archive(const char *path)
{
    const char *extension = strrchr(path, '.');
    rst_os_status status;
    return extension && strcasecmp(extension, ".mpq") == 0 &&
           (rst_os_path_status(path, &status) != 0 || status.kind != RST_OS_FOLDER);
}

static bool generate(const char *path, const world_options *options, char *error, size_t capacity)
{
    return (names_archive(path) ? world_generate_archive : world_generate)(path, options, error, capacity);
}

static void report(const char *folder, const world_options *options, bool wants_json)
{
    uint32_t col = WORLD_FIRST_TILE(options->cols);
    uint32_t row = WORLD_FIRST_TILE(options->rows);
    const int first[] = {(int)col, (int)row};
    const int last[] = {(int)(col + options->cols - 1), (int)(row + options->rows - 1)};
    if (wants_json) {
        cJSON *root = cJSON_CreateObject();
        json_add_text(root, "folder", folder);
        json_add_text(root, "map", WORLD_MAP);
        cJSON_AddNumberToObject(root, "seed", (double)options->seed);
        cJSON_AddNumberToObject(root, "scale", options->scale);
        json_add_text(root, "weight", weight_names[options->weight]);
        cJSON_AddNumberToObject(root, "tiles", options->cols * options->rows);
        cJSON_AddItemToObject(root, "first_tile", cJSON_CreateIntArray(first, 2));
        cJSON_AddItemToObject(root, "last_tile", cJSON_CreateIntArray(last, 2));
        json_print(root);
    } else {
        char shown[1024];
        printf("Wrote the map \"" WORLD_MAP "\", tiles %d,%d to %d,%d, in %s\n", first[0], first[1], last[0],
               last[1], roost_printable(shown, sizeof shown, folder));
    }
}

int run_generate(int argc, const char **argv)
{
    bool wants_json = false;
    world_options options = {0};
    int weight = WORLD_LIGHT;
    const flag_spec own[] = {
        {"weight", "NAME", "light (default), or real: as heavy as a real map", .choice = &weight,
         .choices = weight_names},
        {"cols", "N", "tiles from west to east (default: 10)", .whole = &options.cols, .min = 1,
         .max = WORLD_MAX_SIDE},
        {"rows", "N", "tiles from north to south (default: 10, or 5 at real weight)", .whole = &options.rows,
         .min = 1, .max = WORLD_MAX_SIDE},
        {"json", NULL, "print one JSON object", .is_on = &wants_json},
        {0},
    };
    const flags_usage usage = {
        .program = "roost generate",
        .arguments = "DIR | FILE.mpq",
        .summary = "Writes a synthetic world with the map \"" WORLD_MAP
                   "\", as an extracted game folder or as one archive.\n"
                   "It takes about 3 MB a tile, or 18 at real weight. Files of the same names are replaced.",
        .examples = "  roost generate world && roost storm --data world --map " WORLD_MAP "\n"
                    "  roost generate dense --seed 7 --scale 10 --cols 3 --rows 3\n"
                    "  roost generate real.mpq --weight real\n",
        .own = own,
        .shared = FLAGS_GENERATE,
    };
    flags parsed;
    int status = flags_parse(&parsed, &usage, argc, argv);
    if (status != FLAGS_GO_ON)
        return status;
    options.seed = parsed.seed;
    options.scale = parsed.scale;
    options.weight = (world_weight)weight;
    options = world_with_defaults(&options);
    char error[2048];
    status = EXIT_DONE;
    if (parsed.argument_count != 1 || !*parsed.arguments[0])
        status = complain(EXIT_BAD_USAGE, "generate: needs one DIR or FILE.mpq; see roost generate --help");
    else if (!generate(parsed.arguments[0], &options, error, sizeof error))
        status = complain(EXIT_BAD_DATA, "%s", error);
    else
        report(parsed.arguments[0], &options, wants_json);
    flags_free(&parsed);
    return status;
}
