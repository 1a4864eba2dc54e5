#include "settings_file.h"

#include "complain.h"
#include "help.h"
#include "text_file.h"

#include <roost/compiler.h>

#include <stdlib.h>
#include <string.h>

#define FORMAT_VERSION "1"

#ifdef WITH_INIH

#include <ini.h>

enum {
    MAX_FILE_MB = 1,
    MAX_LINE = 4096,
    MAX_KEYS = 128
};

typedef struct reader {
    text_file file;
    roost_settings *settings;
    struct {
        char name[64];
        unsigned line;
    } seen[MAX_KEYS];
    size_t seen_count;
    unsigned failed_line; /* 0 until one fails */
    char cause[1100];
} reader;

/* Returns inih's code for a failure. */
static int fail(reader *r, const char *subject, const char *cause)
{
    r->failed_line = r->file.line;
    snprintf(r->cause, sizeof r->cause, "%s%s%s", subject, *subject ? ": " : "", cause);
    return 0;
}

/* Lines reach inih without their indentation, which it would take for the rest of the value before. */
static char *next_line(char *out, int capacity, void *stream)
{
    reader *r = stream;
    char *line = r->failed_line ? NULL : text_file_line(&r->file);
    if (!line)
        return NULL;
    /* Text copied from a web page has no-break spaces. */
    for (char *at = line; (at = strstr(at, "\xC2\xA0"));)
        memset(at, ' ', 2);
    line += strspn(line, " \t");
    bool is_comment = line[0] == ';' || line[0] == '#';
    if (snprintf(out, (size_t)capacity, "%s\n", is_comment ? "" : line) < capacity - 1)
        return out;
    char cause[64];
    snprintf(cause, sizeof cause, "longer than the limit of %d bytes", capacity - 3);
    fail(r, "", cause);
    return NULL;
}

static int note_key(reader *r, const char *key)
{
    char *name = help_flag_name(r->seen[r->seen_count].name, sizeof r->seen[0].name, key);
    for (size_t i = 0; i < r->seen_count; i++) {
        if (strcasecmp(r->seen[i].name, name) == 0) {
            char cause[64];
            snprintf(cause, sizeof cause, "already set on line %u", r->seen[i].line);
            return fail(r, key, cause);
        }
    }
    r->seen[r->seen_count].line = r->file.line;
    r->seen_count += r->seen_count + 1 < MAX_KEYS;
    return 1;
}

static int take_pair(void *user, const char *section, const char *key, const char *quoted)
{
    (void)section;
    reader *r = user;
    char copy[MAX_LINE];
    snprintf(copy, sizeof copy, "%s", quoted);
    /* After an empty value, inih leaves the comment in. */
    const char *value = copy[0] == ';' || copy[0] == '#' ? "" : text_unquote(copy);
    roost_error error;
    if (strchr(value, '"') || strstr(value, "\xE2\x80\x9C"))
        return fail(r, key, "quotes must be one straight pair round the whole value");
    if (strcasecmp(key, "version") == 0) {
        if (strcmp(value, FORMAT_VERSION) != 0)
            return fail(r, key, "this release reads version " FORMAT_VERSION " only");
    } else if (roost_settings_set(r->settings, key, value, &error) != ROOST_OK) {
        return fail(r, "", error.message);
    }
    return note_key(r, key);
}

bool settings_file_read(const char *path, roost_settings *settings)
{
#ifdef INIH_SWITCHES
    static char comment_marks[] = ";#";
    ini_max_line = MAX_LINE;
    ini_inline_comment_prefixes = comment_marks;
#endif
    reader r = {.settings = settings};
    if (!text_file_read(&r.file, path, MAX_FILE_MB))
        return false;
    int first_bad = ini_parse_stream(next_line, &r, take_pair, &r);
    free(r.file.bytes);
    if (r.failed_line && (first_bad <= 0 || (unsigned)first_bad == r.failed_line))
        complain(EXIT_BAD_DATA, "%s: line %u: %s", path, r.failed_line, r.cause);
    else if (first_bad)
        complain(EXIT_BAD_DATA, "%s: line %d: expected \"name = value\", a [section] or a comment", path,
                 first_bad);
    return !first_bad && !r.failed_line;
}

#else

bool settings_file_read(const char *path, roost_settings *settings)
{
    (void)settings;
    complain(EXIT_BAD_DATA, "%s: this build reads no settings files, for want of inih; give flags instead",
             path);
    return false;
}

#endif

void settings_file_write(FILE *out, const roost_settings *settings)
{
    fputs("version = " FORMAT_VERSION "\n", out);
    const roost_setting_info *info = NULL;
    for (size_t i = 0; (info = roost_setting_at(i)); i++) {
        char value[512] = "";
        roost_settings_get(settings, info->name, value, sizeof value, NULL);
        const char *quote = info->type == ROOST_SETTING_TEXT ? "\"" : "";
        fprintf(out, "\n; %s\n%s = %s%s%s\n", info->help, info->name, quote, value, quote);
    }
}
