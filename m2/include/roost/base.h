/* Result codes, errors, limits and the small value types that every other header uses. */
#ifndef ROOST_BASE_H
#define ROOST_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Marks what the shared library exports. */
#if defined(_WIN32) && defined(ROOST_BUILDING_DLL)
#define ROOST_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define ROOST_API __attribute__((visibility("default")))
#else
#define ROOST_API
#endif

/* The release that these headers belong to. A program keeps working with every later release. */
#define ROOST_VERSION_MAJOR 1
#define ROOST_VERSION_MINOR 1
#define ROOST_VERSION_PATCH 0

/* Input past one of these limits is refused with ROOST_OVER_LIMIT. Later releases may raise them. */
#define ROOST_MAX_PATH 512              /* bytes in a game path, its NUL included */
#define ROOST_MAX_FILE_BYTES 268435456U /* 256 MiB in one file */
#define ROOST_MAX_TEXTURE_SIDE 8192U    /* pixels */
#define ROOST_MAX_PLACEMENTS 1000000U   /* in one tile, its buildings' doodads included */
#define ROOST_MAX_TILE_MODELS 65536U    /* model and building names in one tile */

/* How a call or a request ended. Later releases may add codes: treat an unknown one as a failure. */
typedef enum roost_code {
    ROOST_OK = 0,
    ROOST_NOT_NOW = 1,          /* not a failure: ask again later */
    ROOST_CANCELLED = 2,        /* given up at the host's wish */
    ROOST_NOT_FOUND = 3,        /* no such file */
    ROOST_INCOMPLETE = 4,       /* the file is there, but a companion that it needs is not */
    ROOST_CORRUPT = 5,          /* cut off or damaged */
    ROOST_UNSUPPORTED = 6,      /* another format or version */
    ROOST_OVER_LIMIT = 7,       /* past a documented limit */
    ROOST_NO_MEMORY = 8,        /* `memory_mb` or the allocator refused */
    ROOST_IO_ERROR = 9,         /* a read failed, and might succeed later */
    ROOST_INVALID = 10,         /* a wrong argument, path, setting or handle */
    ROOST_RENDERER_FAILED = 11, /* a renderer callback reported a failure */
    ROOST_NEXT_FRAME = 12       /* from a callback, and not a failure: ask again, but not in this frame */
} roost_code;

/* A failure. Every function that takes one accepts NULL, and fills it only when it fails. */
typedef struct roost_error {
    roost_code code;    /* for the program */
    char message[1020]; /* for the person: "file: field: cause", one line of printable UTF-8 */
} roost_error;

/* Which way is up in everything that Roost builds. Both are right-handed, and one unit is a yard. */
typedef enum roost_up_axis {
    ROOST_UP_Z = 0, /* as the game stores it: +X north, +Y west */
    ROOST_UP_Y = 1  /* the game's (x, y, z) becomes (x, z, -y) */
} roost_up_axis;

/* The order of a front face's corners. */
typedef enum roost_winding {
    ROOST_WINDING_CCW = 0,
    ROOST_WINDING_CW = 1
} roost_winding;

/* An affine transform, row-major 3 x 4, acting on column vectors: m[3], m[7] and m[11] translate. */
typedef struct roost_transform {
    float m[12];
} roost_transform;

/* An axis-aligned box: finite, with min <= max. */
typedef struct roost_box {
    float min[3];
    float max[3];
} roost_box;

/* The library's release, such as "1.0.0". Any thread; the string is static. */
ROOST_API const char *roost_version(void);

/* A code in words, such as "not found". Any thread; the string is static. */
ROOST_API const char *roost_code_name(roost_code code);

/* Copies `text` as printable UTF-8: control characters and invalid bytes become \xNN. Use it before
 * showing a path that came from a file. The copy is cut to fit `capacity`, which must be at least 1,
 * and always ends in NUL. Returns `out`. Any thread. */
ROOST_API char *roost_printable(char *out, size_t capacity, const char *text);

#ifdef __cplusplus
}
#endif

#endif
