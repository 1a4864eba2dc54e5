#include "support/building_check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return test_parser_fuzz(&building_parser, data, size);
}
