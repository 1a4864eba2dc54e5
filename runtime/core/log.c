#include "core/streamer.h"

#include <string.h>

rst_note *rst_note_make(rst_memory *memory, const roost_error *error)
{
    size_t size = strlen(error->message) + 1;
    rst_note *note = rst_alloc(memory, sizeof *note + size, RST_FOR_MAIN);
    if (note) {
        note->next = NULL;
        note->code = error->code;
        memcpy(note->text, error->message, size);
    }
    return note;
}

static void tell(roost_streamer *s, const roost_message *message)
{
    if (s->host.on_log)
        s->host.on_log(s->host.user, message);
}

void rst_log(roost_streamer *s, roost_log_level level, const char *path, const roost_error *error)
{
    tell(s, &(roost_message){level, error->code, path, error->message});
}

void rst_log_warnings(roost_streamer *s, const char *path, rst_note *first)
{
    for (rst_note *next; first; first = next) {
        next = first->next;
        tell(s, &(roost_message){ROOST_LOG_WARNING, first->code, path, first->text});
        rst_free(first);
    }
}
