/* The JSON reader and writer. */
#include "check.h"
#include "scb_json.h"
#include "scb_writer.h"

#define BAD "\xEF\xBF\xBD"

static scb_json parse(const char *text) {
    return scb_json_parse(text, strlen(text));
}

static const char *decoded(const char *json, size_t size) {
    static char text[64];
    scb_json_copy(parse(json), text, size);
    return text;
}

static const char *encoded(const char *text, size_t size) {
    static char json[64];
    scb_writer writer = scb_writer_on(json, size);
    scb_write_last_text(&writer, text, SIZE_MAX, "}");
    CHECK(!writer.is_broken);
    return json;
}

static void only_json_is_accepted(void) {
    const char *good[] = {
        "0", "-0.5e+10", "\"\"", "null", " [ ] ", "{ }", "{\"a\" : [1, {\"b\":false}, []] ,\"c\":true}\n"};
    const char *bad[] = {"",        " ",           "01",        "1.",      "-",          "1e",       "+1",
                         "tru",     "nulll",       "[1,]",      "[,1]",    "[1 2]",      "[}",       "{]",
                         "[[]",     "[]]",         "{1:2}",     "{\"a\"}", "{\"a\":1,}", "{\"a\":}", "\"a",
                         "\"\\x\"", "\"\\u12g4\"", "\"\\u12\"", "\"\\",    "\"\n\"",     "{} {}"};
    for (size_t i = 0; i < COUNT(good); i++) CHECK_TEXT(parse(good[i]).at ? good[i] : "refused", good[i]);
    for (size_t i = 0; i < COUNT(bad); i++) CHECK_TEXT(parse(bad[i]).at ? "accepted" : bad[i], bad[i]);
    CHECK(!scb_json_parse("\"\\\0\"", 4).at);
    CHECK(!scb_json_parse(NULL, 0).at);
}

static void nesting_is_bounded(void) {
    char text[2 * (SCB_JSON_DEPTH + 1)];
    memset(text, '[', SCB_JSON_DEPTH + 1);
    memset(text + SCB_JSON_DEPTH + 1, ']', SCB_JSON_DEPTH + 1);
    CHECK(!scb_json_parse(text, sizeof text).at);
    CHECK(scb_json_parse(text + 1, sizeof text - 2).at != NULL);
}

static void a_key_is_found_only_at_its_own_level(void) {
    scb_json object = parse("{\"x\":{\"id\":1},\"y\":\"\\\"id\\\":2}\",\"idx\":3,\"i\":4, \"\\u0069d\" : 5 }");
    CHECK(scb_json_integer(scb_json_get(object, "id"), 0) == 5);
    CHECK(!scb_json_get(object, "z").at);
    CHECK(!scb_json_get(parse("{ }"), "id").at);
    CHECK(!scb_json_get(parse("[\"id\",1]"), "id").at);
}

static void integers_saturate(void) {
    CHECK(scb_json_integer(parse("-40.9"), 7) == -40);
    CHECK(scb_json_integer(parse("2147483646"), 7) == INT32_MAX - 1);
    CHECK(scb_json_integer(parse("18446744073709551615"), 7) == INT32_MAX);
    CHECK(scb_json_integer(parse("1e3"), 7) == 7);
    CHECK(scb_json_integer(parse("\"1\""), 7) == 7);
}

static void escapes_are_read(void) {
    CHECK_TEXT(decoded("\"\\\"\\\\\\/\\b\\f\\n\\r\\t\"", 64), "\"\\/\b\f\n\r\t");
    CHECK_TEXT(decoded("\"\\u0041\\u00e9\\u3042\\uD83E\\udd16é😀\"", 64), "Aéあ🤖é😀");
}

static void what_is_no_character_is_replaced(void) {
    CHECK_TEXT(decoded("\"\\ud83ex\\udd16\\u0000\\ud83e\\u0041\\ud83e\"", 64), BAD "x" BAD BAD BAD "A" BAD);
    CHECK_TEXT(decoded("\"\xC0\xAF|\xED\xA0\x80|\xE3\x81\"", 64), BAD BAD "|" BAD BAD BAD "|" BAD BAD);
    CHECK_TEXT(encoded("\xFF|\xF4\x90\x80\x80|\xE3\x81", 64), "\"" BAD "|" BAD BAD BAD BAD "|" BAD BAD "\"}");
}

static void escapes_are_written(void) {
    CHECK_TEXT(encoded("\"\\\n\x1F/あ🤖", 64), "\"\\\"\\\\\\u000a\\u001f/あ🤖\"}");
}

static void text_is_cut_between_characters(void) {
    CHECK_TEXT(decoded("\"あ\\ud83e\\udd16\"", 7), "あ");
    CHECK_TEXT(decoded("\"あ\\ud83e\\udd16\"", 8), "あ🤖");
    CHECK_TEXT(encoded("あ🤖", 10), "\"あ\"}");
    CHECK_TEXT(encoded("あ🤖", 11), "\"あ🤖\"}");
    CHECK_TEXT(encoded("a\"", 6), "\"a\"}");
}

int main(void) {
    only_json_is_accepted();
    nesting_is_bounded();
    a_key_is_found_only_at_its_own_level();
    integers_saturate();
    escapes_are_read();
    what_is_no_character_is_replaced();
    escapes_are_written();
    text_is_cut_between_characters();
    puts("json: ok");
    return 0;
}
