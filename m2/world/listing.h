/* MDDF and MODF records, which tiles and maps share, to a listing. */
#ifndef RST_WORLD_LISTING_H
#define RST_WORLD_LISTING_H

#include "chunks.h"

/* A walk for rst_listing_build wants these chunks first, in this order. */
#define RST_LISTING_TAGS "MMDXMMIDMWMOMWIDMDDFMODFMWDRMWDSMHDR"

enum {
    RST_MMDX,
    RST_MMID,
    RST_MWMO,
    RST_MWID,
    RST_MDDF,
    RST_MODF,
    RST_MWDR,
    RST_MWDS,
    RST_MHDR, /* found, but not loaded */
    RST_LISTING_CHUNKS
};

/* Loads what a finished walk found. `origin` is that of rst_place_in_world. The listing starts a struct of
 * `header_size` bytes, a multiple of 8, whose other fields are left to the caller. */
roost_code rst_listing_build(rst_walk *walk, double origin, size_t header_size, roost_listing **listing);

#endif
