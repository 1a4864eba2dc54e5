/* What a builder in m2/ or a file source is handed, made for tests: it counts, records and injects faults. */
#ifndef TEST_CONTEXT_H
#define TEST_CONTEXT_H

#include <roost/m2/context.h>
#include <roost/m2/world.h>

#include <stdatomic.h>

#define TEST_KEPT_WARNINGS 32

/* For one thread at a time, though blocks may be released from any. It must not move after init, and must
 * outlive its blocks. */
typedef struct test_context {
    rst_context context; /* pass &test.context; set `resolve` yourself, its `user` is this struct */
    roost_error error;

    size_t fail_allocation; /* refuse the allocation with this number, counting from 1; 0 for none */
    size_t cancel_at;       /* `proceed` is false from the call with this number on; 0 for never */
    size_t byte_cap;        /* refuse to hold more than this; 0 for no cap */

    size_t allocations; /* calls to `alloc`, refused ones included */
    size_t proceeds;
    atomic_size_t live_blocks;
    atomic_size_t live_bytes;
    size_t peak_bytes;

    size_t warning_count; /* all of them; the first few are kept */
    roost_error warnings[TEST_KEPT_WARNINGS];
} test_context;

void test_context_init(test_context *test);

/* A copy in a block of the context, as builders take it. It is neither numbered nor refused. */
rst_bytes test_context_copy(test_context *test, const void *data, size_t size);

/* Whether a kept warning contains `text`. */
bool test_context_warned(const test_context *test, const char *text);

/* A file in memory. It borrows both pointers. */
typedef struct test_file {
    const char *path;
    const void *data;
    size_t size;
} test_file;

/* Reads one file in pieces. It must not move after init. A read outside the file aborts the test. */
typedef struct test_reader {
    rst_reader reader; /* pass &test.reader */
    test_context *test;
    const uint8_t *data;
    size_t fail_read; /* the read with this number, counting from 1, is an I/O error; 0 for none */
    size_t reads;
    size_t bytes_read;
} test_reader;

void test_reader_init(test_reader *reader, test_context *test, test_file file);

/* Serves whole files by path, in any letter case and with either separator. */
typedef struct test_fetcher {
    test_context *test;
    const test_file *files;
    size_t file_count;
    roost_code failure; /* when not ROOST_OK, every fetch fails with it */
    size_t fetches;
} test_fetcher;

/* Use as (rst_fetcher){&fetcher, test_fetch}. */
roost_code test_fetch(void *fetcher, const char *path, rst_bytes *file);

#endif
