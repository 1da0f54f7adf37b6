#include "scb_utf8.h"

#include <string.h>

uint32_t scb_utf8_next(const char **at, const char *end) {
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    uint32_t character = (unsigned char)*(*at)++;
    if (character < 0x80) return character;
    if (character < 0xC0 || character > 0xF4) return SCB_REPLACEMENT;

    size_t more = character >= 0xF0 ? 3 : character >= 0xE0 ? 2 : 1;
    if ((size_t)(end - *at) < more) return SCB_REPLACEMENT;
    character &= 0x3Fu >> more;
    for (size_t i = 0; i < more; i++) {
        uint32_t byte = (unsigned char)(*at)[i];
        if ((byte & 0xC0) != 0x80) return SCB_REPLACEMENT;
        character = character << 6 | (byte & 0x3F);
    }
    if (character < smallest[more] || character > 0x10FFFF || (character >= 0xD800 && character <= 0xDFFF)) {
        return SCB_REPLACEMENT;
    }
    *at += more;
    return character;
}

size_t scb_utf8_encode(uint32_t character, char bytes[4]) {
    static const uint8_t leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    size_t more = character < 0x80 ? 0 : character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    for (size_t i = more; i > 0; i--, character >>= 6) bytes[i] = (char)(0x80 | (character & 0x3F));
    bytes[0] = (char)(leads[more] | character);
    return more + 1;
}

void scb_utf8_copy(char *to, size_t size, const char *text) {
    const char *end = text + strlen(text);
    size_t used = 0;
    while (text < end) {
        char bytes[4] = {0};
        size_t length = scb_utf8_encode(scb_utf8_next(&text, end), bytes);
        if (used + length >= size) break;
        memcpy(to + used, bytes, length);
        used += length;
    }
    to[used] = '\0';
}
