/* Reads one file out of an archive, taking only the sectors that are asked for. */
#include "mpq.h"

#ifdef RST_MPQ

#include <roost/m2/checked.h>

#include <bzlib.h>
#include <libdeflate.h>
#include <string.h>

/* A compressed sector's first byte. */
#define METHOD_ZLIB 0x02
#define METHOD_IMPLODE 0x08
#define METHOD_BZIP2 0x10

/* Bytes of neighbouring sectors that are read at once. More would only push the output out of the cache. */
#define RUN_SIZE 32768U

static roost_code fail(const rst_mpq_file *file, roost_code code, const char *cause)
{
    return rst_fail(file->archive.context->error, code, "%s: in %s: %s", file->path,
                    file->archive.reader.path, cause);
}

static bool is_packed(const rst_mpq_entry *entry)
{
    return entry->is_compressed || entry->is_imploded;
}

static uint32_t sector_count(const rst_mpq_file *file)
{
    return (file->entry.size - 1) / file->sector_size + 1;
}

static roost_code read_stored(rst_mpq_file *file, uint32_t offset, void *buffer, uint32_t size, uint32_t key)
{
    if ((uint64_t)offset + size > file->entry.stored_size)
        return fail(file, ROOST_CORRUPT, "damaged: a sector lies outside the file");
    roost_code code = rst_disk_read(&file->archive, file->entry.offset + offset, buffer, size);
    rst_mpq_cipher cipher = rst_mpq_cipher_start(file->numbers, key);
    if (!code && file->entry.is_encrypted)
        rst_mpq_decrypt(&cipher, buffer, size / 4);
    return code;
}

static roost_code prepare(rst_mpq_file *file)
{
    const rst_mpq_entry *entry = &file->entry;
    uint32_t count = sector_count(file);
    size_t room = entry->size < file->sector_size ? entry->size : file->sector_size;
    size_t stored_room = room > RUN_SIZE ? room : RUN_SIZE;
    if (stored_room > entry->stored_size)
        stored_room = entry->stored_size;
    uint32_t offsets_size = (count + 1) * (uint32_t)sizeof *file->buffers;
    file->buffers = rst_checked_alloc(file->archive.context, file->path, offsets_size + stored_room + room);
    if (!file->buffers)
        return ROOST_NO_MEMORY;
    file->stored = (uint8_t *)(file->buffers + count + 1);
    file->held = file->stored + stored_room;
    if (is_packed(entry) && !entry->is_one_sector)
        return read_stored(file, 0, file->buffers, offsets_size, entry->key - 1);
    for (uint32_t i = 0; i < count; i++)
        file->buffers[i] = i * file->sector_size;
    file->buffers[count] =
        is_packed(entry) && entry->stored_size < entry->size ? entry->stored_size : entry->size;
    return ROOST_OK;
}

static roost_code unpack(rst_mpq_file *file, rst_bytes out, rst_bytes in)
{
    int method = file->entry.is_imploded ? METHOD_IMPLODE : in.data[0];
    if (!file->entry.is_imploded)
        in = (rst_bytes){in.data + 1, in.size - 1};
    unsigned unzipped = (unsigned)out.size;
    bool is_whole;
    bool lacks_memory = false; /* the libraries take theirs from malloc */
    if (method == METHOD_ZLIB) {
        if (!file->inflater)
            file->inflater = libdeflate_alloc_decompressor();
        lacks_memory = !file->inflater;
        /* It checks the Adler-32, and without a place for the size, that the output is full. */
        is_whole = file->inflater && libdeflate_zlib_decompress(file->inflater, in.data, in.size, out.data,
                                                                out.size, NULL) == LIBDEFLATE_SUCCESS;
    } else if (method == METHOD_BZIP2) {
        int result =
            BZ2_bzBuffToBuffDecompress((char *)out.data, &unzipped, (char *)in.data, (unsigned)in.size, 0, 0);
        is_whole = result == BZ_OK && unzipped == out.size;
        lacks_memory = result == BZ_MEM_ERROR;
    } else if (method == METHOD_IMPLODE) {
        roost_code result = rst_stormlib_explode(out, in);
        is_whole = result == ROOST_OK;
        lacks_memory = result == ROOST_NO_MEMORY;
    } else {
        return fail(file, ROOST_UNSUPPORTED, "damaged, or compressed with neither zlib, bzip2 nor PKWARE");
    }
    if (lacks_memory) /* not ROOST_NO_MEMORY, which would wait for room under `memory_mb` */
        return fail(file, ROOST_IO_ERROR, "the system has no memory to decompress it");
    return is_whole ? ROOST_OK : fail(file, ROOST_CORRUPT, "damaged: a sector does not decompress");
}

/* Reads sector `first` and wanted ones that follow it. The run stops before one that cannot be right, which
 * then fails on its own. Each encrypted sector has its own key, so it is a run by itself. */
static roost_code read_run(rst_mpq_file *file, uint32_t first)
{
    const uint32_t *offsets = file->buffers;
    uint32_t end = first + 1;
    while (end < file->wanted_end && !file->entry.is_encrypted && offsets[end + 1] > offsets[end] &&
           offsets[end + 1] <= file->entry.stored_size && offsets[end + 1] - offsets[first] <= RUN_SIZE)
        end++;
    roost_code code = read_stored(file, offsets[first], file->stored, offsets[end] - offsets[first],
                                  file->entry.key + first);
    file->run_first = first;
    file->run_end = code ? first : end;
    return code;
}

static roost_code read_sector(rst_mpq_file *file, uint32_t number, rst_bytes out)
{
    uint32_t stored_size = file->buffers[number + 1] - file->buffers[number];
    if (stored_size == 0 || stored_size > out.size)
        return fail(file, ROOST_CORRUPT, "damaged: a sector has an impossible size");
    roost_code code = rst_checked_proceed(file->archive.context, file->path);
    if (!code && (number < file->run_first || number >= file->run_end))
        code = read_run(file, number);
    if (code)
        return code;
    uint8_t *stored = file->stored + (file->buffers[number] - file->buffers[file->run_first]);
    if (stored_size < out.size)
        return unpack(file, out, (rst_bytes){stored, stored_size});
    memcpy(out.data, stored, out.size); /* it would have grown, so it was stored as it is */
    return ROOST_OK;
}

/* Whole sectors go straight to the caller. One that is wanted in part is kept for the next read. */
static roost_code read_part(rst_mpq_file *file, uint32_t offset, rst_bytes *wanted)
{
    uint32_t number = offset / file->sector_size;
    uint32_t skipped = offset % file->sector_size;
    uint32_t left = file->entry.size - (offset - skipped);
    uint32_t size = left < file->sector_size ? left : file->sector_size;
    if (wanted->size > size - skipped)
        wanted->size = size - skipped;
    if (wanted->size == size)
        return read_sector(file, number, *wanted);
    roost_code code =
        file->held_number == number + 1 ? ROOST_OK : read_sector(file, number, (rst_bytes){file->held, size});
    file->held_number = code ? 0 : number + 1;
    if (!code)
        memcpy(wanted->data, file->held + skipped, wanted->size);
    return code;
}

static roost_code read_range(rst_mpq_file *file, uint64_t offset, void *buffer, size_t size)
{
    if (!is_packed(&file->entry) && !file->entry.is_encrypted)
        return read_stored(file, (uint32_t)offset, buffer, (uint32_t)size, 0);
    if (size == 0)
        return ROOST_OK;
    roost_code code = file->buffers ? ROOST_OK : prepare(file);
    file->wanted_end = (uint32_t)((offset + size + file->sector_size - 1) / file->sector_size);
    for (size_t done = 0; !code && done < size;) {
        rst_bytes part = {(uint8_t *)buffer + done, size - done};
        code = read_part(file, (uint32_t)(offset + done), &part);
        done += part.size;
    }
    return code;
}

/* The tables of an archive that was overwritten in place lead to other bytes, which may even look sound.
 * One that was replaced or removed stays whole behind its descriptor. */
static roost_code read_file(void *user, uint64_t offset, void *buffer, size_t size)
{
    rst_mpq_file *file = user;
    const rst_disk_file *archive = &file->archive;
    roost_code code = read_range(file, offset, buffer, size);
    rst_os_status now;
    if (rst_os_file_status(archive->descriptor, &now) != 0 ||
        (now.size == archive->status.size && now.written_ns == archive->status.written_ns))
        return code;
    file->is_outdated = true;
    if (code && code != ROOST_CORRUPT && code != ROOST_UNSUPPORTED)
        return code;
    return fail(file, ROOST_IO_ERROR, "read: it changed while it was open");
}

roost_code rst_mpq_file_open(rst_mpq_file *file, rst_reader *reader)
{
    rst_mpq_entry *entry = &file->entry;
    *reader = (rst_reader){file->path, entry->size, file, read_file};
    if (entry->is_delta)
        return fail(file, ROOST_UNSUPPORTED, "it is a patch delta, not a whole file");
    if (entry->size == 0)
        return ROOST_OK;
    if (entry->is_one_sector)
        file->sector_size = entry->size;
    if (!is_packed(entry))
        entry->stored_size = entry->size;
    bool has_offsets = is_packed(entry) && !entry->is_one_sector;
    if (entry->offset + entry->stored_size > file->archive.reader.size ||
        (has_offsets && entry->stored_size / 4 <= sector_count(file)))
        return fail(file, ROOST_CORRUPT, "damaged: its size does not fit the archive");
    return ROOST_OK;
}

void rst_mpq_file_close(rst_mpq_file *file)
{
    file->archive.context->free(file->archive.context->user, file->buffers);
    if (file->inflater)
        libdeflate_free_decompressor(file->inflater);
}

#endif
