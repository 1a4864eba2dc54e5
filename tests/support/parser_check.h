/* The texture, world and archive parsers as sweeps and fuzzers drive them. A broken promise aborts the
 * process. */
#ifndef TEST_PARSER_CHECK_H
#define TEST_PARSER_CHECK_H

#include "test_context.h"

#include <generate/bytes.h>

typedef struct test_parser {
    const char *name;
    /* Parses the bytes, follows every index of what loads, and confirms that nothing is left allocated. */
    roost_code (*check)(test_context *test, const uint8_t *data, size_t size);
    /* Small valid files that use every feature between them; empty past the last. */
    gen_bytes (*sample)(uint32_t number);
} test_parser;

/* The three world parsers go on to group what they read. */
extern const test_parser blp_parser, adt_parser, wdt_parser, wmo_parser;
extern const test_parser mpq_parser; /* with RST_MPQ */

/* The body of a libFuzzer target. */
int test_parser_fuzz(const test_parser *parser, const uint8_t *data, size_t size);

/* Cuts each sample at every length, nudges every byte, and fails every allocation and yield in turn.
 * Returns how many inputs it tried. */
size_t test_parser_sweep(const test_parser *parser);

#endif
