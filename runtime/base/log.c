#include "base/log.h"

#include <string.h>

rst_saved_message *rst_message_save(const rst_base *base, const roost_error *error)
{
    size_t size = strlen(error->message) + 1;
    rst_saved_message *message = rst_alloc(base->memory, sizeof *message + size, RST_FOR_MAIN);
    if (message) {
        message->next = NULL;
        message->code = error->code;
        memcpy(message->text, error->message, size);
    }
    return message;
}

static void send(const rst_base *base, const roost_message *message)
{
    if (base->host.on_log)
        base->host.on_log(base->host.user, message);
}

void rst_log(const rst_base *base, roost_log_level level, const char *path, const roost_error *error)
{
    send(base, &(roost_message){level, error->code, path, error->message});
}

void rst_log_refusal(const rst_base *base, const char *path)
{
    roost_error error;
    rst_describe_refusal(base, path, &error);
    rst_log(base, ROOST_LOG_ERROR, path, &error);
}

void rst_log_warnings(const rst_base *base, const char *path, rst_saved_message *first)
{
    for (rst_saved_message *next; first; first = next) {
        next = first->next;
        send(base, &(roost_message){ROOST_LOG_WARNING, first->code, path, first->text});
        rst_free(first);
    }
}
