/* --script: input from a file or a pipe, in place of a person. Time passes only when the script says so. */
#include "viewer.h"

#include <errno.h>
#include <roost/jobs/program.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_LINE 4096
#define RELOAD_PATIENCE_MS 60000
#define RELOAD_POLL_MS 5

typedef struct script {
    viewer *app;
    bool is_button_down;
    uint32_t reloads_awaited;
} script;

/* Each command returns NULL, or what is wrong. */
typedef const char *(*command)(script *run, const char *argument);

static void look(viewer *app)
{
    frame_look(app, app->wishes.width, app->wishes.height);
}

static const char *point(script *run, const char *argument)
{
    double at[2];
    if (!options_read_numbers(argument, at, 2))
        return "it needs X,Y";
    const controls *input = &run->app->input;
    SDL_Event event = {.motion = {.type = SDL_MOUSEMOTION,
                                  .state = run->is_button_down ? SDL_BUTTON_LMASK : 0,
                                  .x = (int)at[0],
                                  .y = (int)at[1],
                                  .xrel = (int)at[0] - input->x,
                                  .yrel = (int)at[1] - input->y}};
    controls_handle(run->app, &event);
    return NULL;
}

static const char *use_button(script *run, bool is_down)
{
    SDL_Event event = {
        .button = {.type = is_down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP, .button = SDL_BUTTON_LEFT}};
    run->is_button_down = is_down;
    look(run->app);
    controls_handle(run->app, &event);
    return NULL;
}

static const char *press(script *run, const char *argument)
{
    return use_button(run, true);
}

static const char *release(script *run, const char *argument)
{
    return use_button(run, false);
}

static bool take_prefix(const char **text, const char *prefix)
{
    bool has_it = SDL_strncasecmp(*text, prefix, strlen(prefix)) == 0;
    *text += has_it ? strlen(prefix) : 0;
    return has_it;
}

static const char *key(script *run, const char *argument)
{
    SDL_Event event = {.key = {.type = SDL_KEYDOWN}};
    if (take_prefix(&argument, "ctrl+"))
        event.key.keysym.mod |= KMOD_LCTRL;
    if (take_prefix(&argument, "shift+"))
        event.key.keysym.mod |= KMOD_LSHIFT;
    event.key.keysym.sym = SDL_GetKeyFromName(argument);
    if (event.key.keysym.sym == SDLK_UNKNOWN)
        return "there is no such key";
    controls_handle(run->app, &event);
    return NULL;
}

static const char *frame(script *run, const char *argument)
{
    double elapsed_ms = 0;
    if (*argument && !(options_read_numbers(argument, &elapsed_ms, 1) && elapsed_ms >= 0))
        return "it needs a time in milliseconds, or nothing";
    stream_frame(run->app);
    frame_advance(run->app, elapsed_ms);
    look(run->app);
    return NULL;
}

static const char *settle(script *run, const char *argument)
{
    stream_settle(run->app);
    look(run->app);
    return NULL;
}

static const char *await_reload(script *run, const char *argument)
{
    viewer *app = run->app;
    for (int waited_ms = 0; app->reloads == run->reloads_awaited; waited_ms += RELOAD_POLL_MS) {
        if (waited_ms >= RELOAD_PATIENCE_MS)
            return "nothing was reloaded for a minute";
        SDL_Delay(RELOAD_POLL_MS);
        stream_frame(app);
    }
    settle(run, argument);
    run->reloads_awaited = app->reloads;
    return NULL;
}

static const char *report(script *run, const char *argument)
{
    viewer *app = run->app;
    char counts[192], selection[1024];
    frame_draw(app, app->wishes.width, app->wishes.height);
    frame_describe_counts(app, counts, sizeof counts);
    editor_describe(&app->edit, selection, sizeof selection);
    printf("picture %016llx; %s%s%s\n",
           (unsigned long long)window_hash_pixels(app->wishes.width, app->wishes.height), counts,
           *selection ? "; " : "", selection);
    return fflush(stdout) == 0 ? NULL : strerror(errno);
}

static const char *screenshot(script *run, const char *argument)
{
    viewer *app = run->app;
    if (!*argument)
        return "it needs the name of a file";
    frame_draw(app, app->wishes.width, app->wishes.height);
    if (app->wishes.overlay)
        frame_draw_overlay(app, "");
    app->has_failed |= !window_save_png(argument, app->wishes.width, app->wishes.height);
    return NULL;
}

static const char *run_line(script *run, const char *line)
{
    static const struct {
        const char *name;
        command action;
    } commands[] = {{"point", point},   {"press", press},           {"release", release},
                    {"key", key},       {"frame", frame},           {"settle", settle},
                    {"report", report}, {"screenshot", screenshot}, {"await-reload", await_reload}};
    size_t length = strcspn(line, " ");
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        if (strlen(commands[i].name) == length && memcmp(line, commands[i].name, length) == 0)
            return commands[i].action(run, line + length + strspn(line + length, " "));
    return !*line || *line == '#' ? NULL : "there is no such command";
}

static int run_lines(viewer *app, FILE *file)
{
    script run = {.app = app};
    char line[LONGEST_LINE], shown[80];
    for (unsigned number = 1; !app->has_failed && !app->input.wants_quit && fgets(line, sizeof line, file);
         number++) {
        bool is_whole = strchr(line, '\n') || feof(file);
        line[strcspn(line, "\r\n")] = '\0';
        const char *fault = is_whole ? run_line(&run, line) : "the line is too long";
        if (fault)
            return complain(EXIT_BAD_DATA, "%s:%u: %s: %s", app->wishes.script, number,
                            roost_printable(shown, sizeof shown, line), fault);
    }
    if (ferror(file))
        return complain(EXIT_BAD_DATA, "%s: %s", app->wishes.script, strerror(errno));
    return app->has_failed ? EXIT_BAD_DATA : EXIT_DONE;
}

int run_script(viewer *app)
{
    const char *path = app->wishes.script;
    FILE *file = strcmp(path, "-") == 0 ? stdin : rst_os_fopen(path, "r");
    if (!file)
        return complain(EXIT_BAD_DATA, "%s: %s", path, strerror(errno));
    stream_settle(app);
    frame_advance(app, app->wishes.time_ms);
    look(app);
    int status = run_lines(app, file);
    if (file != stdin)
        fclose(file);
    return status;
}
