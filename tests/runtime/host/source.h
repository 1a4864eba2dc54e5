/* The test host's files. Change them only while no job runs. */
#ifndef TEST_HOST_SOURCE_H
#define TEST_HOST_SOURCE_H

#include <generate/blp.h>
#include <generate/m2.h>
#include <generate/map.h>
#include <roost/source.h>

/* These are there from the start. Both models use BARK, and BIRD moves and animates by default. */
#define TREE "tree.m2"
#define BIRD "gryphonroost.m2"
#define BARK "bark.blp"
#define MAP "vale"
#define MAP_FILE "world/maps/vale/vale.wdt"

typedef struct host_file {
    char path[64];
    gen_bytes bytes;
    roost_code failure;        /* of every read */
    unsigned passing_failures; /* so many more reads fail with ROOST_IO_ERROR */
    bool is_blocked;           /* opening it waits for unblock_files */
} host_file;

roost_source source_set_up(void);
void source_tear_down(void);
bool is_main_thread(void);

/* These replace any file of that path. The first takes the bytes. */
void put_file(const char *path, gen_bytes bytes);
void put_model(const char *path, gen_model model);
void put_tile(gen_tile tile);
/* Uncompressed and without mips: 4 * side * side bytes. */
void put_raw_texture(const char *path, uint32_t side);
/* A model of one triangle and `vertex_count` vertices of 48 bytes. */
void put_large_model(const char *path, uint32_t vertex_count);

host_file *file_at(const char *path);
/* Also counts tries at a file that is not there. */
unsigned opens_of(const char *path);
unsigned opens_on_main_thread(void);
/* Whether a thread is waiting in a blocked file. */
bool is_reader_blocked(void);
void unblock_files(void);

#endif
