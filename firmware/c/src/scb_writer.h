/* Writes JSON into a fixed buffer, which always ends in a NUL. */
#ifndef SCB_WRITER_H
#define SCB_WRITER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    char *bytes;
    size_t size, length;
    bool is_broken; /* Something that must be whole did not fit. */
    bool is_cut;    /* The last text was shortened. */
} scb_writer;

scb_writer scb_writer_on(char *bytes, size_t size);
void scb_write(scb_writer *writer, const char *json);
/* Writes `before` as it is, and then `text` as a string. If `text` is NULL or empty it writes neither. */
void scb_write_string(scb_writer *writer, const char *before, const char *text);
/* Writes as much of `text` as leaves room for `after`, which ends the frame, up to `most_characters`. */
void scb_write_last_text(scb_writer *writer, const char *text, size_t most_characters, const char *after);
void scb_write_integer(scb_writer *writer, int32_t number);
/* Eight digits, with no quotes. */
void scb_write_hex(scb_writer *writer, uint32_t number);

#endif
