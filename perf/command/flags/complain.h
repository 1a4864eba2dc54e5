/* Exit statuses, and error messages on standard error. */
#ifndef FLAGS_COMPLAIN_H
#define FLAGS_COMPLAIN_H

enum {
    EXIT_DONE = 0,
    EXIT_BAD_DATA = 1,
    EXIT_BAD_USAGE = 2
};

/* Prints "PROGRAM: message" as one line of printable text, whatever the arguments hold. Returns `status`. */
__attribute__((format(printf, 2, 3))) int complain(int status, const char *format, ...);

/* Returns `block`, or ends the program with a message if it is NULL. */
__attribute__((returns_nonnull)) void *or_exit(void *block);

#endif
