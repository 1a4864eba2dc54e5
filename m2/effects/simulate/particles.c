/* One step of a particle emitter: the old ones move, and new ones are born. */
#include "instance.h"

#include "../../pose/bones.h"

#define LEAST_Z_SOURCE 0.001F
#define LEAST_SIZE_FACTOR 0.0001F
#define FEWEST_WHEN_THINNED 4.0F /* a glow that is made of a few particles would flicker */
#define SPARE_SLOTS 2U
/* Is added to every velocity, so that drag never takes one down to the denormals, which are slow. */
#define CREEP 1e-15F

/* What the births of one step have in common. */
typedef struct births {
    const roost_particle_emitter *emitter;
    const rst_particle_tables *tables;
    rst_particle_system *system;
    rst_f4 axes[3]; /* the emitter's, in the space of the particles */
    rst_f4 pull;    /* gravity and wind */
    rst_f4 drift;   /* the emitter's velocity, where particles stay behind */
} births;

static float random_spread(rst_particle_system *system)
{
    return 2 * rst_random_share(&system->random) - 1;
}

static float varied(rst_particle_system *system, float value, float variation)
{
    return variation == 0 ? value : value + variation * random_spread(system);
}

/* Varies a rate or a lifespan without moving its mean, so that a steady emitter keeps their product alive.
 * Multiples of the golden ratio cover the range evenly in any short run, where chance would bunch. */
static float evenly_varied(uint32_t *phase, float mean, float variation, bool keeps_mean)
{
    if (variation == 0)
        return mean;
    *phase += 0x9E3779B9U;
    float spread = (float)(int32_t)(*phase >> 8) / 8388608.0F - 1;
    return mean + spread * (keeps_mean && mean > 0 ? rst_clamp(variation, -mean, mean) : variation);
}

/* At a share of its length. `angle` holds the sine and the cosine by which +Z is turned about the tangent. */
static rst_f4 leave_spline(const births *from, float share, const float angle[2], rst_f4 *direction)
{
    *direction = rst_set4(0, 0, 1, 0);
    uint32_t pieces = from->emitter->spline_count / 3 * RST_SPLINE_PIECES;
    if (pieces == 0)
        return rst_splat4(0);
    const float *lengths = from->tables->spline_lengths;
    float length = share * lengths[pieces - 1];
    uint32_t piece = 0;
    for (uint32_t left = pieces; left > 1; left -= left / 2)
        piece = lengths[piece + left / 2 - 1] < length ? piece + left / 2 : piece;
    float start = piece ? lengths[piece - 1] : 0;
    float within = lengths[piece] > start ? rst_clamp((length - start) / (lengths[piece] - start), 0, 1) : 0;
    float point[3];
    float t[3];
    rst_spline_point(from->emitter, ((float)piece + within) / RST_SPLINE_PIECES, point, t);
    rst_store3(t, rst_direction(rst_load3(t), *direction));
    float along = t[2] * (1 - angle[1]);
    *direction =
        rst_set4(t[0] * along + t[1] * angle[0], t[1] * along - t[0] * angle[0], t[2] * along + angle[1], 0);
    return rst_load3(point);
}

/* Returns a position in the emitter's space. */
static rst_f4 leave_shape(const births *from, rst_f4 *direction)
{
    rst_particle_system *system = from->system;
    const roost_particle_pose *pose = &system->pose;
    float a = varied(system, 0, pose->vertical_range / RST_TURN);
    float b = varied(system, 0, pose->horizontal_range / RST_TURN);
    float trig[4]; /* the sine and the cosine of each */
    rst_store4(trig, rst_sin_turns4(rst_set4(a, a + 0.25F, b, b + 0.25F)));
    float share = rst_random_share(&system->random);
    if (from->emitter->shape == ROOST_EMITTER_SPLINE) {
        float start = rst_clamp(pose->area[0], 0, 1);
        return leave_spline(from, start + share * (rst_clamp(pose->area[1], 0, 1) - start), trig, direction);
    }
    if (from->emitter->shape == ROOST_EMITTER_SPHERE) {
        rst_f4 outward = rst_set4(trig[1] * trig[3], trig[1] * trig[2], trig[0], 0);
        *direction = from->emitter->flags & ROOST_PARTICLES_UPWARD ? rst_set4(0, 0, 1, 0) : outward;
        return rst_scale4(outward, pose->area[0] + share * (pose->area[1] - pose->area[0]));
    }
    *direction = rst_set4(trig[0] * trig[3], trig[0] * trig[2], trig[1], 0);
    return rst_set4((share - 0.5F) * pose->area[0], random_spread(system) * pose->area[1] / 2, 0, 0);
}

static void choose_looks(const births *from, rst_particle_block *block, size_t lane)
{
    const roost_particle_emitter *emitter = from->emitter;
    rst_particle_system *system = from->system;
    float width = varied(system, 1, emitter->size_variation[0]);
    float height =
        emitter->flags & ROOST_PARTICLES_UNEVEN_SIZE ? varied(system, 1, emitter->size_variation[1]) : width;
    block->size[0][lane] = width > LEAST_SIZE_FACTOR ? width : LEAST_SIZE_FACTOR;
    block->size[1][lane] = height > LEAST_SIZE_FACTOR ? height : LEAST_SIZE_FACTOR;
    bool is_reversed = emitter->flags & ROOST_PARTICLES_SPIN_BOTH_WAYS && random_spread(system) < 0;
    float to_turns = is_reversed ? -1 / RST_TURN : 1 / RST_TURN;
    block->angle[lane] = varied(system, emitter->angle, emitter->angle_variation) * to_turns;
    block->spin[lane] = varied(system, emitter->spin, emitter->spin_variation) * to_turns;
    block->seed[lane] = rst_random_share(&system->random);
}

static float retention_after(const roost_particle_emitter *emitter, float seconds)
{
    return 1 - rst_clamp(emitter->drag * seconds, -RST_LARGEST_VALUE, 1);
}

/* A particle is moved by its own age, not by the whole step, so a slow frame leaves no bands in a stream. */
static void bear(const births *from, float age)
{
    rst_particle_system *system = from->system;
    const roost_particle_pose *pose = &system->pose;
    float life = evenly_varied(&system->life_phase, pose->lifespan, from->emitter->lifespan_variation,
                               !(system->changing_tracks >> RST_LIFESPAN & 1));
    life = rst_clamp(life, RST_SHORTEST_LIFE, RST_LONGEST_LIFE);
    if (age >= life)
        return;
    rst_f4 direction;
    rst_f4 position = leave_shape(from, &direction);
    if (pose->z_source > LEAST_Z_SOURCE)
        direction = rst_direction(rst_sub4(position, rst_set4(0, 0, pose->z_source, 0)), direction);
    rst_f4 velocity = rst_scale4(direction, pose->speed * varied(system, 1, pose->speed_variation));
    position = rst_along_axes(from->axes[0], from->axes[1], from->axes[2], position);
    velocity = rst_along_axes(from->axes[0], from->axes[1], from->axes[2], velocity);
    rst_f4 gain = rst_scale4(from->pull, age);
    rst_f4 travel = rst_sub4(rst_mul_add4(gain, rst_splat4(0.5F), velocity), from->drift);
    position = rst_mul_add4(travel, rst_splat4(age), position);
    velocity = rst_scale4(rst_add4(velocity, gain), retention_after(from->emitter, age));
    if (!rst_is_tame4(rst_add4(rst_abs4(position), rst_abs4(velocity))))
        return;

    uint32_t slot = system->first + system->used++;
    slot -= slot < system->capacity ? 0 : system->capacity;
    rst_particle_block *block = &system->blocks[slot / 4];
    size_t lane = slot % 4;
    for (size_t axis = 0; axis < 3; axis++) {
        block->position[axis][lane] = rst_lane(position, axis);
        block->velocity[axis][lane] = rst_lane(velocity, axis);
    }
    block->age[lane] = age;
    block->life[lane] = life;
    choose_looks(from, block, lane);
    system->live++;
}

/* Returns how many are born in the last `*window` seconds of the step; any before that would be dead. */
static uint32_t count_births(rst_particle_system *system, uint32_t index, const rst_step_context *step,
                             float *window)
{
    const roost_particle_emitter *emitter = &step->model->emitters->shown.particles[index];
    float life = rst_longest_life(emitter, system->pose.lifespan);
    *window = step->seconds < life ? step->seconds : life;
    if (life < step->seconds_left)
        return 0; /* they would never be seen */
    float rate = evenly_varied(&system->rate_phase, system->pose.rate, emitter->rate_variation,
                               !(system->changing_tracks >> RST_RATE & 1));
    float due = 0;
    if (emitter->flags & ROOST_PARTICLES_BURSTS) {
        const rst_track *track = &rst_particle_tracks(step->model, index)[RST_RATE];
        float burst = rst_sum_passed_keys(step->model, track, step->before, step->after);
        due = rst_clamp(FEWEST_WHEN_THINNED, burst * step->density, burst);
    } else if (rate > 0) {
        if (step->density < 1)
            rate = rst_clamp(FEWEST_WHEN_THINNED / life, rate * step->density, rate);
        /* Slowing down to what the slots hold keeps the stream even, where refusing births would pulse. */
        float slots = (float)(int32_t)(system->capacity - SPARE_SLOTS);
        due = (rate * life > slots ? slots / life : rate) * *window;
    }
    due = rst_clamp(system->due + due, 0, ROOST_MAX_PARTICLES);
    int32_t count = (int32_t)due;
    system->due = due - (float)count;
    return rst_min((uint32_t)count, system->capacity - system->used);
}

static void emit(rst_particle_system *system, uint32_t index, rst_f4 moved, const rst_step_context *step)
{
    float window;
    uint32_t count = count_births(system, index, step, &window);
    if (count == 0)
        return;
    const rst_emitters *emitters = step->model->emitters;
    const roost_particle_emitter *emitter = &emitters->shown.particles[index];
    const roost_transform *axes =
        emitter->flags & ROOST_PARTICLES_LOCAL ? &RST_IDENTITY : &system->frame.to_world;
    const births from = {
        emitter,
        &emitters->tables[index],
        system,
        {rst_transform_column(axes, 0), rst_transform_column(axes, 1), rst_transform_column(axes, 2)},
        rst_add4(rst_load3(system->pose.gravity), rst_load3(emitter->wind)),
        rst_scale4(moved, 1 / step->seconds),
    };
    /* The oldest first, each at a random moment of its own share of the time. */
    float interval = window / (float)count;
    for (uint32_t left = count; left > 0; left--)
        bear(&from, ((float)(int32_t)(left - 1) + rst_random_share(&system->random)) * interval);
}

static float share_followed(const roost_particle_emitter *emitter, float speed)
{
    const float *speeds = emitter->follow_speeds;
    const float *shares = emitter->follow_shares;
    if (speeds[0] == speeds[1])
        return 0;
    return rst_clamp(shares[0] + (shares[1] - shares[0]) * (speed - speeds[0]) / (speeds[1] - speeds[0]), 0,
                     1);
}

static void move(rst_particle_system *system, const roost_particle_emitter *emitter, rst_f4 moved,
                 const rst_step_context *step)
{
    float seconds = step->seconds;
    rst_particle_move by = {
        .seconds = seconds,
        .retention = retention_after(emitter, seconds),
        .follows = emitter->flags & ROOST_PARTICLES_FOLLOW,
        .dies_outward = emitter->flags & ROOST_PARTICLES_INWARD && emitter->shape == ROOST_EMITTER_SPHERE,
    };
    rst_f4 gravity = rst_scale4(rst_load3(system->pose.gravity), seconds);
    rst_f4 wind = rst_scale4(rst_load3(emitter->wind), seconds);
    rst_store3(by.shift, rst_sub4(rst_scale4(rst_mul_add4(gravity, rst_splat4(0.5F), wind), seconds), moved));
    rst_store3(by.gain, rst_mul_add4(rst_add4(gravity, wind), rst_splat4(by.retention), rst_splat4(CREEP)));
    if (by.follows)
        rst_store3(by.follow, rst_scale4(moved, share_followed(emitter, rst_length(moved) / seconds)));

    rst_block_runs runs = rst_find_runs(system);
    system->live = step->loops->move(&by, system->blocks + runs.first, runs.first_count);
    if (runs.second_count)
        system->live += step->loops->move(&by, system->blocks, runs.second_count);

    for (; system->used > 0; system->used--) {
        const rst_particle_block *block = &system->blocks[system->first / 4];
        if (block->age[system->first % 4] < block->life[system->first % 4])
            return;
        system->first = system->first + 1 == system->capacity ? 0 : system->first + 1;
    }
    system->first = 0;
}

void rst_step_particles(rst_particle_system *system, uint32_t index, const roost_transform *to_world,
                        const rst_step_context *step)
{
    const roost_particle_emitter *emitter = &step->model->emitters->shown.particles[index];
    rst_f4 moved = rst_splat4(0);
    if (to_world) {
        if (system->frame.is_continuous && !(emitter->flags & ROOST_PARTICLES_LOCAL))
            moved =
                rst_sub4(rst_transform_column(to_world, 3), rst_transform_column(&system->frame.to_world, 3));
        system->frame = (rst_emitter_frame){*to_world, true};
    }
    if (system->used)
        move(system, emitter, moved, step);
    if (step->emits && step->seconds > 0 && system->pose.is_enabled && system->frame.is_continuous)
        emit(system, index, moved, step);
}
