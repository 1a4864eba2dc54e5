/* The host's animation provider. */
#include "runtime/host/host.h"

#include <poll.h>

#define PROTOTYPE 77

static roost_code reply;
static unsigned requests, polls, given, released;

static roost_code respond(roost_object *prototype)
{
    *prototype = reply == ROOST_OK ? PROTOTYPE : 0;
    given += reply == ROOST_OK;
    return reply;
}

static roost_code on_request(void *user, const char *path, roost_object *prototype)
{
    (void)user;
    (void)path;
    requests++;
    return respond(prototype);
}

static roost_code on_poll(void *user, const char *path, roost_object *prototype)
{
    (void)user;
    (void)path;
    polls++;
    return respond(prototype);
}

static void on_release(void *user, roost_object prototype)
{
    (void)user;
    REQUIRE(prototype == PROTOTYPE && !placed(INSTANCE, TREE));
    released++;
}

static roost_animation_provider provider = {
    .size = sizeof provider, .allow = "*", .request = on_request, .poll = on_poll, .release = on_release};

static void set_up(void)
{
    host_set_up();
    host.desc.provider = &provider;
}

static void tear_down(void)
{
    host_tear_down();
    REQUIRE(released == given);
}

TestSuite(cached_observer, .init = set_up, .fini = tear_down, .timeout = 120);

Test(cached_observer, is_asked_once_for_a_path_and_spares_the_read)
{
    set("debug", "on");
    place(2, TREE);
    completed(place(2, TREE));
    cr_assert(requests == 1 && !polls && gpu.live[INSTANCE] == 4 && !opens_of(TREE) && !host.message_count);
    const roost_instance_info *instance = &live_one(INSTANCE, 0)->instance;
    cr_assert(instance->prototype == PROTOTYPE && !instance->asset && !instance->playback);
    cr_assert_neq(instance->phase, live_one(INSTANCE, 1)->instance.phase);
}

Test(cached_observer, native_comes_first_and_is_not_overtaken_while_it_loads)
{
    completed(place(1, BIRD));
    cr_assert(!requests && live_one(INSTANCE, 0)->instance.asset);
}

Test(cached_observer, follows_a_native_candidate_that_is_static_only_or_missing)
{
    set("animate", "*");
    completed(place(1, TREE, "absent.m2"));
    cr_assert(requests == 2 && gpu.live[INSTANCE] == 2 && opens_of(TREE) == 1);
    cr_assert(live_one(INSTANCE, 0)->instance.prototype && live_one(INSTANCE, 1)->instance.prototype);
}

Test(cached_observer, none_falls_through_to_static_and_is_remembered)
{
    reply = ROOST_NOT_FOUND;
    release(completed(place(2, TREE))->request);
    settle();
    completed(place(2, TREE));
    cr_assert(requests == 1 && placed(BATCH, TREE) == 2 && !host.message_count);
}

Test(cached_observer, models_outside_its_lists_never_wait_for_it)
{
    put_model("dead_tree.m2", gen_static_model(264, BARK, 1));
    put_model("rock.m2", gen_static_model(264, BARK, 1));
    provider.allow = "TREE";
    provider.deny = "dead";
    reply = ROOST_NOT_NOW;
    roost_request tile = place(1, TREE, "dead_tree.m2", "rock.m2");
    cr_assert_eq(roost_finish(streamer(), ROOST_OFF), ROOST_NOT_NOW);
    cr_assert(requests == 1 && placed(BATCH, NULL) == 2 && !opens_of(TREE));
    const roost_status *status = roost_get_status(streamer(), tile);
    cr_assert_eq(status->waits_for, ROOST_WAIT_PROVIDER);
    cr_assert_str_eq(status->path, TREE);
}

Test(cached_observer, a_pending_path_is_polled_once_a_frame)
{
    reply = ROOST_NOT_NOW;
    roost_request tile = place(1, TREE, "rock.m2");
    frames(3);
    unsigned before = polls;
    frames(5);
    cr_assert(requests == 2 && polls == before + 10);
    reply = ROOST_OK;
    cr_assert_eq(completed(tile)->report->placements.materialized, 2);
}

Test(cached_observer, one_that_notifies_is_polled_only_then)
{
    provider.notifies = true;
    reply = ROOST_NOT_NOW;
    roost_request tile = place(1, TREE);
    frames(5);
    reply = ROOST_OK;
    roost_notify_provider(streamer(), "other.m2");
    roost_notify_provider(streamer(), "../tree.m2");
    frames(5);
    cr_assert_eq(polls, 0);
    roost_notify_provider(streamer(), "Tree.MDX");
    completed(tile);
    roost_notify_provider(streamer(), TREE);
    settle();
    cr_assert(polls == 1 && gpu.live[INSTANCE] == 1);
}

Test(cached_observer, a_prototype_goes_back_once_after_its_instances)
{
    release(completed(place(3, TREE))->request);
    settle();
    cr_assert_eq(released, 0);
    roost_trim(streamer());
    settle();
    cr_assert_eq(released, 1);
}

Test(cached_observer, a_prototype_that_arrives_after_a_cancel_goes_back)
{
    set("cache_mb", "0");
    reply = ROOST_NOT_NOW;
    roost_request tile = place(1, TREE);
    frames(3);
    release(tile);
    frames(3);
    reply = ROOST_OK;
    frames(3);
    cr_assert(given == 1 && released == 1 && !gpu.calls[INSTANCE]);
}

Test(cached_observer, destroying_polls_a_last_time)
{
    provider.notifies = true;
    reply = ROOST_NOT_NOW;
    place(1, TREE);
    frames(3);
    reply = ROOST_OK;
    cr_assert_eq(host_stop(), 0);
    cr_assert(polls == 1 && released == 1);
}

Test(cached_observer, pending_without_a_poll_means_none)
{
    provider.poll = NULL;
    reply = ROOST_NOT_NOW;
    completed(place(1, TREE));
    cr_assert_eq(placed(BATCH, TREE), 1);
}

Test(cached_observer, needs_an_allow_list_and_a_request)
{
    roost_error error;
    provider.request = NULL;
    expect_failure(roost_create(&host.desc, &host.streamer, &error), ROOST_INVALID, error, "request");
    provider.allow = NULL;
    expect_failure(roost_create(&host.desc, &host.streamer, &error), ROOST_INVALID, error, "allow");
}

Test(cached_observer, a_sleeping_host_is_kept_awake_while_the_provider_must_be_polled)
{
    struct pollfd wake = {.fd = roost_wake_fd(streamer()), .events = POLLIN};
    reply = ROOST_NOT_NOW;
    place(1, TREE);
    frames(10);
    cr_assert_eq(poll(&wake, 1, 0), 1);
    reply = ROOST_OK;
    settle();
    cr_assert_eq(poll(&wake, 1, 0), 0);
}
