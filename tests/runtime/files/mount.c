/* Data paths that cannot be opened for a while, and archives that change. */
#include "fixture.h"

#ifdef RST_MPQ

#include "support/test_archive.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

TestSuite(mount, .init = stack_set_up, .fini = stack_tear_down, .timeout = 120);

static test_path path_of(const char *name)
{
    return temp_dir_path(&stack.dir, name);
}

/* Writes over the file if it is there. Its member `member` holds `text`, as it is. */
static void put_member(const char *name, const char *member, const char *text)
{
    gen_bytes bytes = test_archive_bytes(&(test_archive){
        GEN_ITEMS(test_member, {member, .data = text, .packing = PACK_STORED}), .has_no_list = true});
    temp_dir_write(&stack.dir, name, bytes.data, bytes.size);
    gen_bytes_free(&bytes);
}

static void put_archive(const char *name, const char *text)
{
    put_member(name, "who", text);
}

static void replace_archive(const char *name, const char *text)
{
    put_archive("next", text);
    cr_assert_eq(rename(path_of("next").text, path_of(name).text), 0);
}

static void backdate(const char *name)
{
    cr_assert_eq(utimensat(AT_FDCWD, path_of(name).text, (struct timespec[]){{1000, 0}, {1000, 0}}, 0), 0);
}

static const char *text_after_refresh(const char *path)
{
    rst_files_refresh(stack.files);
    return stack_text(path);
}

static int count_descriptors(void)
{
    int count = 0;
    for (int i = 0; i < 1024; i++)
        count += fcntl(i, F_GETFD) != -1;
    return count;
}

static const char *with_descriptor_limit(rlim_t limit, const char *(*call)(const char *), const char *path)
{
    struct rlimit usual;
    cr_assert_eq(getrlimit(RLIMIT_NOFILE, &usual), 0);
    stack.test.error.code = ROOST_OK;
    int refused = setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit, usual.rlim_max});
    const char *text = call(path);
    cr_assert(setrlimit(RLIMIT_NOFILE, &usual) == 0 && !refused);
    return text;
}

/* Opens the data paths afresh with room for one more descriptor each time, until "who" can be read. */
static void expect_newest_or_failure(const char *const *data_paths)
{
    bool is_read = false;
    for (rlim_t limit = 0; !is_read; limit++) {
        stack_open_list(data_paths);
        const char *text = with_descriptor_limit(limit, stack_text, "who");
        is_read = strcmp(text, "newest") == 0;
        cr_assert(is_read ? limit > 0 : stack.test.error.code == ROOST_IO_ERROR, "%s", text);
        cr_assert(is_read || strstr(text, "too many open files"), "%s", text);
        cr_assert_str_eq(stack_text("who"), "newest");
    }
    cr_assert_eq(stack.test.warning_count, 0, "%s", stack.test.warnings[0].message);
}

Test(mount, a_moment_without_descriptors_loses_nothing)
{
    put_archive("old.mpq", "older");
    put_archive("new.mpq", "newest");
    expect_newest_or_failure((const char *[]){"old.mpq", "new.mpq", NULL});
    put_archive("a/common.MPQ", "older");
    put_archive("a/patch.MPQ", "newest");
    expect_newest_or_failure((const char *[]){"a", NULL});
    put_archive("b/Data/common.MPQ", "older");
    put_archive("b/Data/enUS/patch-enUS.MPQ", "newest");
    expect_newest_or_failure((const char *[]){"old.mpq", "b", NULL});
    stack_put("c/Who", "newest");
    expect_newest_or_failure((const char *[]){"old.mpq", "c", NULL});
}

Test(mount, a_listing_without_descriptors_fails_instead_of_leaving_files_out)
{
    stack_put("d/a/b", "");
    stack_open("d");
    cr_assert_str_eq(stack_listing(""), "a/b ");
    cr_assert(strstr(with_descriptor_limit(0, stack_listing, ""), "too many open files"));
    cr_assert(stack.test.error.code == ROOST_IO_ERROR && stack.test.warning_count == 0);
}

Test(mount, a_refresh_without_descriptors_never_serves_the_replaced_archive)
{
    put_archive("d/common.MPQ", "older");
    stack_open("d");
    cr_assert_str_eq(stack_text("who"), "older");
    replace_archive("d/common.MPQ", "newest");
    cr_assert(strstr(with_descriptor_limit(0, text_after_refresh, "who"), "too many open files"));
    cr_assert_str_eq(stack_text("who"), "newest");
}

/* File permissions bind root only without its capabilities. */
static void use_capabilities(bool are_used)
{
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct sets[2];
    cr_assert_eq(syscall(SYS_capget, &header, sets), 0);
    sets[0].effective = are_used ? sets[0].permitted : 0;
    cr_assert_eq(syscall(SYS_capset, &header, sets), 0);
}

Test(mount, what_may_not_be_read_is_one_warning_until_it_may)
{
    static const char *const denied[] = {"d/enUS", "d/patch.MPQ", "e"};
    put_archive("d/common.MPQ", "common");
    put_archive("d/enUS/patch-enUS.MPQ", denied[0]);
    put_archive("d/patch.MPQ", denied[1]);
    stack_put("e/who", denied[2]);
    for (size_t i = 0; i < GEN_COUNT(denied); i++)
        cr_assert_eq(chmod(path_of(denied[i]).text, 0), 0);
    use_capabilities(false);
    stack_open("d", "e");
    cr_assert_str_eq(stack_text("who"), "common");
    for (size_t i = 0; i < GEN_COUNT(denied); i++) {
        cr_assert_eq(chmod(path_of(denied[i]).text, 0700), 0);
        cr_assert_str_eq(text_after_refresh("who"), denied[i]);
    }
    use_capabilities(true);
    cr_assert(stack.test.warning_count == 3 && test_context_warned(&stack.test, "permission denied"));
}

Test(mount, an_archive_holds_one_descriptor)
{
    put_archive("d/common.MPQ", "common");
    put_archive("d/patch.MPQ", "patch");
    int before = count_descriptors();
    stack_open("d", "d/common.MPQ");
    for (int i = 0; i < 3; i++) {
        cr_assert_str_eq(text_after_refresh("who"), "common");
        cr_assert_eq(count_descriptors(), before + 2);
    }
    cr_assert(remove(path_of("d/common.MPQ").text) == 0 && remove(path_of("d/patch.MPQ").text) == 0);
    rst_files_refresh(stack.files);
    cr_assert_eq(stack_try("who"), ROOST_NOT_FOUND);
    cr_assert_eq(count_descriptors(), before);
}

Test(mount, a_refresh_notices_archives_that_come_change_and_go)
{
    put_archive("d/common.MPQ", "common");
    stack_open("d");
    cr_assert_str_eq(stack_text("who"), "common");
    put_archive("d/enUS/patch-enUS.MPQ", "a new locale");
    cr_assert_str_eq(text_after_refresh("who"), "a new locale");
    put_archive("d/patch.MPQ", "added");
    backdate("d/patch.MPQ");
    cr_assert_str_eq(text_after_refresh("who"), "added");
    replace_archive("d/patch.MPQ", "moved");
    backdate("d/patch.MPQ");
    cr_assert_str_eq(text_after_refresh("who"), "moved");
    put_archive("d/patch.MPQ", "overwritten");
    backdate("d/patch.MPQ");
    cr_assert_str_eq(text_after_refresh("who"), "overwritten");
    cr_assert_eq(remove(path_of("d/patch.MPQ").text), 0);
    cr_assert_str_eq(text_after_refresh("who"), "a new locale");
    cr_assert_eq(stack.test.warning_count, 0);
}

Test(mount, an_archive_overwritten_at_once_at_the_same_size_is_noticed)
{
    put_archive("a.mpq", "text");
    stack_open("a.mpq");
    for (char name[] = "a"; name[0] <= 'z'; name[0]++) {
        put_member("a.mpq", name, "text");
        cr_assert_str_eq(text_after_refresh(name), "text");
    }
}

/* Opens "d", which has one archive, and marks its descriptor. Roost reads at offsets, so the position is free
 * for that. */
static int open_and_mark(void)
{
    stack_open("d");
    int first_free = dup(0);
    close(first_free);
    cr_assert_str_eq(stack_text("who"), "common");
    cr_assert_eq(lseek(first_free, 7, SEEK_SET), 7);
    return first_free;
}

Test(mount, an_unchanged_archive_is_not_opened_again)
{
    put_archive("d/common.MPQ", "common");
    backdate("d/common.MPQ");
    int marked = open_and_mark();
    put_archive("d/patch.MPQ", "patch");
    cr_assert_str_eq(text_after_refresh("who"), "patch");
    cr_assert_eq(lseek(marked, 0, SEEK_CUR), 7);
}

Test(mount, the_times_of_an_archive_that_was_just_written_are_not_trusted)
{
    int marked;
    time_t written;
    do { /* again, if the machine stalled */
        written = time(NULL);
        put_archive("d/common.MPQ", "common");
        marked = open_and_mark();
    } while (time(NULL) > written + 1);
    cr_assert_str_eq(text_after_refresh("who"), "common");
    cr_assert_neq(lseek(marked, 0, SEEK_CUR), 7);
}

Test(mount, a_warning_is_repeated_only_after_its_cause_was_gone)
{
    put_archive("d/enUS/locale-enUS.MPQ", "enUS");
    put_archive("d/deDE/locale-deDE.MPQ", "deDE");
    put_archive("d/patch-10.MPQ", "skipped");
    stack_put("d/patch.MPQ", "damaged");
    stack_open("typo", "d");
    for (int i = 0; i < 3; i++)
        cr_assert_str_eq(text_after_refresh("who"), "enUS");
    cr_assert_eq(stack.test.warning_count, 4);
    put_archive("d/patch.MPQ", "mended");
    cr_assert_str_eq(text_after_refresh("who"), "mended");
    stack_put("d/patch.MPQ", "damaged");
    cr_assert_str_eq(text_after_refresh("who"), "enUS");
    cr_assert_eq(stack.test.warning_count, 5);
}

static roost_code replace_then_read(void *text, const rst_reader *file)
{
    replace_archive("a.mpq", "new");
    cr_assert_str_eq(text_after_refresh("who"), "new");
    return rst_reader_fill(&stack.test.context, file, 0, text, 3);
}

Test(mount, an_open_file_outlives_its_replaced_archive)
{
    put_archive("a.mpq", "old");
    stack_open("a.mpq");
    char text[4] = "";
    cr_assert_eq(rst_files_with(stack.files, &stack.test.context, "who", replace_then_read, text), ROOST_OK);
    cr_assert_str_eq(text, "old");
}

Test(mount, old_tables_are_never_used_on_new_bytes)
{
    put_archive("a.mpq", "old");
    backdate("a.mpq");
    stack_open("a.mpq");
    cr_assert_str_eq(stack_text("who"), "old");
    put_archive("a.mpq", "newer and longer");
    expect_failure(stack_try("who"), ROOST_IO_ERROR, stack.test.error, "a.mpq: read: it changed");
    cr_assert_str_eq(stack_text("who"), "newer and longer");
}

static atomic_int newest_version;

/* Fails on a version older than the one that had been announced before the read. */
static void *read_versions(void *user)
{
    test_context *test = user;
    for (int least = 0; least < 'z';) {
        least = newest_version;
        rst_bytes bytes;
        bool is_right = !rst_files_read(stack.files, &test->context, "who", &bytes) && bytes.data[0] >= least;
        test->context.release(bytes.data);
        if (!is_right)
            return test;
    }
    return NULL;
}

Test(mount, archives_are_replaced_while_threads_read_them)
{
    static test_context contexts[3];
    pthread_t threads[3];
    put_archive("d/common.MPQ", "0");
    put_archive("d/patch.MPQ", "A");
    newest_version = 'A';
    stack_open("d");
    cr_assert_str_eq(stack_text("who"), "A");
    for (int i = 0; i < 3; i++) {
        test_context_init(&contexts[i]);
        cr_assert_eq(pthread_create(&threads[i], NULL, read_versions, &contexts[i]), 0);
    }
    for (char version[] = "B"; version[0] <= 'z'; version[0]++) {
        replace_archive("d/patch.MPQ", version);
        rst_files_refresh(stack.files);
        newest_version = (unsigned char)version[0];
    }
    for (int i = 0; i < 3; i++) {
        void *failed;
        cr_assert(pthread_join(threads[i], &failed) == 0 && !failed, "%s", contexts[i].error.message);
    }
}

static roost_code read_across_a_change(void)
{
    replace_archive("d/patch.MPQ", "old");
    rst_files_refresh(stack.files);
    roost_code code = stack_try("who");
    replace_archive("d/patch.MPQ", "new");
    if (code || strcmp(text_after_refresh("who"), "new") == 0)
        return code;
    cr_assert(stack.test.error.code == ROOST_NO_MEMORY || stack.test.error.code == ROOST_CANCELLED);
    return stack.test.error.code;
}

Test(mount, a_refresh_survives_every_refusal)
{
    put_archive("d/common.MPQ", "common");
    backdate("d/common.MPQ");
    stack_sweep("d", read_across_a_change);
}

#endif
