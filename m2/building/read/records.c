#include "records.h"

static roost_code copy_range(void *file, uint64_t offset, void *buffer, size_t size)
{
    memcpy(buffer, ((const rst_bytes *)file)->data + offset, size);
    return ROOST_OK;
}

rst_reader rst_wmo_reader(const char *path, const rst_bytes *file)
{
    return (rst_reader){path, file->size, (void *)file, copy_range};
}
