/* roost storm: plays one scenario in each mode, and reports them side by side. */
#include "command.h"
#include "output_file.h"
#include "process.h"
#include "report/report.h"
#include "storm/ground.h"

#include <stdlib.h>

enum {
    NO_SCENARIO = -1,
    NO_WAY = -1,
    EDIT_BY_REPLACING = 1
};

static const char *const edit_ways[] = {"update", "replace", NULL};

typedef struct storm {
    int scenario, mode, edit_by;
    uint32_t frames, period, sync_loads;
    tile_coord at;
    double hz, rest_s;
    bool skips_idle, wants_json;
    const char *plot_path, *trace_path;
} storm;

static int prepare(void *user, const flags *parsed)
{
    storm *st = user;
    if (parsed->tile_count && st->scenario != NO_SCENARIO)
        return complain(EXIT_BAD_USAGE, "--scenario: cannot go with --tile, which is a scenario of its own");
    if (st->scenario == SCENARIO_STAND && st->at.col == ROOST_NO_TILE)
        return complain(EXIT_BAD_USAGE, "--at: needed with --scenario stand; it names the tile, as COL,ROW");
    if (st->scenario != SCENARIO_STAND && st->at.col != ROOST_NO_TILE)
        return complain(EXIT_BAD_USAGE, "--at: goes only with --scenario stand");
    if (st->scenario != SCENARIO_EDIT && st->edit_by != NO_WAY)
        return complain(EXIT_BAD_USAGE, "--edit-by: goes only with --scenario edit");
    if (st->scenario == NO_SCENARIO)
        st->scenario = parsed->tile_count ? SCENARIO_TILES : SCENARIO_TELEPORT;
    return output_check(st->plot_path) && output_check(st->trace_path) ? FLAGS_GO_ON : EXIT_BAD_DATA;
}

static bool write_file(const report *r, const char *path, void (*write)(const report *, FILE *))
{
    FILE *out = path ? output_open(path) : NULL;
    if (!out)
        return !path;
    write(r, out);
    return output_close(out, path);
}

static int judge(const report *r)
{
    int status = EXIT_DONE;
    const run_result *first = r->runs;
    if (first->measured.requests.failed)
        status = complain(EXIT_BAD_DATA, "%s", first->measured.first_failure.message);
    for (const run_result *run = first; run < first + r->run_count; run++) {
        if (spans_overflowed(run->spans))
            complain(status, "%s: a thread's spans passed 256 MB, so the trace and the reads are cut short",
                     mode_names[run->mode]);
        if (!scenes_match(&run->scene, &first->scene))
            status = complain(EXIT_BAD_DATA, "audit failed: %s ended on another scene than %s",
                              mode_names[run->mode], mode_names[first->mode]);
    }
    return status;
}

static int publish(const storm *st, const report *r)
{
    if (st->wants_json)
        report_json(r);
    else
        report_table(r);
    fflush(stdout);
    bool has_plot = write_file(r, st->plot_path, report_plot);
    bool has_trace = write_file(r, st->trace_path, report_trace);
    int status = judge(r);
    return has_plot && has_trace ? status : EXIT_BAD_DATA;
}

static edit_script *plan_edits(const site *where)
{
    route *planned = or_exit(malloc(sizeof *planned));
    route_plan(planned, where);
    edit_script *edits = edits_plan(where, &planned->blocks[0]);
    free(planned);
    return edits;
}

static int work(void *user, const flags *parsed, const site *where)
{
    const storm *st = user;
    script_options script = {.scenario = (scenario)st->scenario, .frames = st->frames, .period = st->period};
    bool stands = st->scenario == SCENARIO_STAND;
    if (stands && !ground_find_middle(where, &parsed->settings, st->at, script.spot))
        return EXIT_BAD_DATA;
    if (st->scenario == SCENARIO_EDIT && !(script.edits = plan_edits(where)))
        return EXIT_BAD_DATA;
    session_options session = {.settings = parsed->settings,
                               .content = parsed->content,
                               .is_editable = script.edits != NULL,
                               .replaces_batches = st->edit_by == EDIT_BY_REPLACING,
                               .hz = st->hz,
                               .skips_idle = st->skips_idle};
    run_result runs[MODE_COUNT];
    report r = {.map = where->map,
                .is_generated = !parsed->data_path_count,
                .scenario = parsed->tile_count ? "tiles" : scenario_names[st->scenario],
                .content = parsed->content,
                .host = where->host,
                .camera = stands ? script.spot : NULL,
                .hz = st->hz,
                .runs = runs};
    int status = EXIT_DONE;
    for (int mode = 0; mode < MODE_COUNT && status == EXIT_DONE && !is_interrupted(); mode++) {
        if (st->mode != MODE_COUNT && st->mode != mode)
            continue;
        script.label = mode_names[mode];
        run_options options = {
            .mode = (storm_mode)mode,
            .session = session,
            .script = script,
            .sync_loads = st->sync_loads,
            .traces = st->trace_path != NULL,
            .rest_s = st->rest_s,
        };
        status = run_once(where, &options, &runs[r.run_count++]);
    }
    if (status == EXIT_DONE && r.run_count && !is_interrupted()) {
        status = publish(st, &r);
        if (script.edits && !edits_match_fresh_streamer(script.edits, &session, &runs[0].scene))
            status = complain(EXIT_BAD_DATA,
                              "audit failed: a new streamer makes another scene of the edited placements");
    }
    edits_free(script.edits);
    for (size_t i = 0; i < r.run_count; i++)
        run_free(&runs[i]);
    return status;
}

int run_storm(int argc, const char **argv)
{
    storm st = {.scenario = NO_SCENARIO,
                .mode = MODE_COUNT,
                .edit_by = NO_WAY,
                .frames = 300,
                .period = 60,
                .sync_loads = 16,
                .at = {ROOST_NO_TILE, ROOST_NO_TILE},
                .hz = 60};
    const flag_spec own[] = {
        {"scenario", "NAME", "what happens, without --tile (default: teleport)", .choice = &st.scenario,
         .choices = scenario_names},
        {"at", "COL,ROW", "the tile of --scenario stand", .tile = &st.at},
        {"edit-by", "NAME", "how the renderer takes the moves of --scenario edit (default: update)",
         .choice = &st.edit_by, .choices = edit_ways},
        {"mode", "NAME", "how it loads (default: all)", .choice = &st.mode, .choices = mode_names},
        {"sync-loads", "N|off", "file loads a frame in the sync mode (default: 16)", .whole = &st.sync_loads,
         .min = 1, .max = 1e6, .unlimited = "off"},
        {"frames", "N", "frames before settling (default: 300)", .whole = &st.frames, .min = 1, .max = 1e7},
        {"hz", "N", "frames a second (default: 60)", .number = &st.hz, .min = 1, .max = 1e6},
        {"period", "N",
         "frames for a teleport, three tiles of flight, a border crossing or a drag (default: 60)",
         .whole = &st.period, .min = 2, .max = 1e6},
        {"skip-idle", NULL, "do not pause while nothing is loading", .is_on = &st.skips_idle},
        {"rest", "SECONDS", "wait this long at most for resident memory to come back (default: 0)",
         .number = &st.rest_s, .max = 3600},
        {"json", NULL, "print one JSON object", .is_on = &st.wants_json},
        {"plot", "FILE", "draw the frame times as SVG", .text = &st.plot_path},
        {"trace", "FILE", "write a Chrome trace, which Perfetto opens", .text = &st.trace_path},
        {0},
    };
    const flags_usage usage = {
        .program = "roost storm",
        .summary = "Streams tiles into a renderer that copies and audits them, and times each frame.\n"
                   "Without --data, it generates a world in a temporary folder.",
        .examples = "  roost storm --content all --budget-ms 1 --plot frames.svg\n"
                    "  roost storm --scenario flight --mode roost --trace flight.json\n"
                    "  roost storm --content all --weight real --form mpq --texture-streaming on\n"
                    "  roost storm --data ~/wow/Data --map azeroth --tile 32,48 --json\n",
        .own = own,
        .shared = FLAGS_ALL | FLAGS_CONTENT,
    };
    return site_run(&(site_task){&usage, prepare, work, &st}, argc, argv);
}
