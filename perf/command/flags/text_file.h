/* A text file of the user's, read whole and handed out line by line. */
#ifndef FLAGS_TEXT_FILE_H
#define FLAGS_TEXT_FILE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct text_file {
    const char *path;
    char *bytes; /* the caller frees it */
    char *next;
    unsigned line; /* the number of the last line handed out, from 1 */
} text_file;

/* Prints the cause and returns false for a file that is unreadable, over `limit_mb`, or not UTF-8 text. */
bool text_file_read(text_file *file, const char *path, size_t limit_mb);

/* The next line without the blanks round it, or NULL at the end. It lies within `bytes`. */
char *text_file_line(text_file *file);

/* Drops the blanks round `text`, then one pair of quotes, in place. */
char *text_unquote(char *text);

#endif
