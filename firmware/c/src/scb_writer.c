#include "scb_writer.h"

#include <string.h>

#include "scb_utf8.h"

static const char hex_digits[] = "0123456789abcdef";

static bool append(scb_writer *writer, const char *bytes, size_t length, size_t spare) {
    if (writer->length + length + spare >= writer->size) return false;
    memcpy(writer->bytes + writer->length, bytes, length);
    writer->length += length;
    writer->bytes[writer->length] = '\0';
    return true;
}

/* Bad UTF-8 would make the gateway close the socket, so it goes out as U+FFFD. */
static bool append_escaped(scb_writer *writer, const char *text, size_t most_characters, size_t spare) {
    for (const char *end = text + strlen(text); text < end; most_characters--) {
        if (most_characters == 0) return false;
        uint32_t character = scb_utf8_next(&text, end);
        char bytes[6] = {'\\', 'u', '0', '0', hex_digits[character >> 4 & 15], hex_digits[character & 15]};
        size_t length = sizeof bytes;
        if (character == '"' || character == '\\') {
            bytes[1] = (char)character;
            length = 2;
        } else if (character >= 0x20) {
            length = scb_utf8_encode(character, bytes);
        }
        if (!append(writer, bytes, length, spare)) return false;
    }
    return true;
}

scb_writer scb_writer_on(char *bytes, size_t size) {
    scb_writer writer = {bytes, size, 0, false, false};
    if (size > 0) bytes[0] = '\0';
    return writer;
}

void scb_write(scb_writer *writer, const char *json) {
    if (!append(writer, json, strlen(json), 0)) writer->is_broken = true;
}

void scb_write_string(scb_writer *writer, const char *before, const char *text) {
    if (!text || !*text) return;
    scb_write(writer, before);
    scb_write(writer, "\"");
    if (!append_escaped(writer, text, SIZE_MAX, 0)) writer->is_broken = true;
    scb_write(writer, "\"");
}

void scb_write_last_text(scb_writer *writer, const char *text, size_t most_characters, const char *after) {
    scb_write(writer, "\"");
    writer->is_cut = !append_escaped(writer, text, most_characters, 1 + strlen(after));
    scb_write(writer, "\"");
    scb_write(writer, after);
}

void scb_write_integer(scb_writer *writer, int32_t number) {
    char digits[12] = {0};
    size_t first = sizeof digits - 1;
    uint32_t rest = number < 0 ? 0u - (uint32_t)number : (uint32_t)number;
    do {
        digits[--first] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    if (number < 0) digits[--first] = '-';
    scb_write(writer, digits + first);
}

void scb_write_hex(scb_writer *writer, uint32_t number) {
    char digits[9] = {0};
    for (size_t i = 8; i > 0; i--, number >>= 4) digits[i - 1] = hex_digits[number & 15];
    scb_write(writer, digits);
}
