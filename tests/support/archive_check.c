/* Archives as sweeps and fuzzers drive them. Inputs have plain tables, so that a changed byte is one field.
 */
#include "parser_check.h"

#ifdef RST_MPQ

#include "files/files.h"
#include "require.h"
#include "test_archive.h"

#include <string.h>
#include <unistd.h>

static const char *const member_paths[] = {"a/first.m2", "a/second.blp", "third.adt"};

static bool check_path(void *user, const char *path)
{
    (void)user;
    REQUIRE(strlen(path) < ROOST_MAX_PATH && path[0] != '/');
    return true;
}

/* The last bytes and then the first, as a reader of chunks jumps about. */
static roost_code read_ends(void *user, const rst_reader *file)
{
    uint8_t piece[7];
    size_t size = file->size < sizeof piece ? (size_t)file->size : sizeof piece;
    roost_code code = rst_reader_fill(user, file, file->size - size, piece, size);
    return code ? code : rst_reader_fill(user, file, 0, piece, size);
}

static roost_code read_members(test_context *test, rst_files *files, const char *archive_path)
{
    roost_code worst = rst_files_list(files, &test->context, "", check_path, NULL);
    for (size_t i = 0; i < GEN_COUNT(member_paths) && worst != ROOST_NO_MEMORY && worst != ROOST_CANCELLED;
         i++) {
        rst_bytes bytes = {0};
        roost_code code = rst_files_with(files, &test->context, member_paths[i], read_ends, &test->context);
        if (!code)
            code = rst_files_read(files, &test->context, member_paths[i], &bytes);
        test->context.release(bytes.data);
        REQUIRE(code != ROOST_CORRUPT || strstr(test->error.message, archive_path));
        if (code)
            worst = code == ROOST_NOT_FOUND ? ROOST_CORRUPT : code;
    }
    return worst;
}

static roost_code check_mpq(test_context *test, const uint8_t *data, size_t size)
{
    gen_bytes archive = {0};
    if (size)
        gen_append(&archive, data, size);
    test_archive_conceal(&archive);
    memory_file file = memory_file_create(archive.data, archive.size);
    gen_bytes_free(&archive);

    rst_files *files;
    roost_code code = rst_files_create(&test->context, (const char *[]){file.path}, 1, NULL, &files);
    if (!code)
        code = rst_files_mount(files, &test->context);
    if (!code)
        code = read_members(test, files, file.path);
    else
        REQUIRE(code == ROOST_NO_MEMORY || strstr(test->error.message, file.path));
    rst_files_destroy(files);
    close(file.descriptor);
    REQUIRE(test->live_blocks == 0);
    return code;
}

static gen_bytes sample_mpq(uint32_t number)
{
    if (number >= PACK_STORED)
        return (gen_bytes){0};
    char text[4200]; /* two sectors */
    for (size_t i = 0; i < sizeof text; i++)
        text[i] = (char)('a' + i % 3);
    test_packing packing = (test_packing)number;
    gen_bytes file = test_archive_bytes(&(test_archive){
        GEN_ITEMS(test_member, {member_paths[0], text, sizeof text, packing, .has_checksums = number == 0},
                  {member_paths[1], text, 200, packing, .is_encrypted = number % 2, .is_one_sector = true},
                  {member_paths[2], text, 20, PACK_STORED, .is_encrypted = number / 2}),
        .version = 1 + number % 2});
    test_archive_reveal(&file);
    return file;
}

const test_parser mpq_parser = {"mpq", check_mpq, sample_mpq};

#endif
