#include "support/model_parser.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return test_parser_fuzz(&model_parser, data, size);
}
