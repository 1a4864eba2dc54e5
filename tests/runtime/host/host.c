#include "host.h"

#include <stdio.h>

#define MOST_FRAMES 200000U

test_host host;

static void hear_event(void *user, const roost_event *event)
{
    REQUIRE(user == &host && is_main_thread());
    host.unanswered -= event->type <= ROOST_EVENT_CANCELLED;
    if (host.event_count++ < HOST_KEPT) {
        heard_event *heard = &host.events[host.event_count - 1];
        (void)snprintf(heard->path, sizeof heard->path, "%s", event->path);
        (void)snprintf(heard->message, sizeof heard->message, "%s", event->message);
        heard->tile = event->tile ? *event->tile : (roost_tile){0};
        heard->event = *event;
        heard->event.path = heard->path;
        heard->event.message = heard->message;
        heard->event.tile = event->tile ? &heard->tile : NULL;
    }
    if (host.on_event)
        host.on_event(event);
}

static void hear_message(void *user, const roost_message *message)
{
    REQUIRE(user == &host && is_main_thread());
    if (host.message_count++ < HOST_KEPT) {
        heard_message *heard = &host.messages[host.message_count - 1];
        heard->level = message->level;
        (void)snprintf(heard->text, sizeof heard->text, "%s", message->text);
    }
}

static uint64_t read_clock(void *user)
{
    REQUIRE(user == &host && is_main_thread());
    host.clock_reads++;
    return host.now_ns;
}

void host_set_up(void)
{
    host.source = source_set_up();
    host.renderer = renderer_callbacks();
    roost_settings_init(&host.settings, sizeof host.settings);
    host.settings.workers = 0;
    host.settings.worker_priority = ROOST_WORKERS_NORMAL;
    host.desc = (roost_desc){.size = sizeof host.desc,
                             .source = &host.source,
                             .settings = &host.settings,
                             .renderer = &host.renderer,
                             .user = &host,
                             .on_event = hear_event,
                             .on_log = hear_message,
                             .clock_ns = read_clock};
}

uint64_t host_stop(void)
{
    unblock_files();
    uint64_t held = roost_destroy(host.streamer);
    host.streamer = NULL;
    return held;
}

void host_tear_down(void)
{
    REQUIRE(host_stop() == 0);
    REQUIRE(host.unanswered == 0);
    renderer_tear_down();
    source_tear_down();
}

roost_streamer *streamer(void)
{
    roost_error error = {0};
    if (!host.streamer)
        cr_assert_eq(roost_create(&host.desc, &host.streamer, &error), ROOST_OK, "%s", error.message);
    return host.streamer;
}

const roost_stats *stats(void)
{
    return roost_get_stats(streamer());
}

void set(const char *name, const char *value)
{
    roost_error error = {0};
    cr_assert_eq(roost_settings_set(&host.settings, name, value, &error), ROOST_OK, "%s", error.message);
    if (host.streamer)
        cr_assert_eq(roost_configure(host.streamer, &host.settings, &error), ROOST_OK, "%s", error.message);
}

const roost_frame_report *frame(void)
{
    host.frame_count++;
    const roost_frame_report *report = roost_frame(streamer());
    if (!host.settings.workers)
        roost_run_jobs(streamer(), UINT32_MAX);
    return report;
}

void frames(unsigned count)
{
    while (count--)
        frame();
}

void settle(void)
{
    if (host.settings.workers)
        cr_assert_eq(roost_finish(streamer(), ROOST_OFF), ROOST_OK);
    for (unsigned count = 0; !frame()->is_settled; count++) {
        REQUIRE(count < MOST_FRAMES);
        host.now_ns += stats()->pending_jobs ? 0 : 1000 * US; /* so that retries come due */
    }
}

/* What every request call fills. */
static roost_request handle;
static roost_error refusal;

static roost_request asked(roost_code code)
{
    if (code != ROOST_OK)
        cr_assert_fail("%s", refusal.message);
    host.unanswered++;
    return handle;
}

roost_request ask_model(const char *path)
{
    roost_model_desc desc = {.size = sizeof desc, .path = path};
    return asked(roost_request_model(streamer(), &desc, &handle, &refusal));
}

roost_request ask_with_all_sequences(const char *path)
{
    roost_model_desc desc = {.size = sizeof desc, .path = path, .all_sequences = true};
    return asked(roost_request_model(streamer(), &desc, &handle, &refusal));
}

roost_request ask_pixels(const char *path)
{
    roost_texture_desc desc = {.size = sizeof desc, .path = path, .pixels = true};
    return asked(roost_request_texture(streamer(), &desc, &handle, &refusal));
}

roost_request ask_texture(const char *path)
{
    roost_texture_desc desc = {.size = sizeof desc, .path = path};
    return asked(roost_request_texture(streamer(), &desc, &handle, &refusal));
}

roost_request ask_tile(int32_t col, int32_t row)
{
    roost_tile_desc desc = {.size = sizeof desc, .map = MAP, .col = col, .row = row};
    return asked(roost_request_tile(streamer(), &desc, &handle, &refusal));
}

roost_request ask_job(roost_job_desc desc)
{
    desc.size = sizeof desc;
    return asked(roost_request_job(streamer(), &desc, &handle, &refusal));
}

roost_request ask_placements(roost_placements_desc desc)
{
    desc.size = sizeof desc;
    return asked(roost_request_placements(streamer(), &desc, &handle, &refusal));
}

roost_request place_list(uint32_t count, const char *const *paths)
{
    uint32_t path_count = 0;
    while (paths[path_count])
        path_count++;
    roost_placement *placements = calloc((size_t)count * path_count + 1, sizeof *placements);
    REQUIRE(placements);
    for (uint32_t i = 0; i < count * path_count; i++)
        placements[i] = (roost_placement){
            {{1, 0, 0, (float)(i % count), 0, 1, 0, 0, 0, 0, 1, 0}}, {.id = i % count}, i / count};
    roost_request request = ask_placements((roost_placements_desc){.model_paths = paths,
                                                                   .placements = placements,
                                                                   .model_path_count = path_count,
                                                                   .placement_count = count * path_count});
    free(placements);
    return request;
}

void release(roost_request request)
{
    REQUIRE(roost_release(streamer(), request) == ROOST_OK);
}

void release_at_once(const roost_event *event)
{
    release(event->request);
}

static unsigned kept(unsigned count)
{
    return count < HOST_KEPT ? count : HOST_KEPT;
}

const roost_event *event_of(roost_request request)
{
    for (unsigned i = kept(host.event_count); i--;)
        if (host.events[i].event.request.id == request.id)
            return &host.events[i].event;
    return NULL;
}

static const roost_event *settled_event_of(roost_request request)
{
    settle();
    const roost_event *event = event_of(request);
    REQUIRE(event);
    return event;
}

const roost_event *completed(roost_request request)
{
    const roost_event *event = settled_event_of(request);
    cr_assert(event->type == ROOST_EVENT_COMPLETE && event->code == ROOST_OK, "%s: %s",
              roost_code_name(event->code), event->message);
    return event;
}

void expect_failed(roost_request request, roost_code code, const char *words)
{
    const roost_event *event = settled_event_of(request);
    cr_assert(event->type == ROOST_EVENT_FAILED && event->code == code && strstr(event->message, words),
              "wanted %s with \"%s\", and got %s: %s", roost_code_name(code), words,
              roost_code_name(event->code), event->message);
}

unsigned count_events(roost_event_type type)
{
    unsigned count = 0;
    for (unsigned i = 0; i < kept(host.event_count); i++)
        count += host.events[i].event.type == type;
    return count;
}

unsigned count_messages(roost_log_level level, const char *words)
{
    unsigned count = 0;
    for (unsigned i = 0; i < kept(host.message_count); i++)
        count += host.messages[i].level == level && strstr(host.messages[i].text, words);
    return count;
}
