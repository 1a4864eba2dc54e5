/* The faults that `roost check` finds, in an order that does not depend on the workers'. */
#ifndef TOOLS_FINDINGS_H
#define TOOLS_FINDINGS_H

#include <stdbool.h>
#include <stddef.h>

/* In the order of their weight. */
typedef enum finding_kind {
    FOUND_FAILURE,
    FOUND_WARNING,
    FOUND_USE /* no fault: the file `text` needs the file `path`, which a fault in that will say */
} finding_kind;

typedef struct finding {
    finding_kind kind;
    const char *source; /* the folder or archive that holds the file, or "" */
    char *path;
    char *text;
} finding;

/* Zero is empty. */
typedef struct findings {
    finding *items;
    size_t count, capacity;
    size_t models, tiles, buildings; /* tried, whatever became of them */
} findings;

/* Copies `path` and `text`; `source` must outlive the list. */
void findings_add(findings *found, finding_kind kind, const char *source, const char *path, const char *text);

/* The same for a warning of Roost's. One about an archive comes with whichever file was being loaded, so
 * `path` counts only if the text starts with it, or with the name of a companion. */
void findings_add_warning(findings *found, const char *source, const char *path, const char *text);

/* Prints each once, frees the list, and returns how many failures there were. */
size_t findings_report(findings *found, bool wants_json);

#endif
