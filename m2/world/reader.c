#include <roost/m2/checked.h>
#include <roost/m2/world.h>

#define READ_PIECE 262144U

roost_code rst_reader_check_size(const rst_context *context, const rst_reader *file)
{
    if (file->size <= ROOST_MAX_FILE_BYTES)
        return ROOST_OK;
    return rst_fail(context->error, ROOST_OVER_LIMIT, "%s: file size: %llu bytes is over the limit of %u",
                    file->path, (unsigned long long)file->size, ROOST_MAX_FILE_BYTES);
}

roost_code rst_reader_fill(const rst_context *context, const rst_reader *file, uint64_t offset, void *buffer,
                           size_t size)
{
    roost_code code = ROOST_OK;
    for (size_t done = 0; !code && done < size; done += READ_PIECE) {
        code = rst_checked_proceed(context, file->path);
        if (!code)
            code = file->read(file->user, offset + done, (uint8_t *)buffer + done,
                              size - done < READ_PIECE ? size - done : READ_PIECE);
    }
    return code;
}

roost_code rst_reader_take_all(const rst_context *context, const rst_reader *file, rst_bytes *bytes)
{
    roost_code code = rst_reader_check_size(context, file);
    if (code)
        return code;
    rst_bytes all = {rst_checked_alloc(context, file->path, (size_t)file->size), (size_t)file->size};
    code = all.data ? rst_reader_fill(context, file, 0, all.data, all.size) : ROOST_NO_MEMORY;
    if (code)
        context->free(context->user, all.data);
    else
        *bytes = all;
    return code;
}
