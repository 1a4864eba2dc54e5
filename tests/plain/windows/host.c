#include "host.h"

#include <locale.h>

#define LOST_WAKE_MS 120000

static void count_event(void *user, const roost_event *event)
{
    host *self = user;
    if (event->type == ROOST_EVENT_FAILED)
        (void)fprintf(stderr, "%s\n", event->message);
    REQUIRE(event->type != ROOST_EVENT_FAILED && event->type <= ROOST_EVENT_OUTDATED);
    self->events[event->type]++;
}

void host_init(host *self)
{
    *self = (host){
        .desc = {
            .size = sizeof self->desc, .settings = &self->settings, .user = self, .on_event = count_event}};
    roost_settings_init(&self->settings, sizeof self->settings);
    self->settings.workers = 1;
}

void host_start(host *self, const char *data_path)
{
    roost_desc desc = self->desc;
    desc.data_paths = &data_path;
    desc.data_path_count = data_path != NULL;
    REQUIRE(roost_create(&desc, &self->streamer, NULL) == ROOST_OK);
}

void host_await(host *self, roost_event_type type)
{
    for (unsigned before = self->events[type]; self->events[type] == before; self->frames++) {
        REQUIRE(WaitForSingleObject(roost_wake_handle(self->streamer), LOST_WAKE_MS) == WAIT_OBJECT_0);
        roost_frame(self->streamer);
        if (!self->settings.workers)
            roost_run_jobs(self->streamer, UINT32_MAX);
    }
}

void host_ask_texture(host *self, const char *path)
{
    roost_texture_desc texture = {.size = sizeof texture, .path = path, .pixels = true};
    REQUIRE(roost_request_texture(self->streamer, &texture, NULL, NULL) == ROOST_OK);
    host_await(self, ROOST_EVENT_COMPLETE);
}

void save_texture(const char *folder, const char *path, uint32_t width)
{
    REQUIRE(gen_save_and_free(folder, path, gen_blp(&(gen_image){.encoding = GEN_RAW, .width = width})));
}

static void settings_keep_their_point_in_any_locale(void)
{
    char text[32];
    REQUIRE(setlocale(LC_ALL, "French") && snprintf(text, sizeof text, "%.1f", 1.5) == 3 && text[1] == ',');
    roost_settings settings;
    roost_settings_init(&settings, sizeof settings);
    REQUIRE(roost_settings_set(&settings, "budget_ms", "1,5", NULL) == ROOST_INVALID);
    REQUIRE(roost_settings_set(&settings, "budget_ms", "1.5", NULL) == ROOST_OK && settings.budget_ms == 1.5);
    REQUIRE(roost_settings_get(&settings, "budget_ms", text, sizeof text, NULL) == ROOST_OK &&
            strcmp(text, "1.5") == 0);
    REQUIRE(setlocale(LC_ALL, "C"));
}

int main(void)
{
    settings_keep_their_point_in_any_locale();
    check_paths();
    check_threads();
    puts("Paths, archives, threads and waking work as Windows has them.");
    return 0;
}
