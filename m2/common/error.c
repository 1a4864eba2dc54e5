#include <roost/m2/context.h>

#include <stdarg.h>
#include <stdio.h>

#define DIGITS(number) #number
#define VERSION_TEXT(major, minor, patch) DIGITS(major) "." DIGITS(minor) "." DIGITS(patch)

const char *roost_version(void)
{
    return VERSION_TEXT(ROOST_VERSION_MAJOR, ROOST_VERSION_MINOR, ROOST_VERSION_PATCH);
}

const char *roost_code_name(roost_code code)
{
    static const char *const names[] = {
        [ROOST_OK] = "ok",
        [ROOST_NOT_NOW] = "not now",
        [ROOST_CANCELLED] = "cancelled",
        [ROOST_NOT_FOUND] = "not found",
        [ROOST_INCOMPLETE] = "incomplete",
        [ROOST_CORRUPT] = "corrupt",
        [ROOST_UNSUPPORTED] = "unsupported",
        [ROOST_OVER_LIMIT] = "over a limit",
        [ROOST_NO_MEMORY] = "out of memory",
        [ROOST_IO_ERROR] = "I/O error",
        [ROOST_INVALID] = "invalid",
        [ROOST_RENDERER_FAILED] = "renderer failed",
        [ROOST_NEXT_FRAME] = "next frame",
    };
    return (size_t)code < sizeof names / sizeof *names ? names[code] : "unknown";
}

RST_VPRINTF(3)
static void describe(roost_error *error, roost_code code, const char *format, va_list arguments)
{
    /* Formatted apart, so that an argument may be the error's own earlier message. */
    char raw[sizeof error->message];
    (void)vsnprintf(raw, sizeof raw, format, arguments);
    error->code = code;
    roost_printable(error->message, sizeof error->message, raw);
}

roost_code rst_fail(roost_error *error, roost_code code, const char *format, ...)
{
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        describe(error, code, format, arguments);
        va_end(arguments);
    }
    return code;
}

void rst_warn(const rst_context *context, roost_code code, const char *format, ...)
{
    roost_error warning;
    va_list arguments;
    va_start(arguments, format);
    describe(&warning, code, format, arguments);
    va_end(arguments);
    context->warn(context->user, &warning);
}
