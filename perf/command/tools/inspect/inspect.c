/* roost inspect */
#include "command.h"
#include "describe.h"
#include "describe_effects.h"
#include "describe_world.h"
#include "input.h"
#include "json.h"
#include "outline.h"

#include <roost/pose.h>
#include <string.h>

#define NO_TIME (-1.0)
#define DEFAULT_HZ 60.0

enum {
    HEAD_BYTES = 16,       /* hold every kind's magic */
    DESCRIBED_IN_PART = -1 /* in place of an exit status: the report is printed, but the data is bad */
};

typedef struct inspection {
    input file;
    uint32_t sequence;  /* or ROOST_NONE */
    double time_ms;     /* or NO_TIME */
    simulation effects; /* `hz` is 0 until it is given */
    bool wants_json;
    cJSON *report;
    roost_error error;
} inspection;

/* Prints the inspection's error, and returns the exit status. */
static int refuse(const inspection *self)
{
    return complain(EXIT_BAD_DATA, "%s", self->error.message);
}

static int inspect_pose(const inspection *self, const roost_model *model)
{
    if (self->sequence >= model->sequence_count)
        return complain(EXIT_BAD_USAGE, "--sequence: %s has no sequence %u: it has %u, counted from 0",
                        self->file.name, self->sequence, model->sequence_count);
    if (roost_model_sequence_state(model, self->sequence) != ROOST_OK)
        return complain(EXIT_BAD_DATA, "%s: sequence %u: its .anim file did not load", self->file.name,
                        self->sequence);
    describe_pose(self->report, model, self->sequence, self->time_ms == NO_TIME ? 0 : self->time_ms);
    return EXIT_DONE;
}

static int inspect_model(inspection *self)
{
    const roost_model *model = NULL;
    self->file.load.read_emitters = true;
    if (roost_load_model(self->file.name, &self->file.load, &model, &self->error) != ROOST_OK)
        return refuse(self);
    describe_model(self->report, model);
    describe_effects(self->report, model, self->effects);
    int status = self->sequence == ROOST_NONE ? EXIT_DONE : inspect_pose(self, model);
    roost_model_release(model);
    return status;
}

/* A part that is damaged costs only its own keys, unless no part is left. */
static int inspect_tile(inspection *self)
{
    input *file = &self->file;
    const roost_listing *listing;
    const roost_terrain *terrain;
    const roost_liquid *water;
    roost_error faults[3] = {0};
    file->settings.up_axis = ROOST_UP_Z; /* as a listing always has it */
    roost_load_listing(file->name, &file->load, &listing, &faults[0]);
    roost_load_terrain(file->name, &file->load, &terrain, &faults[1]);
    roost_load_water(file->name, &file->load, &water, &faults[2]);
    self->error = faults[0];
    if (!listing && !terrain && !water)
        return refuse(self);
    for (size_t i = 0; i < GEN_COUNT(faults); i++)
        if (faults[i].code != ROOST_OK)
            input_warn(file, faults[i].message);
    describe_tile(self->report, listing);
    cJSON_AddItemToObject(self->report, "terrain", describe_terrain(terrain));
    cJSON_AddItemToObject(self->report, "water", faults[2].code ? cJSON_CreateNull() : describe_water(water));
    roost_free_listing(listing);
    roost_terrain_release(terrain);
    roost_liquid_release(water);
    return listing ? EXIT_DONE : DESCRIBED_IN_PART;
}

static int inspect_building(inspection *self)
{
    const roost_building *building;
    if (roost_load_building(self->file.name, &self->file.load, &building, &self->error) != ROOST_OK)
        return refuse(self);
    describe_building(self->report, building);
    roost_building_release(building);
    return EXIT_DONE;
}

static int inspect_map(inspection *self)
{
    const roost_map *map;
    if (roost_load_map(self->file.name, &self->file.load, &map, &self->error) != ROOST_OK)
        return refuse(self);
    describe_map(self->report, map);
    roost_free_map(map);
    return EXIT_DONE;
}

static int inspect_texture(inspection *self)
{
    const roost_texture *texture;
    if (roost_load_texture(self->file.name, &self->file.load, &texture, &self->error) != ROOST_OK)
        return refuse(self);
    describe_texture(self->report, texture);
    roost_free_texture(texture);
    return EXIT_DONE;
}

static int refuse_group(inspection *self)
{
    return complain(EXIT_BAD_DATA,
                    "%s: it is one group of a building; inspect the root, whose name lacks the _NNN",
                    self->file.name);
}

static int refuse_horizon(inspection *self)
{
    const roost_mesh *mesh;
    if (roost_load_horizon(self->file.name, 0, 0, &self->file.load, &mesh, &self->error) != ROOST_OK)
        return refuse(self);
    roost_free_horizon(mesh);
    return complain(EXIT_BAD_DATA, "%s: it is a map's horizon (WDL); inspect the .wdt file of the same name",
                    self->file.name);
}

typedef struct file_kind {
    const char *name, *extension;
    const char *magic; /* tells the kind when the extension does not; the first match wins */
    size_t magic_offset;
    int (*inspect)(inspection *self); /* adds to the report, and returns the exit status */
} file_kind;

/* All of the world's files start with the chunk MVER, so those before the tile go by their second chunk. */
static const file_kind kinds[] = {
    {"model", ".m2", "MD2", 0, inspect_model},
    {"texture", ".blp", "BLP", 0, inspect_texture},
    {"map", ".wdt", "DHPM", 12, inspect_map},
    {"building", ".wmo", "DHOM", 12, inspect_building},
    {"building's group", ".wmo", "PGOM", 12, refuse_group},
    {"horizon", ".wdl", "FOAM", 12, refuse_horizon},
    {"tile", ".adt", "REVM", 0, inspect_tile},
};

static bool has_magic(const gen_bytes *head, const file_kind *kind)
{
    size_t length = strlen(kind->magic);
    return head->size >= kind->magic_offset + length &&
           memcmp(head->data + kind->magic_offset, kind->magic, length) == 0;
}

/* The first kind that has this extension and this magic, where NULL matches any; or NULL. */
static const file_kind *find_kind(const char *name, const gen_bytes *head)
{
    for (const file_kind *kind = kinds; kind < kinds + GEN_COUNT(kinds); kind++)
        if ((!name || has_extension(name, kind->extension)) && (!head || has_magic(head, kind)))
            return kind;
    return NULL;
}

/* What matches nothing counts as a model, whose reader says what the file is instead. */
static const file_kind *kind_of(input *file)
{
    const file_kind *named = find_kind(file->name, NULL);
    if (named && named->inspect != inspect_building) /* roots and groups share an extension */
        return named;
    gen_bytes head = input_head(file, HEAD_BYTES);
    const file_kind *found = find_kind(named ? file->name : NULL, &head);
    gen_bytes_free(&head);
    return found ? found : named ? named : kinds;
}

static int report(inspection *self)
{
    const file_kind *kind = kind_of(&self->file);
    if (kind->inspect != inspect_model && self->sequence != ROOST_NONE)
        return complain(EXIT_BAD_USAGE, "--sequence: %s is a %s, and only a model has poses", self->file.name,
                        kind->name);
    if (kind->inspect != inspect_model && self->effects.seconds > 0)
        return complain(EXIT_BAD_USAGE, "--simulate: %s is a %s, and only a model has emitters",
                        self->file.name, kind->name);
    self->report = cJSON_CreateObject();
    json_add_text(self->report, "kind", kind->name);
    json_add_text(self->report, "file", self->file.name);
    int status = kind->inspect(self);
    json_add_names(self->report, "warnings", &self->file.warnings);
    if (status != EXIT_DONE && status != DESCRIBED_IN_PART)
        cJSON_Delete(self->report);
    else if (self->wants_json)
        json_print(self->report);
    else
        outline_print(self->report);
    return status == DESCRIBED_IN_PART ? EXIT_BAD_DATA : status;
}

static int inspect(inspection *self, const flags *parsed)
{
    if (parsed->argument_count != 1 || !*parsed->arguments[0])
        return complain(EXIT_BAD_USAGE, "inspect: needs one FILE; see roost inspect --help");
    if (self->sequence == ROOST_NONE && self->time_ms != NO_TIME)
        return complain(EXIT_BAD_USAGE, "--time-ms: needs --sequence");
    if (self->effects.seconds == 0 && self->effects.hz > 0)
        return complain(EXIT_BAD_USAGE, "--hz: needs --simulate");
    self->effects.hz = self->effects.hz > 0 ? self->effects.hz : DEFAULT_HZ;
    bool is_open = input_open(&self->file, parsed->arguments[0], parsed, &self->error) == ROOST_OK;
    int status = is_open ? report(self) : refuse(self);
    input_close(&self->file);
    return status;
}

int run_inspect(int argc, const char **argv)
{
    inspection self = {.sequence = ROOST_NONE, .time_ms = NO_TIME};
    const flag_spec own[] = {
        {"sequence", "INDEX", "also pose the model in this sequence, counted from 0", .whole = &self.sequence,
         .max = ROOST_NONE - 1},
        {"time-ms", "T", "at this time (default: 0)", .number = &self.time_ms, .max = UINT32_MAX},
        {"simulate", "SECONDS", "run the model's emitters, and count their live particles",
         .number = &self.effects.seconds, .min = 0.001, .max = 3600},
        {"hz", "N", "at this many steps a second (default: 60)", .number = &self.effects.hz, .min = 1,
         .max = 10000},
        {"json", NULL, "print one JSON object", .is_on = &self.wants_json},
        {0},
    };
    const flags_usage usage = {
        .program = "roost inspect",
        .arguments = "FILE",
        .summary = "Describes an M2 model, an ADT tile, a WMO building, a WDT map or a BLP texture.\n"
                   "Companion files are found beside it. With --data, FILE is a game path.",
        .examples = "  roost inspect Rabbit.m2\n"
                    "  roost inspect Rabbit.m2 --sequence 2 --time-ms 400 --json\n"
                    "  roost inspect Campfire.m2 --simulate 5\n"
                    "  roost inspect azeroth_32_48_obj0.adt --listfile listfile.csv\n"
                    "  roost inspect World/Maps/Azeroth/Azeroth.wdt --data ~/wow/Data\n",
        .own = own,
        .shared = FLAGS_DATA | FLAGS_LISTFILE | FLAGS_SETTINGS,
    };
    flags parsed;
    int status = flags_parse(&parsed, &usage, argc, argv);
    if (status != FLAGS_GO_ON)
        return status;
    status = inspect(&self, &parsed);
    flags_free(&parsed);
    return status;
}
