#include <roost/roost.h>
#include <stdio.h>

static roost_code create_batch(void *user, const roost_batch_info *info, roost_object *batch)
{
    *(unsigned *)user += info->count; /* a renderer would copy info->transforms to the GPU */
    return ROOST_OK;
}

static void on_log(void *user, const roost_message *message)
{
    fprintf(stderr, "%s\n", message->text);
}

int main(int argc, char **argv)
{
    const char *data = argc > 1 ? argv[1] : "world"; /* made by: roost generate world */
    unsigned instances = 0;
    roost_renderer renderer = {.size = sizeof renderer, .user = &instances, .create_batch = create_batch};
    roost_desc desc = {.size = sizeof desc,
                       .data_paths = &data,
                       .data_path_count = 1,
                       .renderer = &renderer,
                       .on_log = on_log};
    roost_tile_desc tile = {.size = sizeof tile, .map = "storm", .col = 32, .row = 32};
    roost_streamer *streamer = NULL;
    roost_error error;
    if (roost_create(&desc, &streamer, &error) || roost_request_tile(streamer, &tile, NULL, &error)) {
        fprintf(stderr, "%s\n", error.message);
        roost_destroy(streamer);
        return 1;
    }
    while (!roost_frame(streamer)->is_settled) /* each call keeps to a budget: 2 ms by default */
        roost_await_work(streamer, 16);        /* a renderer would draw here instead */
    printf("%u instances\n", instances);
    roost_destroy(streamer);
    return instances == 0;
}
