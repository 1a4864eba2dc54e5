/* The text that --help prints. */
#ifndef FLAGS_HELP_H
#define FLAGS_HELP_H

#include "flags.h"

void help_print(const flags_usage *usage, const flag_spec *specs, size_t count);

/* The choices of a flag, with commas between. Returns `out`. */
char *help_choices(char *out, size_t capacity, const flag_spec *spec);

/* A setting's name as a flag spells it, with dashes. Returns `out`. */
char *help_flag_name(char *out, size_t capacity, const char *setting);

#endif
