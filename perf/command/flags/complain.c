#include "complain.h"

#include <roost/base.h>
#include <roost/jobs/program.h>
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
    fprintf(stderr, "%s: %s\n", rst_os_program_name(), roost_printable(printable, sizeof printable, text));
    return status;
}

void *or_exit(void *block)
{
    if (!block)
        exit(complain(EXIT_BAD_DATA, "out of memory"));
    return block;
}
