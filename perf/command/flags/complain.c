#include "complain.h"

#include <errno.h>
#include <roost/base.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

int complain(int status, const char *format, ...)
{
    char text[2048];
    char printable[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s: %s\n", program_invocation_short_name,
            roost_printable(printable, sizeof printable, text));
    return status;
}

void *or_exit(void *block)
{
    if (!block)
        exit(complain(EXIT_BAD_DATA, "out of memory"));
    return block;
}
