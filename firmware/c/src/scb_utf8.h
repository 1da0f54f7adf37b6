/* UTF-8, one character at a time. */
#ifndef SCB_UTF8_H
#define SCB_UTF8_H

#include <stddef.h>
#include <stdint.h>

#define SCB_REPLACEMENT 0xFFFDu

/* Reads one character and moves `*at`, which is before `end`, past it. A bad byte reads as SCB_REPLACEMENT. */
uint32_t scb_utf8_next(const char **at, const char *end);
/* Returns the number of bytes written. */
size_t scb_utf8_encode(uint32_t character, char bytes[4]);
/* Copies as many whole characters as fit with a NUL in `size` bytes. */
void scb_utf8_copy(char *to, size_t size, const char *text);

#endif
