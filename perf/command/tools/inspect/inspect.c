/* roost inspect */
#include "command.h"
#include "describe.h"
#include "input.h"
#include "json.h"
#include "outline.h"

#include <roost/pose.h>
#include <string.h>

#define NO_TIME (-1.0)

enum {
    HEAD_BYTES = 16 /* hold every kind's magic */
};

typedef struct inspection {
    input file;
    uint32_t sequence; /* or ROOST_NONE */
    double time_ms;    /* or NO_TIME */
    bool wants_json;
    cJSON *report;
    roost_error error;
} inspection;

/* Prints the inspection's error, and returns the exit status. */
static int refuse(inspection *self)
{
    input_restore_name(&self->file, &self->error);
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
    if (input_load_model(&self->file, &model, &self->error) != ROOST_OK)
        return refuse(self);
    describe_model(self->report, model);
    int status = self->sequence == ROOST_NONE ? EXIT_DONE : inspect_pose(self, model);
    roost_model_release(model);
    return status;
}

static int inspect_tile(inspection *self)
{
    const char *file = NULL;
    const roost_listing *listing = NULL;
    if (input_on_disk(&self->file, "_obj0.adt", &file, &self->error) != ROOST_OK ||
        roost_load_listing(file, &self->file.load, &listing, &self->error) != ROOST_OK)
        return refuse(self);
    describe_tile(self->report, listing);
    roost_free_listing(listing);
    return EXIT_DONE;
}

static int inspect_map(inspection *self)
{
    gen_bytes bytes;
    map_tiles map = {0};
    roost_code code = input_read(&self->file, ROOST_MAX_FILE_BYTES, &bytes, &self->error);
    if (code == ROOST_OK)
        code = map_tiles_add_wdt(&map, self->file.name, &bytes, self->file.listfile, &self->error);
    gen_bytes_free(&bytes);
    if (code != ROOST_OK)
        return refuse(self);
    describe_map(self->report, &map);
    return EXIT_DONE;
}

static int inspect_texture(inspection *self)
{
    const char *file = NULL;
    const roost_texture *texture = NULL;
    if (input_on_disk(&self->file, NULL, &file, &self->error) != ROOST_OK ||
        roost_load_texture(file, &self->file.load, &texture, &self->error) != ROOST_OK)
        return refuse(self);
    describe_texture(self->report, texture);
    roost_free_texture(texture);
    return EXIT_DONE;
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
    {"tile", ".adt", "REVM", 0, inspect_tile},
};

static bool has_magic(const gen_bytes *head, const file_kind *kind)
{
    size_t length = strlen(kind->magic);
    return head->size >= kind->magic_offset + length &&
           memcmp(head->data + kind->magic_offset, kind->magic, length) == 0;
}

/* What matches nothing counts as a model, whose reader says what the file is instead. */
static const file_kind *kind_of(input *file)
{
    const file_kind *end = kinds + GEN_COUNT(kinds);
    for (const file_kind *kind = kinds; kind < end; kind++)
        if (has_extension(file->name, kind->extension))
            return kind;
    gen_bytes head;
    roost_error error;
    input_read(file, HEAD_BYTES, &head, &error);
    const file_kind *kind = kinds;
    while (kind < end && !has_magic(&head, kind))
        kind++;
    gen_bytes_free(&head);
    return kind < end ? kind : kinds;
}

static int report(inspection *self)
{
    const file_kind *kind = kind_of(&self->file);
    if (kind->inspect != inspect_model && self->sequence != ROOST_NONE)
        return complain(EXIT_BAD_USAGE, "--sequence: %s is a %s, and only a model has poses", self->file.name,
                        kind->name);
    self->report = cJSON_CreateObject();
    json_add_text(self->report, "kind", kind->name);
    json_add_text(self->report, "file", self->file.name);
    int status = kind->inspect(self);
    json_add_names(self->report, "warnings", &self->file.warnings);
    if (status != EXIT_DONE)
        cJSON_Delete(self->report);
    else if (self->wants_json)
        json_print(self->report);
    else
        outline_print(self->report);
    return status;
}

static int inspect(inspection *self, const flags *parsed)
{
    if (parsed->argument_count != 1 || !*parsed->arguments[0])
        return complain(EXIT_BAD_USAGE, "inspect: needs one FILE; see roost inspect --help");
    if (self->sequence == ROOST_NONE && self->time_ms != NO_TIME)
        return complain(EXIT_BAD_USAGE, "--time-ms: needs --sequence");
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
        {"json", NULL, "print one JSON object", .is_on = &self.wants_json},
        {0},
    };
    const flags_usage usage = {
        .program = "roost inspect",
        .arguments = "FILE",
        .summary = "Describes an M2 model, an ADT tile, a WDT map or a BLP texture. Companion files are "
                   "found beside it.\n"
                   "With --data, FILE is a game path.",
        .examples = "  roost inspect Rabbit.m2\n"
                    "  roost inspect Rabbit.m2 --sequence 2 --time-ms 400 --json\n"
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
