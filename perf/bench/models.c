/* Building and posing models, beside reading their files and beside a peer library.
 * Usage: bench_models [PEER_COMMAND...], such as: bench_models node peer/wowserhq.js
 * It measures the models of version 264 under ROOST_CORPUS, or else those of a generated world. */
#include "../../m2/pose/sample.h"

#include <generate/world.h>
#include <roost/jobs/memory.h>
#include <roost/pose.h>

#include <err.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

#define ROUNDS 25 /* reading and building take turns, and the best round of each counts */
#define RUNS_IN_A_ROUND 8
#define POSE_TURNS 16 /* of that many rounds each */
#define SHOWN_SINGLY 3
#define FRAMES_IN_A_SEQUENCE 64

/* A model of version 264 and its skin. */
typedef struct subject {
    char *paths[2];
    rst_bytes files[2];
    double read_ns, build_ns, peer_ns;
} subject;

typedef struct bench {
    char **paths; /* every file under the folder */
    size_t path_count;
    subject *subjects;
    size_t subject_count;
    rst_memory *memory;
    rst_context context;
} bench;

/* The files that builds are lent, which must outlive them. `release` has no user pointer to find them by. */
static const subject *lent;

static void *checked(void *block)
{
    if (!block)
        errx(1, "out of memory");
    return block;
}

static void *alloc_block(void *user, size_t size)
{
    return rst_alloc(((bench *)user)->memory, size, RST_FOR_JOB);
}

static void release_block(void *block)
{
    if (block != lent->files[0].data && block != lent->files[1].data)
        rst_free(block);
}

static void free_block(void *user, void *block)
{
    (void)user;
    release_block(block);
}

static bool proceed(void *user)
{
    (void)user;
    return true;
}

static void ignore_warning(void *user, const roost_error *warning)
{
    (void)user;
    (void)warning;
}

/* Into `file`'s block, or a new one when it has none. */
static void read_file(bench *run, const char *path, rst_bytes *file)
{
    struct stat status;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        err(1, "%s", path);
    if (!file->data)
        *file = (rst_bytes){checked(alloc_block(run, (size_t)status.st_size)), (size_t)status.st_size};
    if (read(descriptor, file->data, file->size) != (ssize_t)file->size)
        errx(1, "%s: read: the file changed", path);
    close(descriptor);
}

static char *find_path(const bench *run, const char *path)
{
    for (size_t i = 0; i < run->path_count; i++)
        if (strcasecmp(run->paths[i], path) == 0)
            return run->paths[i];
    return NULL;
}

static roost_code fetch_from_disk(void *user, const char *path, rst_bytes *file)
{
    const char *found = find_path(user, path);
    if (!found)
        return ROOST_NOT_FOUND;
    *file = (rst_bytes){0};
    read_file(user, found, file);
    return ROOST_OK;
}

static roost_code lend_skin(void *user, const char *path, rst_bytes *file)
{
    (void)user;
    (void)path;
    *file = lent->files[1];
    return ROOST_OK;
}

/* NULL when it does not load. */
static roost_model *build(bench *run, const subject *files)
{
    roost_model *model;
    roost_mesh *mesh;
    lent = files;
    rst_model_build(&run->context, files->paths[0], files->files[0], &(rst_fetcher){NULL, lend_skin},
                    &(rst_model_options){.keep_mesh = true}, &model, &mesh);
    return model;
}

static int compare_names(const FTSENT **left, const FTSENT **right)
{
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

static void list_files(bench *run, char *folder)
{
    FTS *walk = checked(fts_open((char *[]){folder, NULL}, FTS_LOGICAL, compare_names));
    for (const FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_info != FTS_F)
            continue;
        run->paths = checked(reallocarray(run->paths, run->path_count + 1, sizeof *run->paths));
        run->paths[run->path_count++] = checked(strdup(entry->fts_path));
    }
    fts_close(walk);
}

/* The read reuses a buffer that starts on a page, where the kernel copies fastest; the build allocates, and
 * frees what it made. */
static void time_loading(bench *run, subject *files)
{
    size_t page = (size_t)getpagesize();
    uint8_t *buffer =
        checked(aligned_alloc(page, ((files->files[0].size + files->files[1].size) / page + 1) * page));
    files->read_ns = files->build_ns = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t start = uv_hrtime();
        for (int i = 0; i < 2 * RUNS_IN_A_ROUND; i++)
            read_file(run, files->paths[i % 2], &(rst_bytes){buffer, files->files[i % 2].size});
        uint64_t middle = uv_hrtime();
        for (int i = 0; i < RUNS_IN_A_ROUND; i++)
            roost_model_release(build(run, files));
        files->build_ns = fmin(files->build_ns, (double)(uv_hrtime() - middle) / RUNS_IN_A_ROUND);
        files->read_ns = fmin(files->read_ns, (double)(middle - start) / RUNS_IN_A_ROUND);
    }
    free(buffer);
}

/* Times the file and keeps it, if it is a model of version 264 that loads. */
static void consider(bench *run, char *path)
{
    size_t length = strlen(path);
    if (length < 3 || strcasecmp(path + length - 3, ".m2") != 0)
        return;
    char skin[2 * ROOST_MAX_PATH];
    (void)snprintf(skin, sizeof skin, "%.*s00.skin", (int)(length - 3), path);
    char *skin_path = find_path(run, skin);
    if (!skin_path)
        return;
    subject *next = &run->subjects[run->subject_count];
    *next = (subject){.paths = {path, skin_path}};
    read_file(run, path, &next->files[0]);
    read_file(run, skin_path, &next->files[1]);
    roost_model *model = build(run, next);
    bool is_wanted = model && model->version == 264;
    roost_model_release(model);
    if (is_wanted)
        time_loading(run, next);
    run->subject_count += is_wanted;
    for (size_t i = 0; i < 2 && !is_wanted; i++)
        rst_free(next->files[i].data);
}

/* The command is given each model and skin, and answers with nanoseconds for each pair. */
static void time_peer(bench *run, char **command, size_t word_count)
{
    char **words = checked(calloc(word_count + 2 * run->subject_count + 1, sizeof *words));
    memcpy(words, command, word_count * sizeof *words);
    for (size_t i = 0; i < 2 * run->subject_count; i++)
        words[word_count + i] = run->subjects[i / 2].paths[i % 2];
    FILE *answers = checked(tmpfile());
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(answers), STDOUT_FILENO);
    pid_t child;
    int status;
    if (posix_spawnp(&child, command[0], &actions, NULL, words, environ) != 0 ||
        waitpid(child, &status, 0) < 0 || status != 0)
        errx(1, "%s: the peer did not run", command[0]);
    rewind(answers);
    char line[64];
    for (size_t i = 0; i < run->subject_count && fgets(line, sizeof line, answers); i++)
        run->subjects[i].peer_ns = strtod(line, NULL);
    (void)fclose(answers);
    posix_spawn_file_actions_destroy(&actions);
    free(words);
}

/* Geometric means. The peer's columns cover only the models that it loads. */
static void print_loading(const char *name, const subject *subjects, size_t count)
{
    double read = 0;
    double built = 0;
    double peer = 0;
    double lead = 0;
    size_t peer_count = 0;
    for (const subject *one = subjects; one < subjects + count; one++) {
        read += log(one->read_ns / 1000) / (double)count;
        built += log(one->build_ns / 1000) / (double)count;
        if (one->peer_ns > 0) {
            peer += log(one->peer_ns / 1000);
            lead += log(one->peer_ns / one->build_ns);
            peer_count++;
        }
    }
    printf("| %s | %.1f | %.1f | %.2f |", name, exp(read), exp(built), exp(built - read));
    if (peer_count == 0)
        printf(" - | - |\n");
    else if (peer_count < count)
        printf(" %.0f (loads %zu) | %.0f |\n", exp(peer / (double)peer_count), peer_count,
               exp(lead / (double)peer_count));
    else
        printf(" %.0f | %.0f |\n", exp(peer / (double)count), exp(lead / (double)count));
}

static const subject *find_subject(const bench *run, const char *name)
{
    for (const subject *one = run->subjects; one < run->subjects + run->subject_count; one++)
        if (strcasecmp(strrchr(one->paths[0], '/') + 1, name) == 0)
            return one;
    return NULL;
}

/* Those with a key in this sequence. The time for all the others is charged to them. */
static uint32_t count_animated_bones(const roost_model *shown, uint32_t sequence)
{
    const rst_model *model = rst_model_of(shown);
    rst_moment moment = rst_clock_moment(model, 0);
    rst_enter_sequence(model, sequence, 0, &moment);
    uint32_t count = 0;
    for (size_t bone = 0; bone < shown->bone_count; bone++) {
        bool has_keys = false;
        for (size_t i = 0; i < RST_BONE_TRACKS; i++) {
            const rst_track *track = &model->tracks[bone * RST_BONE_TRACKS + i];
            has_keys |= rst_find_span(model, track, &moment, rst_key_size(track->kind)).count > 0;
        }
        count += has_keys;
    }
    return count;
}

/* Bones and draws, at times scattered over the sequence as a crowd's would be. */
static double time_pose(const roost_model *model, uint32_t sequence, float *phase)
{
    static roost_transform bones[ROOST_MAX_BONES];
    static roost_draw_pose draws[ROOST_MAX_DRAWS];
    roost_playback playback;
    roost_pose_desc desc = {.size = sizeof desc, .playback = &playback, .bones = bones, .draws = draws};
    uint64_t start = uv_hrtime();
    for (int frame = 0; frame < FRAMES_IN_A_SEQUENCE; frame++) {
        *phase += *phase < 0.381966F ? 0.618034F : -0.381966F;
        roost_playback_start(&playback, model, sequence, *phase, 0);
        roost_model_pose(model, &desc);
    }
    return (double)(uv_hrtime() - start) / FRAMES_IN_A_SEQUENCE;
}

/* Builds the model, and lowers each sequence's best time, which is 0 before the first call. */
static roost_model *time_poses(bench *run, const subject *files, double *best_ns)
{
    roost_model *model = checked(build(run, files));
    rst_model_want_all_anim_files(model);
    rst_model_load_anim_files(&run->context, model, &(rst_fetcher){run, fetch_from_disk});
    float phase = 0;
    for (int round = 0; round < ROUNDS; round++)
        for (uint32_t i = 0; i < model->sequence_count; i++)
            best_ns[i] = fmin(best_ns[i] > 0 ? best_ns[i] : INFINITY, time_pose(model, i, &phase));
    return model;
}

static void print_pose_row(const roost_model *model, const double *best_ns)
{
    double total_ns = 0;
    double animated = 0;
    double played = 0;
    for (uint32_t i = 0; i < model->sequence_count; i++) {
        if (roost_model_sequence_state(model, i) != ROOST_OK)
            continue;
        total_ns += best_ns[i];
        animated += count_animated_bones(model, i);
        played++;
    }
    if (animated > 0)
        printf("| %s | %u | %.1f | %.0f | %.1f |\n", strrchr(model->path, '/') + 1, model->bone_count,
               animated / played, total_ns / played, total_ns / animated);
}

/* Models and their sequences take turns, so that one disturbance cannot spoil every round of any. */
static void print_posing(bench *run, const subject *const *posed, size_t count)
{
    static double best_ns[SHOWN_SINGLY][ROOST_MAX_SEQUENCES];
    for (int turn = 1; turn <= POSE_TURNS; turn++) {
        for (size_t i = 0; i < count; i++) {
            roost_model *model = time_poses(run, posed[i], best_ns[i]);
            if (turn == POSE_TURNS)
                print_pose_row(model, best_ns[i]);
            roost_model_release(model);
        }
    }
}

static const subject *with_most_bones(bench *run)
{
    const subject *best = run->subjects;
    uint32_t most = 0;
    for (const subject *one = run->subjects; one < run->subjects + run->subject_count; one++) {
        roost_model *model = checked(build(run, one));
        best = model->bone_count > most ? one : best;
        most = model->bone_count > most ? model->bone_count : most;
        roost_model_release(model);
    }
    return best;
}

static void print_tables(bench *run, const char *origin)
{
    static const char *const loaded[] = {"Rabbit.m2", "tank.m2", "creature.m2"};
    static const char *const posed[] = {"Rabbit.m2", "creature.m2", "OgreMale.m2"};
    printf("| Model and skin | Page-cache read, us | Checked build, us | Build / read | Peer, us | Peer / "
           "build |\n"
           "|---|---|---|---|---|---|\n");
    char name[64];
    (void)snprintf(name, sizeof name, "geometric mean of %zu %s models", run->subject_count, origin);
    print_loading(name, run->subjects, run->subject_count);
    for (size_t i = 0; i < SHOWN_SINGLY; i++)
        if (find_subject(run, loaded[i]))
            print_loading(loaded[i], find_subject(run, loaded[i]), 1);

    printf("\n| Pose, mean over its sequences | Bones | Animated | ns a pose | ns an animated bone "
           "|\n|---|---|---|---|---|\n");
    const subject *found[SHOWN_SINGLY];
    size_t count = 0;
    for (size_t i = 0; i < SHOWN_SINGLY; i++) {
        found[count] = find_subject(run, posed[i]);
        count += found[count] != NULL;
    }
    if (count == 0)
        found[count++] = with_most_bones(run);
    print_posing(run, found, count);
}

static char generated[PATH_MAX];

static void remove_generated(void)
{
    world_remove_folder(generated);
}

static char *find_models(void)
{
    char *corpus = getenv("ROOST_CORPUS");
    if (corpus && *corpus)
        return corpus;
    if (!world_make_temporary_folder(generated, sizeof generated) || atexit(remove_generated) != 0)
        err(1, "temporary folder");
    char cause[512];
    if (!world_generate(generated, &(world_options){.seed = 1, .cols = 1, .rows = 1}, cause, sizeof cause))
        errx(1, "%s", cause);
    return generated;
}

int main(int argc, char **argv)
{
    char *folder = find_models();
    static bench run;
    run.memory = checked(rst_memory_open(&(rst_backend){0}, SIZE_MAX / 2));
    run.context = (rst_context){.user = &run,
                                .alloc = alloc_block,
                                .free = free_block,
                                .release = release_block,
                                .proceed = proceed,
                                .warn = ignore_warning};
    list_files(&run, folder);
    run.subject_count = 0;
    run.subjects = checked(calloc(run.path_count + 1, sizeof *run.subjects));
    for (size_t i = 0; i < run.path_count; i++)
        consider(&run, run.paths[i]);
    if (run.subject_count == 0)
        errx(1, "%s: it holds no model of version 264", folder);
    if (argc > 1)
        time_peer(&run, argv + 1, (size_t)argc - 1);
    print_tables(&run, folder == generated ? "generated" : "real");
    return 0;
}
