/* Reads JSON where it lies, with no tree and no recursion. */
#ifndef SCB_JSON_H
#define SCB_JSON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* An event's content may have 32 levels, and its frame adds a few. */
#define SCB_JSON_DEPTH 64

/* The text of one valid value. With `at` NULL it is absent, which every function here accepts. */
typedef struct {
    const char *at, *end;
} scb_json;

/* Absent unless the whole text is one value. */
scb_json scb_json_parse(const char *text, size_t length);
scb_json scb_json_get(scb_json object, const char *key);
scb_json scb_json_item(scb_json array, size_t index);

bool scb_json_is_string(scb_json value);
bool scb_json_is_true(scb_json value);
bool scb_json_equals(scb_json value, const char *text);
/* The whole part of a number, held within ±INT32_MAX. `otherwise` for anything else, or one with an exponent. */
int32_t scb_json_integer(scb_json value, int32_t otherwise);
/* Decodes as many whole characters as fit with a NUL in `size` bytes. True if that was all of a string. */
bool scb_json_copy(scb_json value, char *to, size_t size);

#endif
