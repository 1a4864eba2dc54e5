/* Exit statuses, and error messages on standard error. */
#ifndef FLAGS_COMPLAIN_H
#define FLAGS_COMPLAIN_H

#include <roost/compiler.h>

enum {
    EXIT_DONE = 0,
    EXIT_BAD_DATA = 1,
    EXIT_BAD_USAGE = 2
};

/* Prints "PROGRAM: message" as one line of printable text, whatever the arguments hold. Returns `status`. */
int complain(int status, const char *format, ...) RST_PRINTF(2);

/* Returns `block`, or ends the program with a message if it is NULL. */
RST_RETURNS_NONNULL void *or_exit(void *block);

#endif
