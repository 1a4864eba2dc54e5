/* The model builder as sweeps and fuzzers drive it. A broken promise aborts the process. */
#ifndef TEST_MODEL_PARSER_H
#define TEST_MODEL_PARSER_H

#include "parser_check.h"

#include <generate/m2.h>

/* Builds the model, runs model_check before and after loading its keys, and confirms that nothing is left
 * allocated. The first .anim answers to every .anim name. A file without `data` is missing. */
roost_code model_try(test_context *test, const gen_model_files *files);

/* Its input is a model, then "=skin=" and the skin, then "=anim=" and an .anim. */
extern const test_parser model_parser;

#endif
