/* roost check */
#include "command.h"
#include "container.h"
#include "files.h"
#include "list.h"
#include "map.h"
#include "tools/disk_file.h"

#include <errno.h>
#include <roost/jobs/program.h>
#include <stdlib.h>
#include <string.h>

/* With its last slash; 0 for a bare name. */
static size_t folder_length(const char *file)
{
    return (size_t)(rst_os_file_name(file) - file);
}

/* Files that follow each other in one folder share a streamer. */
static void check_by_folder(findings *found, const flags *parsed, const names *files)
{
    const char *const *paths = (const char *const *)files->items;
    for (size_t first = 0, end = 0; first < files->count; first = end) {
        size_t length = folder_length(paths[first]);
        while (end < files->count && folder_length(paths[end]) == length &&
               strncmp(paths[end], paths[first], length) == 0)
            end++;
        char *folder = or_exit(strdup(length ? paths[first] : "."));
        folder[length ? length : 1] = '\0';
        check_disk_files(found, parsed, folder, paths + first, end - first);
        free(folder);
    }
}

static int check(const flags *parsed, bool wants_json)
{
    if (parsed->tile_count && !parsed->map)
        return complain(EXIT_BAD_USAGE, "--map: needed with --tile; it names a folder in World/Maps");
    if (parsed->map && !parsed->data_path_count)
        return complain(EXIT_BAD_USAGE, "--data: needed with --map");
    if (parsed->argument_count == 0 && !parsed->map)
        return complain(EXIT_BAD_USAGE, "check: needs a PATH, or --data and --map; see roost check --help");
    for (size_t i = 0; i < parsed->data_path_count; i++)
        if (!rst_os_can_read(parsed->data_paths[i]))
            return complain(EXIT_BAD_DATA, "--data: %s: %s", parsed->data_paths[i], strerror(errno));

    findings found = {0};
    names paths = {0};
    names files = {0};
    for (size_t i = 0; i < parsed->argument_count; i++)
        names_add(&paths, parsed->arguments[i]);
    names_unique(&paths);
    for (size_t i = 0; i < paths.count; i++) {
        if (is_container(paths.items[i]))
            check_container(&found, parsed, paths.items[i]);
        else
            names_add(&files, paths.items[i]);
    }
    check_by_folder(&found, parsed, &files);
    if (parsed->map)
        check_map(&found, parsed);
    size_t failures = findings_report(&found, wants_json);
    names_free(&files);
    names_free(&paths);
    return failures ? EXIT_BAD_DATA : EXIT_DONE;
}

int run_check(int argc, const char **argv)
{
    bool wants_json = false;
    const flag_spec own[] = {{"json", NULL, "print one JSON object", .is_on = &wants_json}, {0}};
    const flags_usage usage = {
        .program = "roost check",
        .arguments = "PATH...",
        .summary =
            "Loads every model in these files, folders or archives, and lists each fault with its cause.\n"
            "A missing or bad texture or .anim file is a warning; --data says where else to look for them.\n"
            "With --map, it loads every file that the map's tiles need from the data.\n"
            "With --content, it loads terrain, water and buildings too.\n"
            "The exit status is 1 if any model, tile or building failed.",
        .examples = "  roost check Rabbit.m2 mods/\n"
                    "  roost check patch-4.mpq --data ~/wow/Data\n"
                    "  roost check --data ~/wow/Data --data patch-4.mpq --map azeroth --content all\n"
                    "  roost check export --listfile listfile.csv --json\n",
        .own = own,
        .shared = FLAGS_WORLD | FLAGS_CONTENT | FLAGS_LISTFILE | FLAGS_SETTINGS,
    };
    flags parsed;
    int status = flags_parse(&parsed, &usage, argc, argv);
    if (status != FLAGS_GO_ON)
        return status;
    status = check(&parsed, wants_json);
    flags_free(&parsed);
    return status;
}
