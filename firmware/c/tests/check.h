/* Assertions that name their line, and end the program. */
#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check_that(condition, #condition, __FILE__, __LINE__)
#define CHECK_TEXT(actual, expected) check_text(actual, expected, __FILE__, __LINE__)
#define COUNT(array) (sizeof(array) / sizeof *(array))

static inline void check_that(int holds, const char *condition, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
    abort();
}

static inline void check_text(const char *actual, const char *expected, const char *file, int line) {
    if (strcmp(actual, expected) == 0) return;
    fprintf(stderr, "%s:%d: expected\n%s\nbut got\n%s\n", file, line, expected, actual);
    abort();
}

#endif
