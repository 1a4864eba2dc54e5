/* One archive: every way to store a file, and damage. */
#include "fixture.h"

#ifdef RST_MPQ

#include "support/parser_check.h"
#include "support/test_archive.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

TestSuite(archive, .init = stack_set_up, .fini = stack_tear_down, .timeout = 120);

enum { /* within an entry of the block table */
    BLOCK_OFFSET = 0,
    BLOCK_SIZE = 8,
    BLOCK_FLAGS = 12
};

static uint8_t content[13001];

/* Its second sector does not compress, and so is stored as it is. */
static void fill_content(void)
{
    for (uint32_t i = 0, seed = 1; i < sizeof content; i++, seed = seed * 1664525 + 1013904223)
        content[i] = (uint8_t)(i / 4096 == 1 ? seed >> 24 : i / 50);
}

static roost_code compare_pieces(void *context, const rst_reader *file)
{
    static const size_t pieces[][2] = {{0, sizeof content}, {4090, 10}, {4100, 4}, {13000, 1}, {3, 9000}};
    uint8_t got[sizeof content];
    roost_code code = file->size == sizeof content ? ROOST_OK : ROOST_INVALID;
    for (size_t i = 0; !code && i < GEN_COUNT(pieces); i++) {
        code = rst_reader_fill(context, file, pieces[i][0], got, pieces[i][1]);
        if (!code && memcmp(got, content + pieces[i][0], pieces[i][1]) != 0)
            code = ROOST_INVALID;
    }
    return code;
}

#define WAYS (PACK_COUNT * 6)
static char way_names[WAYS][24];

static void open_every_way(uint32_t version)
{
    fill_content();
    test_member members[WAYS];
    for (int i = 0; i < WAYS; i++) {
        (void)snprintf(way_names[i], sizeof *way_names, "Way/No%d.M2", i);
        int way = i / PACK_COUNT;
        members[i] = (test_member){way_names[i],
                                   content,
                                   sizeof content,
                                   (test_packing)(i % PACK_COUNT),
                                   .is_encrypted = way >= 3,
                                   .has_offset_in_key = way == 5,
                                   .is_one_sector = way % 3 == 1,
                                   .has_checksums = way % 3 == 2};
    }
    test_path path = temp_dir_path(&stack.dir, "Mes données/a b.MPQ");
    (void)remove(path.text);
    test_archive_save(&(test_archive){GEN_ARRAY(members), .version = version}, path.text);
    stack_open("Mes données/a b.MPQ");
}

static int count_wrong_files(test_context *test)
{
    int wrong = 0;
    for (int i = 0; i < WAYS; i++)
        wrong +=
            rst_files_with(stack.files, &test->context, way_names[i], compare_pieces, &test->context) != 0;
    return wrong;
}

Test(archive, every_way_to_store_a_file_reads_back)
{
    for (uint32_t version = 1; version <= 4; version++) {
        open_every_way(version);
        cr_assert_eq(count_wrong_files(&stack.test), 0, "%s", stack.test.error.message);
    }
    cr_assert_eq(stack.test.warning_count, 0);
}

static void *read_repeatedly(void *user)
{
    test_context *test = user;
    int wrong = 0;
    for (int round = 0; round < 3; round++)
        wrong += count_wrong_files(test);
    return wrong ? test : NULL;
}

Test(archive, threads_share_it_from_the_first_open)
{
    static test_context contexts[4];
    pthread_t threads[4];
    open_every_way(1);
    for (int i = 0; i < 4; i++) {
        test_context_init(&contexts[i]);
        cr_assert_eq(pthread_create(&threads[i], NULL, read_repeatedly, &contexts[i]), 0);
    }
    for (int i = 0; i < 4; i++) {
        void *failed;
        cr_assert(pthread_join(threads[i], &failed) == 0 && !failed, "%s", contexts[i].error.message);
    }
}

/* Writes a sparse archive of version 2 whose one file and tables lie `gap` bytes further on. */
static void open_with_gap(uint64_t gap)
{
    enum {
        HEADER_SIZE = 44,
        ARCHIVE_SIZE_AT = 8,
        HIGH_TABLE_AT = 32,
        HIGH_HALVES_AT = 40
    };
    gen_bytes bytes = test_archive_bytes(
        &(test_archive){GEN_ITEMS(test_member, {"far", .data = "far"}), .version = 2, .has_no_list = true});
    uint32_t high = (uint32_t)(gap >> 32);
    size_t blocks = gen_get_u32(&bytes, MPQ_BLOCKS_AT);
    test_archive_reveal(&bytes);
    gen_set_u32(&bytes, blocks + BLOCK_OFFSET, HEADER_SIZE + (uint32_t)gap);
    test_archive_conceal(&bytes);
    if (high) {
        memcpy(bytes.data + HIGH_TABLE_AT, &(uint64_t){gap + bytes.size}, 8);
        gen_set_u32(&bytes, HIGH_HALVES_AT, high << 16 | high);
        for (uint32_t i = 0; i < gen_get_u32(&bytes, MPQ_BLOCK_COUNT_AT); i++)
            gen_append_u16(&bytes, high);
    }
    gen_set_u32(&bytes, ARCHIVE_SIZE_AT, (uint32_t)(gap + bytes.size));
    for (size_t at = MPQ_HASHES_AT; at <= MPQ_BLOCKS_AT; at += 4)
        gen_set_u32(&bytes, at, gen_get_u32(&bytes, at) + (uint32_t)gap);
    FILE *file = fopen(temp_dir_path(&stack.dir, "big.mpq").text, "wb");
    cr_assert(file && fwrite(bytes.data, HEADER_SIZE, 1, file) && fseeko(file, (off_t)gap, SEEK_CUR) == 0 &&
              fwrite(bytes.data + HEADER_SIZE, bytes.size - HEADER_SIZE, 1, file) && fclose(file) == 0);
    gen_bytes_free(&bytes);
    stack_open("big.mpq");
}

Test(archive, offsets_may_pass_2_and_4_gib)
{
    for (uint64_t gib = 3; gib <= 5; gib += 2) {
        open_with_gap(gib << 30);
        cr_assert_str_eq(stack_text("far"), "far");
    }
    cr_assert_eq(stack.test.warning_count, 0);
    cr_assert_eq(truncate(temp_dir_path(&stack.dir, "big.mpq").text, (off_t)6 << 30), 0);
    stack_open("big.mpq");
    expect_failure(stack_try("far"), ROOST_UNSUPPORTED, stack.test.error, "over 4 GiB");
}

Test(archive, a_later_one_overrides_and_deletes)
{
    test_archive_save(
        &(test_archive){.members = GEN_ITEMS(test_member, {"W/a", .data = "old"}, {"W/b", .data = "b"},
                                             {"W/c", .data = "c"}, {.path = "empty"})},
        temp_dir_path(&stack.dir, "one.mpq").text);
    test_archive_save(
        &(test_archive){GEN_ITEMS(test_member, {"w/A", .data = "new"}, {"w/b", .is_deleted = true}),
                        .has_no_list = true},
        temp_dir_path(&stack.dir, "two.mpq").text);
    stack_open("one.mpq", "two.mpq");
    cr_assert_str_eq(stack_text("w/a"), "new");
    cr_assert_str_eq(stack_text("w/c"), "c");
    cr_assert_str_eq(stack_text("empty"), "");
    expect_failure(stack_try("w/b"), ROOST_NOT_FOUND, stack.test.error, "two.mpq deletes it");
    cr_assert_eq(stack_try("File00000000.xxx"), ROOST_NOT_FOUND);
    cr_assert_str_eq(stack_listing("w"), "w/a w/b w/c ");
    cr_assert(test_context_warned(&stack.test, "two.mpq: listing: it has no list"));
}

Test(archive, a_name_is_only_ever_a_name)
{
    /* StormLib refuses to write such a name, so its hashes are put on another file's entry. */
    gen_bytes bytes = test_archive_bytes(
        &(test_archive){GEN_ITEMS(test_member, {"other", .data = "named"}), .has_no_list = true});
    test_archive_reveal(&bytes);
    const uint32_t entry[4] = {0x8DC1D2A3, 0x42EA754E}; /* "File00000000.blp" is block 0 */
    gen_set_u32(&bytes, MPQ_HASHES_AT, (uint32_t)bytes.size);
    gen_set_u32(&bytes, MPQ_HASH_COUNT_AT, 1);
    gen_append(&bytes, entry, sizeof entry);
    test_archive_conceal(&bytes);
    cr_assert(gen_save_and_free(stack.dir.path, "a.mpq", bytes));
    stack_open("a.mpq");
    cr_assert_str_eq(stack_text("File00000000.blp"), "named");
    cr_assert_eq(stack_try("File00000000.m2"), ROOST_NOT_FOUND);
}

Test(archive, names_are_found_past_collisions_and_removed_files)
{
    static char names[500][24];
    static test_member members[500];
    for (size_t i = 0; i < GEN_COUNT(members); i++) {
        (void)snprintf(names[i], sizeof *names, "Forêt/{%zu}@Zz", i);
        members[i] = (test_member){names[i], names[i], .packing = PACK_STORED, .is_removed = i % 3 == 0};
    }
    test_archive_save(&(test_archive){.members = GEN_ARRAY(members)},
                      temp_dir_path(&stack.dir, "a.mpq").text);
    stack_open("a.mpq");
    for (size_t i = 0; i < GEN_COUNT(members); i++) {
        if (members[i].is_removed)
            cr_assert_eq(stack_try(names[i]), ROOST_NOT_FOUND);
        else
            cr_assert_str_eq(stack_text(names[i]), names[i]);
    }
    cr_assert_eq(stack.test.warning_count, 0);
}

Test(archive, the_neutral_locale_comes_first_then_enus_then_the_lowest)
{
    enum {
        ZHTW = 0x404,
        DEDE = 0x407,
        ENUS = 0x409,
        FRFR = 0x40C
    };
    test_archive_save(
        &(test_archive){
            .members = GEN_ITEMS(test_member, {"a", .data = "de", .locale = DEDE, .is_encrypted = true},
                                 {"b", .data = "en", .locale = ENUS}, {"b", .data = "neutral"},
                                 {"b", .data = "de", .locale = DEDE}, {"c", .data = "de", .locale = DEDE},
                                 {"c", .data = "en", .locale = ENUS}, {"c", .data = "fr", .locale = FRFR},
                                 {"d", .data = "fr", .locale = FRFR}, {"d", .data = "zh", .locale = ZHTW},
                                 {"d", .data = "de", .locale = DEDE}, {"w/e", .data = "fr", .locale = FRFR})},
        temp_dir_path(&stack.dir, "a.mpq").text);
    stack_open("a.mpq");
    cr_assert_str_eq(stack_text("a"), "de");
    cr_assert_str_eq(stack_text("b"), "neutral");
    cr_assert_str_eq(stack_text("c"), "en");
    cr_assert_str_eq(stack_text("d"), "zh");
    cr_assert_str_eq(stack_listing("w"), "w/e ");
}

/* An archive of "big" and "small", with its tables revealed. */
static gen_bytes two_files(test_packing packing)
{
    fill_content();
    gen_bytes bytes = test_archive_bytes(&(test_archive){
        .members = GEN_ITEMS(test_member, {"big", content, sizeof content, .packing = packing},
                             {"small", .data = "small"})});
    test_archive_reveal(&bytes);
    return bytes;
}

static void open_bytes(gen_bytes bytes)
{
    test_archive_conceal(&bytes);
    cr_assert(gen_save_and_free(stack.dir.path, "bad.mpq", bytes));
    stack_open("bad.mpq");
}

Test(archive, a_bad_header_is_named_before_anything_is_allocated)
{
    static const struct {
        uint32_t at, value;
        roost_code code;
        const char *words;
    } cases[] = {{MPQ_VERSION_AT, 0x30009, ROOST_CORRUPT, "bad.mpq: header"},
                 {MPQ_VERSION_AT, 0x400000, ROOST_CORRUPT, "bad.mpq: sector size"},
                 {MPQ_HASHES_AT, 0xFFFFFFF0, ROOST_CORRUPT, "bad.mpq: tables: they run past"},
                 {MPQ_HASHES_AT, 31, ROOST_CORRUPT, "bad.mpq: tables: they overlap"},
                 {MPQ_HASH_COUNT_AT, 3, ROOST_CORRUPT, "bad.mpq: hash table"},
                 {MPQ_BLOCK_COUNT_AT, 1048577, ROOST_OVER_LIMIT, "bad.mpq: archive entries"},
                 {MPQ_HASH_COUNT_AT, 1U << 31, ROOST_OVER_LIMIT, "bad.mpq: archive entries"}};
    for (size_t i = 0; i < GEN_COUNT(cases); i++) {
        gen_bytes bytes = two_files(PACK_ZLIB);
        test_archive_conceal(&bytes);
        gen_set_u32(&bytes, cases[i].at, cases[i].value);
        cr_assert(gen_save_and_free(stack.dir.path, "bad.mpq", bytes));
        stack_open("bad.mpq");
        stack.test.allocations = 0;
        expect_failure(stack_try("small"), cases[i].code, stack.test.error, cases[i].words);
        cr_assert_eq(stack.test.allocations, 0);
    }
}

Test(archive, a_bad_entry_costs_only_its_file)
{
    static const struct {
        uint32_t at, value;
        roost_code code;
        const char *words;
    } cases[] = {{BLOCK_SIZE, 200000000, ROOST_CORRUPT, "bad.mpq: damaged"},
                 {BLOCK_SIZE, sizeof content + 1, ROOST_CORRUPT, "bad.mpq: damaged"},
                 {BLOCK_OFFSET, 100, ROOST_CORRUPT, "bad.mpq: damaged"},
                 {BLOCK_FLAGS, 0x80100200, ROOST_UNSUPPORTED, "patch delta"}};
    for (size_t i = 0; i < GEN_COUNT(cases); i++) {
        gen_bytes bytes = two_files(PACK_ZLIB);
        gen_set_u32(&bytes, gen_get_u32(&bytes, MPQ_BLOCKS_AT) + cases[i].at, cases[i].value);
        open_bytes(bytes);
        expect_failure(stack_try("big"), cases[i].code, stack.test.error, cases[i].words);
        cr_assert_str_eq(stack_text("small"), "small");
    }
}

Test(archive, a_name_that_leads_to_no_block_hides_the_older_file)
{
    gen_bytes bytes = two_files(PACK_ZLIB);
    for (uint32_t i = 0; i < gen_get_u32(&bytes, MPQ_HASH_COUNT_AT); i++) {
        size_t block_at = gen_get_u32(&bytes, MPQ_HASHES_AT) + 16 * (size_t)i + 12;
        if (gen_get_u32(&bytes, block_at) == 0)
            gen_set_u32(&bytes, block_at, 1000);
    }
    open_bytes(bytes);
    stack_put("older/big", "older");
    stack_open("older", "bad.mpq");
    expect_failure(stack_try("big"), ROOST_CORRUPT, stack.test.error, "bad.mpq: damaged: its entry is bad");
    cr_assert_str_eq(stack_text("small"), "small");
    cr_assert(stack.test.warning_count == 1 && test_context_warned(&stack.test, "damaged in 1 entries"));
}

Test(archive, a_damaged_sector_is_never_passed_as_good)
{
    for (int packing = PACK_ZLIB; packing <= PACK_BZIP2; packing++) {
        gen_bytes bytes = two_files((test_packing)packing);
        uint32_t start = gen_get_u32(&bytes, gen_get_u32(&bytes, MPQ_BLOCKS_AT));
        bytes.data[start + gen_get_u32(&bytes, start + 4) - 20] ^= 1;
        open_bytes(bytes);
        expect_failure(stack_try("big"), ROOST_CORRUPT, stack.test.error, "a sector does not decompress");
    }
}

/* Sectors of every stored size, many more than are read at once. */
static uint8_t long_content[300001];

static gen_bytes long_file(bool is_encrypted)
{
    for (uint32_t i = 0, seed = 1; i < sizeof long_content; i++, seed = seed * 1664525 + 1013904223)
        long_content[i] = (uint8_t)(seed >> 24 >> i / 4096 % 9);
    gen_bytes bytes = test_archive_bytes(
        &(test_archive){.members = GEN_ITEMS(test_member, {"long", long_content, sizeof long_content,
                                                           .is_encrypted = is_encrypted})});
    test_archive_reveal(&bytes);
    return bytes;
}

static roost_code compare_range(void *user, const rst_reader *file)
{
    static uint8_t got[sizeof long_content];
    const size_t *range = user;
    size_t size = range[1] - range[0];
    roost_code code = rst_reader_fill(&stack.test.context, file, range[0], got, size);
    return !code && memcmp(got, long_content + range[0], size) != 0 ? ROOST_INVALID : code;
}

static roost_code compare_random_ranges(void *user, const rst_reader *file)
{
    roost_code code = ROOST_OK;
    for (uint32_t i = 0, *seed = user; !code && i < 100; i++) {
        size_t first = ((*seed = *seed * 1664525 + 1013904223) >> 8) % sizeof long_content;
        size_t size =
            ((*seed = *seed * 1664525 + 1013904223) >> 8) % (sizeof long_content - first + 1) >> i % 8;
        code = compare_range((size_t[]){first, first + size}, file);
    }
    return code;
}

static roost_code try_range(size_t first, size_t end)
{
    return rst_files_with(stack.files, &stack.test.context, "long", compare_range, (size_t[]){first, end});
}

Test(archive, any_range_of_a_long_file_reads_back)
{
    for (uint32_t i = 0, seed = 1; i < 2; i++) {
        open_bytes(long_file(i));
        cr_assert_eq(try_range(0, sizeof long_content), ROOST_OK);
        cr_assert_eq(rst_files_with(stack.files, &stack.test.context, "long", compare_random_ranges, &seed),
                     ROOST_OK);
    }
}

/* What the kernel has counted for this thread, including the reads of this function's earlier calls. */
static size_t io_count(const char *field)
{
    char text[512] = "";
    FILE *file = fopen("/proc/thread-self/io", "r");
    if (!file)
        cr_skip_test("the system does not count reads");
    cr_assert(fread(text, 1, sizeof text - 1, file) > 0 && fclose(file) == 0 && strstr(text, field));
    return strtoul(strstr(text, field) + strlen(field), NULL, 10);
}

Test(archive, sectors_are_read_in_runs_and_only_those_needed)
{
    open_bytes(long_file(false));
    cr_assert_eq(try_range(0, 1), ROOST_OK);
    size_t calls = io_count("syscr:");
    cr_assert_eq(try_range(0, sizeof long_content), ROOST_OK);
    cr_assert_lt(io_count("syscr:") - calls, 16, "it has 74 sectors");
    size_t bytes = io_count("rchar:");
    cr_assert_eq(try_range(5000, 9000), ROOST_OK);
    cr_assert_lt(io_count("rchar:") - bytes, 2 * 4096 + 1024);
}

Test(archive, a_bad_sector_offset_costs_only_the_two_sectors_beside_it)
{
    const size_t sector = 4096;
    for (size_t i = 0; i < 3; i++) {
        gen_bytes bytes = long_file(false);
        uint32_t start = gen_get_u32(&bytes, gen_get_u32(&bytes, MPQ_BLOCKS_AT));
        gen_set_u32(&bytes, start + 4 * 5, (uint32_t[]){0, 30000, UINT32_MAX}[i]);
        open_bytes(bytes);
        expect_failure(try_range(0, sizeof long_content), ROOST_CORRUPT, stack.test.error,
                       "bad.mpq: damaged");
        cr_assert_eq(try_range(5 * sector, sizeof long_content), ROOST_CORRUPT);
        cr_assert_eq(try_range(0, 4 * sector), ROOST_OK);
        cr_assert_eq(try_range(6 * sector, sizeof long_content), ROOST_OK);
    }
}

Test(archive, a_sector_that_inflates_must_still_match_its_checksum)
{
    gen_bytes bytes = two_files(PACK_ZLIB);
    uint32_t start = gen_get_u32(&bytes, gen_get_u32(&bytes, MPQ_BLOCKS_AT));
    bytes.data[start + gen_get_u32(&bytes, start + 4) - 1] ^= 1;
    open_bytes(bytes);
    expect_failure(stack_try("big"), ROOST_CORRUPT, stack.test.error, "a sector does not decompress");
}

static bool count_path(void *count, const char *path)
{
    (void)path;
    ++*(size_t *)count;
    return true;
}

/* Every lookup of an absent name passes all of a full hash table: that must not happen for each name listed.
 */
Test(archive, a_full_table_and_a_long_list_do_not_multiply)
{
    const uint32_t most = 1048576;
    gen_bytes names = {0};
    for (uint32_t i = 0; i < most; i++)
        gen_append(&names, "a\n", 2);
    gen_bytes bytes = test_archive_bytes(&(test_archive){
        GEN_ITEMS(test_member, {"names", .data = names.data, .size = names.size}), .has_no_list = true});
    gen_bytes_free(&names);
    test_archive_reveal(&bytes);
    const uint32_t entry[4] = {0xFD657910, 0x4E9B98A7}; /* "(listfile)" is block 0 */
    gen_set_u32(&bytes, MPQ_HASHES_AT, (uint32_t)bytes.size);
    gen_set_u32(&bytes, MPQ_HASH_COUNT_AT, most);
    for (uint32_t i = 0; i < most; i++)
        gen_append(&bytes, entry, sizeof entry);
    open_bytes(bytes);
    size_t count = 0;
    cr_assert_eq(rst_files_list(stack.files, &stack.test.context, "", count_path, &count), ROOST_OK);
    cr_assert_eq(count, most);
    cr_assert_eq(stack_try("a"), ROOST_NOT_FOUND);
}

Test(archive, one_that_shrinks_while_open_is_a_read_error)
{
    open_bytes(two_files(PACK_ZLIB));
    cr_assert_eq(stack_try("big"), ROOST_OK);
    cr_assert_eq(truncate(temp_dir_path(&stack.dir, "bad.mpq").text, 1000), 0);
    expect_failure(stack_try("big"), ROOST_IO_ERROR, stack.test.error, "bad.mpq: read: the file shrank");
}

Test(archive, survives_every_cut_nudge_and_refusal)
{
    cr_assert_gt(test_parser_sweep(&mpq_parser), 5000);
}

#endif
