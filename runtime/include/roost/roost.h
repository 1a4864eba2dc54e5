/* Roost streams a World of Warcraft world into a renderer without making a frame late.
 * This header brings in the whole API; start reading at roost/streamer.h. */
#ifndef ROOST_ROOST_H
#define ROOST_ROOST_H

#include <roost/character.h>
#include <roost/edit.h>
#include <roost/effects.h>
#include <roost/load.h>
#include <roost/map_request.h>
#include <roost/streamer.h>

#endif
