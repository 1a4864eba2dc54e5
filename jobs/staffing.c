#include <roost/jobs/staffing.h>

#define MS UINT64_C(1000000)
#define KEEP_SPARES_NS (1000 * MS)

/* Workers starve when they get less than this share of one core, for longer than a busy frame lasts. */
#define STARVED_PERCENT 25U
#define BOOSTED_STARVED_PERCENT 60U /* they share a core with another thread, so low ones would starve */
#define STARVED_FOR_NS (40 * MS)
#define STARVED_SAMPLES 4U

#define SHORTEST_BOOST_NS (1000 * MS)
#define LONGEST_BOOST_NS (8000 * MS)

static uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static void allow_spares(rst_staffing *self, const rst_workers_sample *sample)
{
    /* While cores go unused, the next jobs are likely to stall too, so the number doubles. */
    bool doubles = sample->stalled && sample->computing < self->workers;
    uint32_t spares = doubles ? 2 * sample->stalled - 1 : sample->stalled;
    uint32_t raised = self->workers + smaller(spares, self->spares);
    /* Reads often end together, so one sample with few of them takes back only a quarter of the excess. */
    uint32_t needed = smaller(self->allowed, self->workers + sample->blocked);
    uint32_t held = needed + (self->allowed - needed) * 3 / 4;
    self->allowed = raised > held ? raised : held;
    if (self->allowed >= self->kept || sample->now_ns - self->kept_at_ns >= KEEP_SPARES_NS) {
        self->kept = self->allowed;
        self->kept_at_ns = sample->now_ns;
    }
}

static bool is_starved(rst_staffing *self, const rst_workers_sample *sample)
{
    bool starved = false;
    if (sample->wants_core && self->wanted_samples++) {
        uint64_t wanted_ns = sample->now_ns - self->wanted_since_ns;
        self->wanted_cpu_ns += sample->cpu_ns;
        if (wanted_ns < STARVED_FOR_NS || self->wanted_samples < STARVED_SAMPLES)
            return false;
        uint64_t percent = self->is_boosted ? BOOSTED_STARVED_PERCENT : STARVED_PERCENT;
        starved = self->wanted_cpu_ns < wanted_ns / 100 * percent;
    }
    self->wanted_samples = sample->wants_core && !starved;
    self->wanted_since_ns = sample->now_ns;
    self->wanted_cpu_ns = 0;
    return starved;
}

/* A boosted worker with a core to itself may have pushed the host off it, and only a low one can find out.
 * That costs a job that is stuck on it, so a boost that is soon needed again lasts twice as long. */
static void choose_priority(rst_staffing *self, const rst_workers_sample *sample)
{
    bool starved = is_starved(self, sample);
    if (self->is_boosted) {
        if (starved && self->boost_ends_ns < sample->now_ns + SHORTEST_BOOST_NS)
            self->boost_ends_ns = sample->now_ns + SHORTEST_BOOST_NS;
        self->is_boosted = sample->now_ns < self->boost_ends_ns;
        if (!self->is_boosted)
            self->wanted_samples = 0;
    } else if (starved) {
        if (sample->now_ns >= self->boost_ends_ns + self->boost_ns)
            self->boost_ns = SHORTEST_BOOST_NS;
        else if (self->boost_ns < LONGEST_BOOST_NS)
            self->boost_ns *= 2;
        self->boost_ends_ns = sample->now_ns + self->boost_ns;
        self->is_boosted = true;
    }
}

void rst_staffing_update(rst_staffing *staffing, const rst_workers_sample *sample)
{
    allow_spares(staffing, sample);
    if (staffing->may_boost)
        choose_priority(staffing, sample);
}
