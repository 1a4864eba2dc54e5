/* The roost command: picks the subcommand. */
#include "command.h"
#include "flags/complain.h"
#include "json.h"

#include <errno.h>
#include <roost/base.h>
#include <roost/jobs/program.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct subcommand {
    const char *name;
    int (*run)(int argc, const char **argv);
    const char *summary;
} subcommand;

static const subcommand subcommands[] = {
    {"storm", run_storm, "stream a storm of tiles, and time each frame"},
    {"tune", run_tune, "find the settings that load quickest within a budget"},
    {"soak", run_soak, "stream for a long time, and check that nothing grows"},
    {"inspect", run_inspect, "describe a model, a tile or a texture"},
    {"check", run_check, "load every model in files, folders or archives, and list the faults"},
    {"generate", run_generate, "write a synthetic world"},
    {NULL, NULL, NULL},
};

static void print_help(FILE *out)
{
    fputs("Usage: roost COMMAND [FLAGS]\n\n"
          "Measures, tunes and checks Roost, which streams World of Warcraft models into a renderer.\n\n"
          "Commands:\n",
          out);
    for (const subcommand *command = subcommands; command->name; command++)
        fprintf(out, "  %-10s %s\n", command->name, command->summary);
    fputs("\nExamples:\n"
          "  roost storm --budget-ms 1 --plot frames.svg\n"
          "  roost storm --data ~/wow/Data --map azeroth --tile 32,48\n"
          "  roost tune --budget-ms 1 --out roost.ini\n"
          "  roost inspect Rabbit.m2 --json\n"
          "  roost check patch-4.mpq\n\n"
          "\"roost COMMAND --help\" lists a command's flags, and \"roost --version\" prints the release.\n"
          "Exit status: 0 done, 1 bad or missing data, 2 wrong usage.\n",
          out);
}

static int dispatch(int argc, const char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return EXIT_BAD_USAGE;
    }
    const char *name = argv[1];
    for (const subcommand *command = subcommands; command->name; command++) {
        if (strcmp(name, command->name) == 0)
            return command->run(argc - 1, argv + 1);
        if (argc == 3 && strcmp(name, "help") == 0 && strcmp(argv[2], command->name) == 0)
            return command->run(2, (const char *[]){command->name, "--help", NULL});
    }
    if (strcmp(name, "--version") == 0)
        printf("roost %s\n", roost_version());
    else if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0)
        print_help(stdout);
    else
        return complain(EXIT_BAD_USAGE, "%s: unknown command; see roost --help", name);
    return EXIT_DONE;
}

/* With this, no cJSON call can fail and leave a key out. */
static void *json_allocate(size_t size)
{
    return or_exit(malloc(size));
}

int main(int argc, char **argv)
{
    rst_os_start_program();
    cJSON_InitHooks(&(cJSON_Hooks){json_allocate, free});
    int status = dispatch(argc, (const char **)argv);
    if (fflush(stdout) != 0 || ferror(stdout))
        return complain(EXIT_BAD_DATA, "standard output: %s", strerror(errno));
    return status;
}
