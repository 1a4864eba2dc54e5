/* roost inspect */
#include "command.h"
#include "describe.h"
#include "file_kind.h"
#include "flags/flags.h"
#include "json.h"
#include "outline.h"

#include <roost/pose.h>

#define NO_TIME (-1.0)

typedef struct inspection {
    const char *file;
    uint32_t sequence; /* or ROOST_NONE */
    double time_ms;    /* or NO_TIME */
    bool wants_json;
    listfile *listfile;
    roost_load_desc load;
    cJSON *report, *warnings;
} inspection;

static void on_warning(void *user, const roost_error *warning)
{
    cJSON_AddItemToArray(((inspection *)user)->warnings, json_text(warning->message));
    complain(EXIT_DONE, "warning: %s", warning->message);
}

static bool resolve(void *user, uint32_t file_id, char *path, size_t capacity)
{
    return listfile_resolve(((inspection *)user)->listfile, file_id, path, capacity);
}

static int inspect_pose(const inspection *self, const roost_model *model)
{
    if (self->sequence >= model->sequence_count)
        return complain(EXIT_BAD_USAGE, "--sequence: %s has no sequence %u: it has %u, counted from 0",
                        self->file, self->sequence, model->sequence_count);
    if (roost_model_sequence_state(model, self->sequence) != ROOST_OK)
        return complain(EXIT_BAD_DATA, "%s: sequence %u: its .anim file did not load", self->file,
                        self->sequence);
    describe_pose(self->report, model, self->sequence, self->time_ms == NO_TIME ? 0 : self->time_ms);
    return EXIT_DONE;
}

static int inspect_model(const inspection *self)
{
    const roost_model *model = NULL;
    roost_error error;
    if (roost_load_model(self->file, &self->load, &model, &error) != ROOST_OK)
        return complain(EXIT_BAD_DATA, "%s", error.message);
    describe_model(self->report, model);
    int status = self->sequence == ROOST_NONE ? EXIT_DONE : inspect_pose(self, model);
    roost_model_release(model);
    return status;
}

static int inspect_tile(const inspection *self)
{
    const roost_listing *listing = NULL;
    roost_error error;
    if (roost_load_listing(self->file, &self->load, &listing, &error) != ROOST_OK)
        return complain(EXIT_BAD_DATA, "%s", error.message);
    describe_tile(self->report, listing);
    roost_free_listing(listing);
    return EXIT_DONE;
}

static int inspect_texture(const inspection *self)
{
    const roost_texture *texture = NULL;
    roost_error error;
    if (roost_load_texture(self->file, &self->load, &texture, &error) != ROOST_OK)
        return complain(EXIT_BAD_DATA, "%s", error.message);
    describe_texture(self->report, texture);
    roost_free_texture(texture);
    return EXIT_DONE;
}

static const struct {
    const char *name;
    int (*inspect)(const inspection *self);
} kinds[] = {
    [KIND_MODEL] = {"model", inspect_model},
    [KIND_TILE] = {"tile", inspect_tile},
    [KIND_TEXTURE] = {"texture", inspect_texture},
};

static int inspect(inspection *self, const flags *parsed)
{
    if (parsed->argument_count != 1 || !*parsed->arguments[0])
        return complain(EXIT_BAD_USAGE, "inspect: needs one FILE; see roost inspect --help");
    if (self->sequence == ROOST_NONE && self->time_ms != NO_TIME)
        return complain(EXIT_BAD_USAGE, "--time-ms: needs --sequence");
    self->file = parsed->arguments[0];
    file_kind kind = file_kind_of(self->file);
    if (kind == KIND_CONTAINER)
        return complain(EXIT_BAD_DATA,
                        "%s: a folder or an archive, not an M2, ADT or BLP file; see roost check",
                        self->file);
    if (kind != KIND_MODEL && self->sequence != ROOST_NONE)
        return complain(EXIT_BAD_USAGE, "--sequence: %s is a %s, and only a model has poses", self->file,
                        kinds[kind].name);

    self->listfile = parsed->listfile;
    self->load = (roost_load_desc){.size = sizeof self->load,
                                   .settings = &parsed->settings,
                                   .user = self,
                                   .on_warning = on_warning,
                                   .resolve_file_id = parsed->listfile ? resolve : NULL};
    self->report = cJSON_CreateObject();
    self->warnings = cJSON_CreateArray();
    json_add_text(self->report, "kind", kinds[kind].name);
    json_add_text(self->report, "file", self->file);
    int status = kinds[kind].inspect(self);
    cJSON_AddItemToObject(self->report, "warnings", self->warnings);
    if (status != EXIT_DONE)
        cJSON_Delete(self->report);
    else if (self->wants_json)
        json_print(self->report);
    else
        outline_print(self->report);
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
        .summary =
            "Describes an M2 model, an ADT tile or a BLP texture. Companion files are found beside it.",
        .examples = "  roost inspect Rabbit.m2\n"
                    "  roost inspect Rabbit.m2 --sequence 2 --time-ms 400 --json\n"
                    "  roost inspect azeroth_32_48_obj0.adt --listfile listfile.csv\n",
        .own = own,
        .shared = FLAGS_LISTFILE | FLAGS_SETTINGS,
    };
    flags parsed;
    int status = flags_parse(&parsed, &usage, argc, argv);
    if (status != FLAGS_GO_ON)
        return status;
    status = inspect(&self, &parsed);
    flags_free(&parsed);
    return status;
}
