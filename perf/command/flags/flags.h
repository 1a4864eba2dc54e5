/* Command lines: a program's own flags, and those that choose data and settings. */
#ifndef FLAGS_FLAGS_H
#define FLAGS_FLAGS_H

#include "complain.h"
#include "listfile.h"

#include <roost/settings.h>

typedef struct tile_coord {
    int32_t col, row;
} tile_coord;

#define FLAG_OFF UINT32_MAX /* no limit: see `unlimited` */

/* One flag. Set exactly one of the targets; it keeps its value unless the flag is given. */
typedef struct flag_spec {
    const char *name;       /* without the dashes; NULL ends a list */
    const char *value_name; /* for the help: "FILE"; NULL with `is_on` */
    const char *help;
    bool *is_on;
    const char **text;
    uint32_t *whole; /* from `min` to `max` */
    double *number;  /* likewise */
    int *choice;     /* an index into `choices` */
    tile_coord *tile;
    double min, max;
    const char *unlimited; /* with `whole`: it takes this word too, "off" or "all", which gives FLAG_OFF */
    const char *const *choices; /* ends in NULL */
} flag_spec;

/* The shared flags that a program takes. */
enum {
    FLAGS_WORLD = 1,    /* --data, --map, --tile */
    FLAGS_GENERATE = 2, /* --seed, --scale */
    FLAGS_LISTFILE = 4, /* --listfile */
    FLAGS_SETTINGS = 8, /* --settings, and one for each setting */
    FLAGS_ALL = 15,
    FLAGS_DATA = 16,   /* --data alone */
    FLAGS_CONTENT = 32 /* --content */
};

typedef struct flags_usage {
    const char *program;   /* "roost inspect" */
    const char *arguments; /* "FILE"; NULL refuses all arguments but flags */
    const char *summary;
    const char *examples; /* whole lines; optional */
    const flag_spec *own; /* optional */
    unsigned shared;
} flags_usage;

/* What the shared flags said. Strings point into argv. */
typedef struct flags {
    const char **data_paths;
    size_t data_path_count;
    const char *map;   /* NULL unless given */
    tile_coord *tiles; /* each one once, in the order given */
    size_t tile_count;
    uint32_t seed, scale;
    uint32_t content;        /* for roost_desc: 0 for models alone */
    listfile *listfile;      /* NULL unless given; see listfile_resolve */
    roost_settings settings; /* checked: the defaults, then the file, then the flags */
    const char **arguments;  /* what was not a flag */
    size_t argument_count;
} flags;

#define FLAGS_GO_ON (-1)

/* Reads argv[1] onwards. Returns FLAGS_GO_ON, after which call flags_free; or else the status to exit with,
 * having printed the help or the error. */
int flags_parse(flags *parsed, const flags_usage *usage, int argc, const char **argv);

void flags_free(flags *parsed);

#endif
