/* roost soak: one streamer plays the moving scenarios, round after round, and must not grow. */
#include "command.h"
#include "process.h"
#include "storm/script.h"

#include <math.h>
#include <roost/jobs/program.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LEAST_ROUNDS = 4,
    REST_SECONDS = 2,
    THREAD_GAUGE = 3,
    GAUGE_COUNT = 4
};

typedef struct gauge {
    const char *name;
    int decimals;
    double slack; /* growth that is not a leak: tables that reach their size late, the allocator's pages */
} gauge;

static const gauge gauges[GAUGE_COUNT] = {
    {"held MB", 2, 1}, {"resident MB", 1, RESIDENT_SLACK_MB}, {"descriptors", 0, 0}, {"threads", 0, 0}};

typedef struct soak {
    double minutes, hz;
    uint32_t frames;
    session *session;
    scene scenes[SCENARIO_EDIT]; /* of the first round */
    numbers readings[GAUGE_COUNT];
} soak;

static void play_round(soak *k, bool is_first)
{
    session *s = k->session;
    for (int which = 0; which < SCENARIO_EDIT && !s->has_stopped; which++) {
        script *played = script_play(s, &(script_options){.scenario = (scenario)which,
                                                          .frames = k->frames,
                                                          .period = 60,
                                                          .label = scenario_names[which]});
        scene seen = s->has_stopped ? k->scenes[which] : session_scene(s);
        if (is_first)
            k->scenes[which] = seen;
        else if (!scenes_match(&seen, &k->scenes[which]))
            audit_fault(&s->audit, OBJECT_FREE, "differs from that of the first round");
        script_leave(played);
        s->has_stopped |= s->measured.requests.failed > 0;
    }
    progress_clear();
}

static void take_readings(soak *k, double resident_goal)
{
    session *s = k->session;
    /* The storm's own records would pass for a leak. */
    s->measured.wall_ms.count = s->measured.cpu_ms.count = s->measured.frame_numbers.count = 0;
    names_free(&s->measured.messages);
    const double values[GAUGE_COUNT] = {(double)roost_get_stats(s->streamer)->memory_bytes / MEGABYTE,
                                        session_resident_at_rest(s, resident_goal, REST_SECONDS) / MEGABYTE,
                                        (double)rst_os_descriptor_count(), (double)rst_os_thread_count()};
    printf("%7.1f%10u%10llu", (wall_ms() - s->opened_ms) / 60000, s->measured.frames,
           (unsigned long long)s->measured.requests.made);
    for (size_t i = 0; i < GAUGE_COUNT; i++) {
        numbers_add(&k->readings[i], values[i]);
        printf("%13.*f", gauges[i].decimals, values[i]);
    }
    putchar('\n');
    fflush(stdout);
}

/* A leak lifts even the lowest reading of the last quarter over the highest of the first. */
static int judge(const gauge *g, const numbers *readings, double more_slack)
{
    double early = 0;
    double late = INFINITY;
    for (size_t i = 0; i < (readings->count + 3) / 4; i++) {
        early = fmax(early, readings->items[i]);
        late = fmin(late, readings->items[readings->count - 1 - i]);
    }
    if (late <= early + g->slack + more_slack)
        return EXIT_DONE;
    return complain(EXIT_BAD_DATA, "%s grew from %.*f to %.*f", g->name, g->decimals, early, g->decimals,
                    late);
}

/* Spare workers, and the second set of a busy host, come and go with the load. */
static uint32_t passing_threads(const session *s, const roost_settings *settings)
{
    const roost_stats *stats = roost_get_stats(s->streamer);
    return stats->spare_workers + (settings->worker_priority == ROOST_WORKERS_AUTO ? stats->workers : 0);
}

static void play_rounds(soak *k)
{
    session *s = k->session;
    double resident_goal = session_resident(s) + RESIDENT_SLACK_MB * MEGABYTE;
    printf("%7s%10s%10s", "minutes", "frames", "requests");
    for (size_t i = 0; i < GAUGE_COUNT; i++)
        printf("%13s", gauges[i].name);
    putchar('\n');
    for (int round = 0; round < LEAST_ROUNDS || wall_ms() - s->opened_ms < k->minutes * 60000; round++) {
        play_round(k, round == 0);
        if (s->has_stopped)
            return;
        take_readings(k, resident_goal);
    }
}

static int work(void *user, const flags *parsed, const site *where)
{
    soak *k = user;
    session *s = k->session = session_open(where, &(session_options){.settings = parsed->settings,
                                                                     .content = parsed->content,
                                                                     .hz = k->hz,
                                                                     .skips_idle = true});
    if (!s)
        return EXIT_BAD_DATA;
    play_rounds(k);
    uint32_t thread_slack = passing_threads(s, &parsed->settings);
    session_close(s);
    int status = session_verdict(s);
    if (s->measured.requests.failed)
        status = complain(EXIT_BAD_DATA, "%s", s->measured.first_failure.message);
    for (size_t i = 0; i < GAUGE_COUNT; i++) {
        if (!s->has_stopped)
            status |= judge(&gauges[i], &k->readings[i], i == THREAD_GAUGE ? thread_slack : 0);
        free(k->readings[i].items);
    }
    if (status == EXIT_DONE && !s->has_stopped)
        puts("Memory, descriptors and threads stayed flat, and every round ended on the same scenes.");
    measures_free(&s->measured);
    free(s);
    return status;
}

int run_soak(int argc, const char **argv)
{
    soak k = {.minutes = 20, .hz = 240, .frames = 600};
    const flag_spec own[] = {
        {"minutes", "N", "how long; four rounds at least (default: 20)", .number = &k.minutes, .max = 10080},
        {"frames", "N", "of each scenario in a round (default: 600)", .whole = &k.frames, .min = 1,
         .max = 1e6},
        {"hz", "N", "frames a second (default: 240)", .number = &k.hz, .min = 1, .max = 1e6},
        {0},
    };
    const flags_usage usage = {
        .program = "roost soak",
        .summary = "Plays the four moving scenarios over and over in one streamer, and fails if memory,\n"
                   "descriptors or threads grow. Without --data, it generates a world in a temporary folder.",
        .examples = "  roost soak --minutes 5 --workers 4\n",
        .own = own,
        .shared = FLAGS_ALL | FLAGS_CONTENT,
    };
    return site_run(&(site_task){&usage, NULL, work, &k}, argc, argv);
}
