#include <roost/base.h>

#include <stdio.h>
#include <string.h>

/* Bytes in the printable character at `text`, or 0. The C library's decoders follow the host's locale. */
static size_t printable_length(const unsigned char *text)
{
    if (text[0] < 0x80)
        return text[0] >= 0x20 && text[0] != 0x7F;
    if (text[0] < 0xC2 || text[0] > 0xF4)
        return 0;
    size_t length = 2U + (text[0] >= 0xE0) + (text[0] >= 0xF0);
    uint32_t point = text[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        point = point << 6 | (text[i] & 0x3FU);
    }
    static const uint32_t smallest[] = {0, 0, 0xA0, 0x800, 0x10000};
    bool is_surrogate = point >= 0xD800 && point <= 0xDFFF;
    bool moves_text = (point >= 0x2028 && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
    bool is_character = point <= 0x10FFFF && (point & 0xFFFE) != 0xFFFE;
    return point >= smallest[length] && is_character && !is_surrogate && !moves_text ? length : 0;
}

char *roost_printable(char *out, size_t capacity, const char *text)
{
    size_t used = 0;
    for (const unsigned char *at = (const unsigned char *)(text ? text : ""); *at;) {
        size_t length = printable_length(at);
        size_t width = length ? length : 4;
        if (used + width >= capacity)
            break;
        if (length)
            memcpy(out + used, at, length);
        else
            (void)snprintf(out + used, 5, "\\x%02X", *at);
        used += width;
        at += length ? length : 1;
    }
    if (capacity)
        out[used] = '\0';
    return out;
}
