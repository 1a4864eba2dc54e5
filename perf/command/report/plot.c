/* One panel for each mode, on the same axes. No text from the user or a file goes into it. */
#include "report.h"

#include <math.h>

enum {
    WIDTH = 880,
    LEFT = 64,
    RIGHT = WIDTH - 92,
    COLUMNS = RIGHT - LEFT,
    TOP = 44,
    CAPTION = 30,
    PANEL = 130,
    STRIP = 22, /* under a panel, for each kind of job */
    BOTTOM = 46
};

typedef struct axes {
    double frames, ms; /* the ends */
    double ms_step;
} axes;

static const char *const colors[MODE_COUNT] = {"#0072b2", "#d55e00", "#8e6bb0"};

/* 1, 2 or 5 times a power of ten, such that at most `ticks` of them cover `range`. */
static double tick_step(double range, double ticks)
{
    double least = range / ticks;
    double power = pow(10, floor(log10(least)));
    if (least > 5 * power)
        return 10 * power;
    return least > 2 * power ? 5 * power : 2 * power;
}

static axes fit_axes(const report *r)
{
    axes a = {.frames = 10, .ms = fmax(r->runs->budget_ms * LATE_FACTOR, 0.1)};
    for (size_t i = 0; i < r->run_count; i++) {
        a.frames = fmax(a.frames, r->runs[i].measured.frames);
        a.ms = fmax(a.ms, r->runs[i].wall.max);
    }
    a.ms_step = tick_step(a.ms, 5);
    a.ms = ceil(a.ms / a.ms_step) * a.ms_step;
    return a;
}

static void draw_grid(FILE *out, const axes *a)
{
    for (int tick = 0; tick * a->ms_step < a->ms * 1.001; tick++) {
        double y = PANEL * (1 - tick * a->ms_step / a->ms);
        fprintf(out, "<path d='M%d %.1fH%d' stroke='#e4e4e4'/>", LEFT, y, RIGHT);
        fprintf(out, "<text x='%d' y='%.1f' text-anchor='end'>%g ms</text>\n", LEFT - 6, y + 4,
                tick * a->ms_step);
    }
}

/* `heights` are in pixels, one for each bar. */
static void draw_columns(FILE *out, const axes *a, const double *heights, int base, const char *color)
{
    double pitch = COLUMNS / fmin(a->frames, COLUMNS);
    fprintf(out, "<path stroke='%s' stroke-width='%.2f' d='", color, pitch > 4 ? pitch - 1 : pitch);
    for (int bar = 0; bar < COLUMNS; bar++)
        if (heights[bar] > 0)
            fprintf(out, "M%.1f %dv-%.1f", LEFT + (bar + 0.5) * pitch, base, heights[bar]);
    fputs("'/>\n", out);
}

/* Where frames share a pixel, the longest is drawn. */
static void draw_bars(FILE *out, const axes *a, const run_result *run)
{
    const measures *m = &run->measured;
    double longest[COLUMNS] = {0};
    double bars = fmin(a->frames, COLUMNS);
    for (size_t i = 0; i < m->wall_ms.count; i++) {
        size_t bar = (size_t)(m->frame_numbers.items[i] * bars / a->frames);
        longest[bar] = fmax(longest[bar], PANEL * m->wall_ms.items[i] / a->ms);
    }
    draw_columns(out, a, longest, PANEL, colors[run->mode]);
}

/* The jobs of one kind that were under way in each bar's frames. */
typedef struct job_counts {
    span_kind kind;
    double bars, frames;
    double counts[COLUMNS];
    size_t total;
} job_counts;

static void count_job(void *user, uint32_t thread, const span_record *record)
{
    (void)thread;
    job_counts *jobs = user;
    if (span_kind_of(record->name) != jobs->kind)
        return;
    size_t last = (size_t)(record->end_frame * jobs->bars / jobs->frames);
    for (size_t bar = (size_t)(record->begin_frame * jobs->bars / jobs->frames); bar <= last && bar < COLUMNS;
         bar++)
        jobs->counts[bar]++;
    jobs->total++;
}

static void draw_jobs(FILE *out, const axes *a, const run_result *run, span_kind kind)
{
    job_counts jobs = {.kind = kind, .bars = fmin(a->frames, COLUMNS), .frames = a->frames};
    spans_visit(run->spans, count_job, &jobs);
    double most = 1;
    for (int bar = 0; bar < COLUMNS; bar++)
        most = fmax(most, jobs.counts[bar]);
    for (int bar = 0; bar < COLUMNS; bar++)
        jobs.counts[bar] *= (STRIP - 5) / most;
    int base = PANEL + ((int)kind + 1) * STRIP;
    draw_columns(out, a, jobs.counts, base, kind == SPAN_READ ? "#777" : "#009e73");
    fprintf(out, "<text x='%d' y='%d'>%zu %s</text>\n", RIGHT + 6, base, jobs.total,
            kind == SPAN_READ ? "reads" : "refined");
}

static int strip_count(const run_result *run)
{
    return run->settings.texture_streaming ? 2 : 1;
}

static void draw_panel(FILE *out, const axes *a, const run_result *run, int top)
{
    fprintf(out, "<g transform='translate(0 %d)'>\n", top + CAPTION);
    fprintf(out, "<text x='%d' y='-8' font-size='14' font-weight='bold' fill='%s'>%s</text>\n", LEFT,
            colors[run->mode], mode_names[run->mode]);
    fprintf(out,
            "<text x='%d' y='-8' text-anchor='end'>p99 %.2f ms, worst %.2f ms; complete in %.0f ms</text>\n",
            RIGHT, run->wall.p99, run->wall.max, run->measured.ms_to_complete);
    draw_grid(out, a);
    draw_bars(out, a, run);
    for (int strip = 0; strip < strip_count(run); strip++)
        draw_jobs(out, a, run, (span_kind)strip);
    if (run->budget_ms > 0) {
        double y = PANEL * (1 - run->budget_ms / a->ms);
        fprintf(out, "<path d='M%d %.1fH%d' stroke='#111' stroke-dasharray='5 3'/>", LEFT, y, RIGHT);
        fprintf(out, "<text x='%d' y='%.1f'>budget %g ms</text>\n", RIGHT + 6, y + 4, run->budget_ms);
    }
    fputs("</g>\n", out);
}

static void draw_frame_axis(FILE *out, const axes *a, int top)
{
    double step = tick_step(a->frames, 10);
    for (int tick = 0; tick * step <= a->frames; tick++)
        fprintf(out, "<text x='%.1f' y='%d' text-anchor='middle'>%.0f</text>\n",
                LEFT + COLUMNS * tick * step / a->frames, top + 17, tick * step);
    fprintf(out, "<text x='%d' y='%d' text-anchor='middle'>frame</text>\n", (LEFT + RIGHT) / 2, top + 36);
}

void report_plot(const report *r, FILE *out)
{
    axes a = fit_axes(r);
    int pitch = CAPTION + PANEL + strip_count(r->runs) * STRIP;
    int height = TOP + (int)r->run_count * pitch + BOTTOM;
    fprintf(out,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
            "font-family='sans-serif' font-size='12' fill='#333'>\n"
            "<rect width='100%%' height='100%%' fill='#fff'/>\n"
            "<text x='%d' y='28' font-size='16'>Main-thread wall time in each frame: %s at %g Hz</text>\n",
            WIDTH, height, WIDTH, height, LEFT, r->scenario, r->hz);
    for (size_t i = 0; i < r->run_count; i++)
        draw_panel(out, &a, &r->runs[i], TOP + (int)i * pitch);
    draw_frame_axis(out, &a, height - BOTTOM);
    fputs("</svg>\n", out);
}
