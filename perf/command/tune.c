/* roost tune: tries threads, then permits, and keeps the quickest that holds the budget. */
#include "command.h"
#include "flags/settings_file.h"
#include "json.h"
#include "load/busy_host.h"
#include "output_file.h"
#include "process.h"
#include "storm/run.h"

#include <math.h>

#define TOLERATED_LATE_SHARE 0.01
#define CLEAR_GAIN 0.9    /* a later trial must be this much better, or the difference may be noise */
#define SEARCH_SECONDS 50 /* no trial starts after this */

enum {
    MAX_TRIALS = 16,
    SPARES_TO_TRY = 32,
    TELEPORTS = 4,
    /* Frames: so long that each teleport completes. The idle rest is skipped. */
    TELEPORT_PERIOD = 2000
};

typedef struct trial {
    roost_settings settings; /* with the numbers of workers resolved */
    bool is_finished;
    bool holds_budget;
    double wall_p99, late_share, ms_to_complete, ms_to_full_detail;
} trial;

typedef struct tuner {
    double hz;
    bool wants_json;
    const char *out_path;
    const site *site;
    run_options options;
    double deadline_ms;
    trial trials[MAX_TRIALS];
    size_t count, best;
} tuner;

static bool is_better(const trial *candidate, const trial *best)
{
    if (!candidate->is_finished || candidate->holds_budget != best->holds_budget)
        return candidate->is_finished && candidate->holds_budget;
    if (candidate->holds_budget)
        return candidate->ms_to_complete < best->ms_to_complete * CLEAR_GAIN;
    return candidate->late_share < best->late_share * CLEAR_GAIN;
}

static int try_settings(tuner *t, const roost_settings *settings)
{
    if (is_interrupted() || (t->count && wall_ms() > t->deadline_ms))
        return EXIT_DONE;
    char label[32];
    snprintf(label, sizeof label, "trial %zu", t->count + 1);
    t->options.script.label = label;
    t->options.session.settings = *settings;
    run_result run;
    double began = wall_ms();
    int status = run_once(t->site, &t->options, &run);
    t->options.script.label = NULL;
    /* Trials far slower than the first cannot win, and are given up. */
    if (t->count == 0)
        t->options.session.time_limit_s = 2 + 2 * (wall_ms() - began) / 1000;
    trial *made = &t->trials[t->count];
    *made = (trial){.settings = run.settings,
                    .is_finished = run.is_finished,
                    /* In so short a run, one late frame may be the system's doing. */
                    .holds_budget = run.late_frames <= 1 || run_late_share(&run) <= TOLERATED_LATE_SHARE,
                    .wall_p99 = run.wall.p99,
                    .late_share = run_late_share(&run),
                    .ms_to_complete = run.measured.ms_to_complete,
                    .ms_to_full_detail = run.measured.ms_to_full_detail};
    if (is_better(made, &t->trials[t->best]))
        t->best = t->count;
    t->count++;
    run_free(&run);
    return status;
}

static int search_workers(tuner *t)
{
    static const int32_t counts[] = {1, 2, 3, 4, 6, 8};
    int32_t most = (int32_t)usable_cores() * 2;
    int status = EXIT_DONE;
    for (size_t i = 0; i < sizeof counts / sizeof *counts && counts[i] <= most && !status; i++) {
        roost_settings settings = t->trials[0].settings;
        settings.workers = counts[i];
        if (counts[i] != t->trials[0].settings.workers)
            status = try_settings(t, &settings);
    }
    return status;
}

/* These help only on a busy host and with a slow source. */
static int search_threads(tuner *t)
{
    const host_options *host = &t->site->host;
    roost_settings settings = t->trials[t->best].settings;
    int status = EXIT_DONE;
    if (settings.workers && settings.worker_priority != ROOST_WORKERS_NORMAL && host->busy_threads) {
        settings.worker_priority = ROOST_WORKERS_NORMAL;
        status = try_settings(t, &settings);
    }
    settings = t->trials[t->best].settings;
    if (!status && settings.workers && settings.spare_workers < SPARES_TO_TRY) {
        settings.spare_workers = SPARES_TO_TRY;
        status = try_settings(t, &settings);
    }
    return status;
}

static int search_permits(tuner *t)
{
    static const int32_t counts[] = {ROOST_OFF, 256, 64, 16};
    roost_settings settings = t->trials[t->best].settings;
    int status = EXIT_DONE;
    for (size_t i = 0; i < sizeof counts / sizeof *counts && !status; i++) {
        settings.permits_mailbox = settings.permits_upload = counts[i];
        settings.permits_build = settings.permits_release = counts[i];
        status = try_settings(t, &settings);
    }
    return status;
}

/* So that the first trial does not pay for a cold page cache. */
static int warm_up(const tuner *t)
{
    run_options options = t->options;
    options.mode = MODE_UNBUDGETED;
    options.script.label = "warming up";
    run_result run;
    int status = run_once(t->site, &options, &run);
    run_free(&run);
    return status;
}

static const char *const permit_names[] = {"permits_mailbox", "permits_upload", "permits_build",
                                           "permits_release"};

static void print_table(const tuner *t)
{
    printf("Budget %g ms at %g Hz\n\n", t->trials[0].settings.budget_ms, t->hz);
    puts("                            ------------ permits ------------   wall ms  over 1.5 x  complete  "
         "full detail\n"
         "workers  spare  priority    mailbox   upload    build  release      p99   budget, %     in ms      "
         "  in ms");
    for (const trial *each = t->trials; each < t->trials + t->count; each++) {
        char value[512] = "";
        roost_settings_get(&each->settings, "worker_priority", value, sizeof value, NULL);
        printf("%7d%7d%10s  ", each->settings.workers, each->settings.spare_workers, value);
        for (size_t lane = 0; lane < ROOST_LANE_COUNT; lane++) {
            roost_settings_get(&each->settings, permit_names[lane], value, sizeof value, NULL);
            printf("%9s", value);
        }
        printf("%9.2f%12.1f", each->wall_p99, each->late_share * 100);
        if (each->is_finished)
            printf("%10.0f%13.0f%s\n", each->ms_to_complete, each->ms_to_full_detail,
                   each == &t->trials[t->best] ? "  best" : "");
        else
            printf("%10s\n", "too slow");
    }
    puts(t->trials[t->best].holds_budget
             ? "\nThe best is the quickest that holds the budget; an earlier row wins a near tie."
             : "\nNo trial held the budget, so the best has the fewest late frames. Is the machine busy?");
    if (!t->out_path)
        puts("--out FILE writes it as a settings file.");
}

static void print_json(const tuner *t)
{
    cJSON *root = cJSON_CreateObject();
    cJSON *trials = cJSON_AddArrayToObject(root, "trials");
    for (const trial *each = t->trials; each < t->trials + t->count; each++) {
        cJSON *out = cJSON_CreateObject();
        cJSON_AddItemToArray(trials, out);
        json_add_settings(out, &each->settings);
        cJSON_AddBoolToObject(out, "finished", each->is_finished);
        cJSON_AddBoolToObject(out, "holds_budget", each->holds_budget);
        cJSON_AddNumberToObject(out, "wall_p99_ms", each->wall_p99);
        cJSON_AddNumberToObject(out, "late_share", each->late_share);
        cJSON_AddNumberToObject(out, "ms_to_complete", each->ms_to_complete);
        cJSON_AddNumberToObject(out, "ms_to_full_detail", each->ms_to_full_detail);
    }
    cJSON_AddNumberToObject(root, "best", (double)t->best);
    json_print(root);
}

static int write_best(const tuner *t)
{
    FILE *out = output_open(t->out_path);
    if (!out)
        return EXIT_BAD_DATA;
    fputs("; Written by roost tune. Pass it to --settings.\n", out);
    settings_file_write(out, &t->trials[t->best].settings);
    return output_close(out, t->out_path) ? EXIT_DONE : EXIT_BAD_DATA;
}

static int prepare(void *user, const flags *parsed)
{
    const tuner *t = user;
    if (parsed->settings.budget_ms <= 0)
        return complain(EXIT_BAD_USAGE, "--budget-ms: tune needs a budget to hold");
    return output_check(t->out_path) ? FLAGS_GO_ON : EXIT_BAD_DATA;
}

static int work(void *user, const flags *parsed, const site *where)
{
    tuner *t = user;
    t->site = where;
    t->deadline_ms = wall_ms() + SEARCH_SECONDS * 1000;
    t->options = (run_options){
        .session = {.settings = parsed->settings,
                    .content = parsed->content,
                    .hz = t->hz,
                    .skips_idle = true},
        .script = {.scenario = parsed->tile_count ? SCENARIO_TILES : SCENARIO_TELEPORT,
                   .frames = TELEPORTS * TELEPORT_PERIOD,
                   .period = TELEPORT_PERIOD},
    };
    int status = warm_up(t);
    if (!status)
        status = try_settings(t, &parsed->settings);
    if (!status)
        status = search_workers(t);
    if (!status)
        status = search_threads(t);
    if (!status)
        status = search_permits(t);
    if (status || is_interrupted())
        return status;
    if (t->wants_json)
        print_json(t);
    else
        print_table(t);
    return t->out_path ? write_best(t) : EXIT_DONE;
}

int run_tune(int argc, const char **argv)
{
    tuner t = {.hz = 60};
    const flag_spec own[] = {
        {"out", "FILE", "write the best as a settings file", .text = &t.out_path},
        {"hz", "N", "frames a second (default: 60)", .number = &t.hz, .min = 1, .max = 1e6},
        {"json", NULL, "print one JSON object", .is_on = &t.wants_json},
        {0},
    };
    const flags_usage usage = {
        .program = "roost tune",
        .summary = "Searches worker threads and permits for the quickest loading that holds --budget-ms.\n"
                   "Without --data, it generates a world in a temporary folder.",
        .examples = "  roost tune --budget-ms 1 --out roost.ini\n"
                    "  roost tune --data ~/wow/Data --map azeroth --hz 144 --out roost.ini\n",
        .own = own,
        .shared = FLAGS_ALL | FLAGS_CONTENT,
    };
    return site_run(&(site_task){&usage, prepare, work, &t}, argc, argv);
}
