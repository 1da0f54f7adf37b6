#include "scb_json.h"

#include <string.h>

#include "scb_utf8.h"

static const scb_json absent = {NULL, NULL};

/* Each `skip_` function returns the position after the thing, or NULL if it is malformed. */

static bool is_at(const char *at, const char *end, char wanted) {
    return at < end && *at == wanted;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static const char *skip_space(const char *at, const char *end) {
    while (at < end && (*at == ' ' || *at == '\t' || *at == '\n' || *at == '\r')) at++;
    return at;
}

static const char *skip_digits(const char *at, const char *end) {
    const char *start = at;
    while (at < end && is_digit(*at)) at++;
    return at > start ? at : NULL;
}

static const char *skip_number(const char *at, const char *end) {
    if (is_at(at, end, '-')) at++;
    at = is_at(at, end, '0') ? at + 1 : skip_digits(at, end);
    if (at && is_at(at, end, '.')) at = skip_digits(at + 1, end);
    if (at && (is_at(at, end, 'e') || is_at(at, end, 'E'))) {
        at++;
        if (is_at(at, end, '+') || is_at(at, end, '-')) at++;
        at = skip_digits(at, end);
    }
    return at;
}

/* The value of the \uXXXX at `at`, or -1. */
static int32_t code_unit(const char *at, const char *end) {
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u') return -1;
    int32_t unit = 0;
    for (int i = 2; i < 6; i++) {
        int letter = at[i] | 0x20;
        if (!is_digit(at[i]) && (letter < 'a' || letter > 'f')) return -1;
        unit = unit * 16 + (is_digit(at[i]) ? at[i] - '0' : letter - 'a' + 10);
    }
    return unit;
}

/* What a backslash and this letter stand for, or 0. */
static char unescaped(char letter) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    size_t i = 0;
    while (letters[i] && letters[i] != letter) i++;
    return meanings[i];
}

static const char *skip_string(const char *at, const char *end) {
    if (!is_at(at, end, '"')) return NULL;
    for (at++; at < end && (unsigned char)*at >= 0x20;) {
        if (*at == '"') return at + 1;
        if (*at != '\\') {
            at++;
        } else if (end - at >= 2 && unescaped(at[1])) {
            at += 2;
        } else if (code_unit(at, end) >= 0) {
            at += 6;
        } else {
            break;
        }
    }
    return NULL;
}

static const char *skip_word(const char *at, const char *end, const char *word) {
    size_t length = strlen(word);
    return (size_t)(end - at) >= length && memcmp(at, word, length) == 0 ? at + length : NULL;
}

static const char *skip_scalar(const char *at, const char *end) {
    if (is_at(at, end, '"')) return skip_string(at, end);
    if (is_at(at, end, 't')) return skip_word(at, end, "true");
    if (is_at(at, end, 'f')) return skip_word(at, end, "false");
    if (is_at(at, end, 'n')) return skip_word(at, end, "null");
    return skip_number(at, end);
}

/* With its colon, and the space on both sides. */
static const char *skip_key(const char *at, const char *end) {
    at = skip_string(skip_space(at, end), end);
    if (!at) return NULL;
    at = skip_space(at, end);
    return is_at(at, end, ':') ? skip_space(at + 1, end) : NULL;
}

static const char *skip_value(const char *at, const char *end) {
    char closers[SCB_JSON_DEPTH] = {0};
    size_t depth = 0;
    for (;;) {
        if (depth > 0 && closers[depth - 1] == '}') at = skip_key(at, end);
        if (!at) return NULL;
        at = skip_space(at, end);
        if (is_at(at, end, '{') || is_at(at, end, '[')) {
            if (depth == SCB_JSON_DEPTH) return NULL;
            closers[depth++] = *at == '{' ? '}' : ']';
            at = skip_space(at + 1, end);
            if (!is_at(at, end, closers[depth - 1])) continue;
        } else {
            at = skip_scalar(at, end);
            if (!at) return NULL;
        }
        for (;; at++, depth--) {
            if (depth == 0) return at;
            at = skip_space(at, end);
            if (!is_at(at, end, closers[depth - 1])) break;
        }
        if (!is_at(at, end, ',')) return NULL;
        at++;
    }
}

/* Inside a valid string. A NUL would end a C string early, so like half a surrogate pair it is replaced. */
static uint32_t next_character(const char **at, const char *end) {
    if (**at != '\\') return scb_utf8_next(at, end);
    int32_t unit = code_unit(*at, end);
    if (unit < 0) {
        *at += 2;
        return (uint32_t)unescaped((*at)[-1]);
    }
    *at += 6;
    if (unit > 0 && (unit < 0xD800 || unit > 0xDFFF)) return (uint32_t)unit;
    int32_t low = code_unit(*at, end);
    if (unit == 0 || unit > 0xDBFF || low < 0xDC00 || low > 0xDFFF) return SCB_REPLACEMENT;
    *at += 6;
    return (uint32_t)(0x10000 + ((unit - 0xD800) << 10) + (low - 0xDC00));
}

scb_json scb_json_parse(const char *text, size_t length) {
    if (!text) return absent;
    const char *end = text + length;
    scb_json value = {skip_space(text, end), skip_value(text, end)};
    return value.end && skip_space(value.end, end) == end ? value : absent;
}

scb_json scb_json_get(scb_json object, const char *key) {
    if (!object.at || *object.at != '{') return absent;
    const char *end = object.end;
    for (const char *at = object.at; *at != '}';) {
        scb_json name, value;
        name.at = skip_space(at + 1, end);
        name.end = skip_string(name.at, end);
        value.at = skip_key(name.at, end);
        value.end = value.at ? skip_value(value.at, end) : NULL;
        if (!name.end || !value.end) break;
        if (scb_json_equals(name, key)) return value;
        at = skip_space(value.end, end);
    }
    return absent;
}

scb_json scb_json_item(scb_json array, size_t index) {
    if (!array.at || *array.at != '[') return absent;
    for (const char *at = array.at; *at != ']'; index--) {
        scb_json item;
        item.at = skip_space(at + 1, array.end);
        item.end = skip_value(item.at, array.end);
        if (!item.end) break;
        if (index == 0) return item;
        at = skip_space(item.end, array.end);
    }
    return absent;
}

bool scb_json_is_string(scb_json value) {
    return value.at && *value.at == '"';
}

bool scb_json_is_true(scb_json value) {
    return value.at && *value.at == 't';
}

bool scb_json_equals(scb_json value, const char *text) {
    if (!scb_json_is_string(value)) return false;
    const char *at = value.at + 1, *end = value.end - 1, *text_end = text + strlen(text);
    while (at < end && text < text_end) {
        if (next_character(&at, end) != scb_utf8_next(&text, text_end)) return false;
    }
    return at == end && text == text_end;
}

int32_t scb_json_integer(scb_json value, int32_t otherwise) {
    if (!value.at || (*value.at != '-' && !is_digit(*value.at))) return otherwise;
    int32_t whole = 0;
    const char *at = value.at + (*value.at == '-');
    for (; at < value.end && is_digit(*at); at++) {
        int digit = *at - '0';
        whole = whole > (INT32_MAX - digit) / 10 ? INT32_MAX : whole * 10 + digit;
    }
    for (; at < value.end; at++) {
        if (*at == 'e' || *at == 'E') return otherwise;
    }
    return *value.at == '-' ? -whole : whole;
}

bool scb_json_copy(scb_json value, char *to, size_t size) {
    to[0] = '\0';
    if (!scb_json_is_string(value)) return false;
    size_t used = 0;
    for (const char *at = value.at + 1, *end = value.end - 1; at < end;) {
        char bytes[4] = {0};
        size_t length = scb_utf8_encode(next_character(&at, end), bytes);
        if (used + length >= size) return false;
        memcpy(to + used, bytes, length);
        used += length;
        to[used] = '\0';
    }
    return true;
}
