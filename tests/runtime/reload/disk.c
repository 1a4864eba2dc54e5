/* Reloading from folders and archives, by call and with `watch`. */
#include "fixture.h"

#include "support/temp_dir.h"
#include "support/test_archive.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define LEAF "plants/oak/leaf.blp"
#define MARK "mark.blp"

static temp_dir dir;
static test_path data[2];
static const char *data_paths[] = {data[0].text, data[1].text};
static atomic_int watches_left = INT32_MAX;

/* libuv calls this in place of the C library's, so that a test can run out without changing the system. */
int inotify_add_watch(int fd, const char *name, uint32_t mask)
{
    if (atomic_fetch_sub(&watches_left, 1) > 0)
        return (int)syscall(SYS_inotify_add_watch, fd, name, mask);
    errno = ENOSPC;
    return -1;
}

static void save(const char *name, uint32_t side)
{
    gen_bytes file = gen_blp(&(gen_image){.encoding = GEN_RAW, .width = side});
    temp_dir_write(&dir, name, file.data, file.size);
    gen_bytes_free(&file);
}

static void move(const char *from, const char *to)
{
    cr_assert_eq(rename(temp_dir_path(&dir, from).text, temp_dir_path(&dir, to).text), 0);
}

static void set_up(void)
{
    host_set_up();
    dir = temp_dir_create();
    save("game/Plants/OAK/Leaf.BLP", 4);
    save("mod/" MARK, 4);
    data[0] = temp_dir_path(&dir, "game");
    data[1] = temp_dir_path(&dir, "mod");
    host.desc.source = NULL;
    host.desc.data_paths = data_paths;
    host.desc.data_path_count = 2;
    host.renderer.swap_textures = swap_textures;
}

static void tear_down(void)
{
    host_tear_down();
    temp_dir_remove(&dir);
}

TestSuite(reload_disk, .init = set_up, .fini = tear_down, .timeout = 120);

static const made *shown(const char *path)
{
    return made_of(completed(ask_texture(path))->texture);
}

static void start_watching(void)
{
    set("workers", "1");
    set("watch", "on");
}

/* Sleeps as a host without a frame loop does, so the watch has to wake it. */
static void await_width(const made *texture, uint32_t width)
{
    struct pollfd wake = {.fd = roost_wake_fd(streamer()), .events = POLLIN};
    while (texture->texture.width != width) {
        cr_assert_eq(poll(&wake, 1, -1), 1);
        frame();
    }
    settle();
}

Test(reload_disk, without_a_path_it_finds_a_change_of_equal_size_an_override_and_its_removal)
{
    reload(NULL); /* from here on, even a file that was saved this moment has a version */
    const made *leaf = shown(LEAF);
    shown(MARK);
    uint64_t hash = leaf->hash;
    gen_bytes other = gen_blp(&(gen_image){.encoding = GEN_RAW, .width = 4, .seed = 5});
    temp_dir_write(&dir, "game/Plants/OAK/Leaf.BLP", other.data, other.size);
    gen_bytes_free(&other);
    reload(NULL);
    settle();
    cr_assert_neq(leaf->hash, hash);
    save("mod/PLANTS/oak/leaf.blp", 8);
    reload(NULL);
    settle();
    cr_assert_eq(leaf->texture.width, 8);
    move("mod/PLANTS", "aside");
    reload(NULL);
    settle();
    cr_assert(leaf->texture.width == 4 && reloads_of(LEAF) == 3 && !reloads_of(MARK));
}

static uint64_t bytes_read(void)
{
    char text[64] = "";
    FILE *file = fopen("/proc/self/io", "r");
    if (!file)
        cr_skip_test("the system does not count what is read");
    cr_assert(fgets(text, sizeof text, file) && fclose(file) == 0);
    return strtoull(text + sizeof "rchar:", NULL, 10);
}

/* A date in whole seconds counts as new for two of them. */
Test(reload_disk, a_host_that_never_reloads_reads_a_new_file_once)
{
    shown(LEAF);
    save("mod/large.blp", 128);
    const struct timespec dates[2] = {{time(NULL) + 1, 0}, {time(NULL) + 1, 0}};
    cr_assert_eq(utimensat(AT_FDCWD, temp_dir_path(&dir, "mod/large.blp").text, dates, 0), 0);
    uint64_t before = bytes_read();
    const made *large = shown("large.blp");
    cr_assert_lt(bytes_read() - before, large->size * 3 / 2);
    reload(NULL);
    settle();
    cr_assert_eq(reloads_of("large.blp"), 1, "without a version it counts as changed");
}

Test(reload_disk, a_save_in_bursts_and_by_rename_is_one_reload)
{
    start_watching();
    const made *leaf = shown(LEAF);
    const made *mark = shown(MARK);
    save("game/Plants/OAK/Leaf.tmp", 8);
    move("game/Plants/OAK/Leaf.BLP", "game/Plants/OAK/Leaf.bak");
    move("game/Plants/OAK/Leaf.tmp", "game/Plants/OAK/Leaf.BLP");
    await_width(leaf, 8);
    /* Changes are reported in order, so any second report of the first has come by then. */
    save("mod/" MARK, 8);
    await_width(mark, 8);
    cr_assert(reloads_of(LEAF) == 1 && reloads_of(MARK) == 1);
}

Test(reload_disk, the_watch_follows_folders_that_come_later)
{
    start_watching();
    const made *leaf = shown(LEAF);
    save("aside/oak/LEAF.blp", 8);
    move("aside", "mod/plants");
    await_width(leaf, 8);
    save("mod/plants/oak/LEAF.blp", 16);
    await_width(leaf, 16);
}

Test(reload_disk, the_watch_follows_a_data_path_that_is_made_anew)
{
    start_watching();
    save("mod/plants/oak/leaf.blp", 8);
    const made *leaf = shown(LEAF);
    save("next/plants/oak/leaf.blp", 16);
    move("mod", "last");
    move("next", "mod");
    await_width(leaf, 16);
    save("mod/plants/oak/leaf.blp", 32);
    await_width(leaf, 32);
    move("mod", "next");
    await_width(leaf, 4);
    move("last", "mod");
    await_width(leaf, 8);
    save("mod/plants/oak/leaf.blp", 16);
    await_width(leaf, 16);
}

Test(reload_disk, a_file_that_is_never_quiet_holds_up_no_other)
{
    start_watching();
    const made *leaf = shown(LEAF);
    save("aside/oak/leaf.blp", 8);
    move("aside", "mod/plants");
    while (leaf->texture.width != 8) {
        temp_dir_write(&dir, "game/editor.log", "busy", 4);
        roost_await_work(streamer(), 5);
        frame();
    }
}

Test(reload_disk, running_out_of_watches_is_one_warning_and_the_rest_go_on)
{
    start_watching();
    watches_left = 4; /* each data path, and the folder round it */
    shown(LEAF);
    const made *mark = shown(MARK);
    save("mod/" MARK, 8);
    await_width(mark, 8);
    cr_assert(count_messages(ROOST_LOG_WARNING, "Plants: watch: the system is out of watches") == 1 &&
              count_messages(ROOST_LOG_WARNING, "watch:") == 1);
}

Test(reload_disk, watch_without_workers_warns_once)
{
    set("watch", "on");
    shown(LEAF);
    cr_assert(count_messages(ROOST_LOG_WARNING, "workers is 0") == 1 && host.message_count == 1);
}

#ifdef RST_MPQ

/* It is given an old date, as a patch has that was not made this very moment. */
static void save_patch(uint32_t side, bool is_half_written)
{
    gen_bytes file = gen_blp(&(gen_image){.encoding = GEN_RAW, .width = side});
    gen_bytes archive = test_archive_bytes(
        &(test_archive){.members = GEN_ITEMS(test_member, {LEAF, file.data, .size = file.size})});
    temp_dir_write(&dir, "next", archive.data, archive.size / (is_half_written ? 2 : 1));
    const struct timespec dates[2] = {{side, 0}, {side, 0}};
    cr_assert_eq(utimensat(AT_FDCWD, temp_dir_path(&dir, "next").text, dates, 0), 0);
    move("next", "mod/patch-A.MPQ");
    gen_bytes_free(&archive);
    gen_bytes_free(&file);
}

Test(reload_disk, a_half_written_archive_does_not_bring_back_what_it_overrides)
{
    save_patch(8, false);
    const made *leaf = shown(LEAF);
    reload(NULL);
    settle();
    save_patch(16, true);
    for (unsigned times = 0; times < 2; times++) {
        reload("patch-A.MPQ");
        settle();
    }
    cr_assert(leaf->texture.width == 8 && !reloads_of(LEAF) &&
              count_messages(ROOST_LOG_WARNING, "patch-A") == 1);
    save_patch(16, false);
    reload(NULL);
    settle();
    cr_assert_eq(leaf->texture.width, 16);
}

Test(reload_disk, the_watch_sees_an_archive_come_and_change)
{
    start_watching();
    const made *leaf = shown(LEAF);
    for (uint32_t side = 8; side <= 16; side += 8) {
        save_patch(side, false);
        await_width(leaf, side);
    }
}

#endif
