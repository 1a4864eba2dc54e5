/* Where the viewer's files come from: the --data paths, a model's own folder, or a generated world. */
#ifndef VIEWER_DATA_H
#define VIEWER_DATA_H

#include "app/options.h"

#include <generate/world.h>
#include <limits.h>

typedef struct data {
    char **paths;      /* an stb_ds array of copies */
    const char *map;   /* NULL with a model */
    const char *model; /* its path within them, or NULL */
    bool is_generated;
    world_options generated;
} data;

/* Prints the cause when it fails. Either way, end with data_close. */
bool data_open(data *files, const options *wishes);

/* Also removes a generated world. */
void data_close(data *files);

#endif
