/* Writes each fuzz target's seeds into FOLDER/TARGET. */
#include "support/parser_check.h"

#include <stdio.h>

/* The build lists one for each target. */
#ifndef PARSER_NAMES
#define PARSER_ADDRESSES &adt_parser
#else
extern const test_parser PARSER_NAMES; /* NOLINT(readability-redundant-declaration) */
#endif

static bool write_samples(const char *folder, const test_parser *parser)
{
    for (uint32_t number = 0;; number++) {
        gen_bytes file = parser->sample(number);
        if (!file.size)
            return true;
        char path[64];
        (void)snprintf(path, sizeof path, "%s/seed-%u", parser->name, number);
        if (!gen_save_and_free(folder, path, file))
            return false;
    }
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        (void)fputs("usage: fuzz_seeds FOLDER\n", stderr);
        return 2;
    }
    const test_parser *parsers[] = {PARSER_ADDRESSES};
    bool is_written = true;
    for (uint32_t i = 0; is_written && i < GEN_COUNT(parsers); i++)
        is_written = write_samples(argv[1], parsers[i]);
    if (!is_written)
        perror(argv[1]);
    return !is_written;
}
