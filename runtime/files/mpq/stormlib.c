/* The one call into StormLib, which needs no archive open and touches no shared state. */
#include "mpq.h"

#ifdef RST_MPQ

#include <errno.h>

#pragma push_macro("bool") /* its header makes bool a char */
#include <StormLib.h>
#pragma pop_macro("bool")

roost_code rst_stormlib_explode(rst_bytes out, rst_bytes in)
{
    int size = (int)out.size;
    errno = 0; /* nothing else tells a refusal by malloc from damage */
    if (SCompExplode(out.data, &size, in.data, (int)in.size))
        return size == (int)out.size ? ROOST_OK : ROOST_CORRUPT;
    return errno == ENOMEM ? ROOST_NO_MEMORY : ROOST_CORRUPT;
}

#endif
