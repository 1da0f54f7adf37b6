#include "rig.h"

#include <stdarg.h>

test_rig rig;
static char log_text[4 * SCB_FRAME_BYTES];
static size_t log_length;

static void note(const char *format, ...) {
    va_list values;
    va_start(values, format);
    log_length += (size_t)vsnprintf(log_text + log_length, sizeof log_text - log_length, format, values);
    va_end(values);
    CHECK(log_length < sizeof log_text);
}

static void on_connect(void *user) {
    CHECK(user == &rig);
    note("connect\n");
}

/* As the Arduino library does, it reports the close before it returns. */
static void on_disconnect(void *user) {
    note("disconnect\n");
    scb_disconnected(&((test_rig *)user)->client, rig.now);
}

static bool on_send(void *user, const char *frame, size_t length) {
    CHECK(user == &rig && strlen(frame) == length);
    if (!rig.is_send_failing) note("send %s\n", frame);
    return !rig.is_send_failing;
}

static void on_event(void *user, const scb_event *event) {
    CHECK(user == &rig);
    note("event %s %s %s/%s%s %s %d%s%s: %s\n", event->conversation_id, event->event_id, event->sender.id,
         event->sender.name, event->sender.is_person ? " person" : "", event->act, event->emotion,
         event->is_history ? " history" : "", event->is_notice ? " notice" : "", event->text);
}

static void on_turn(void *user, const scb_turn *turn) {
    rig.turn = turn->ticket;
    note("turn %s %u\n", turn->conversation_id, turn->timeout_ms);
    if (turn->reply_to) on_event(user, turn->reply_to);
}

static void on_play(void *user, const scb_play *play) {
    ((test_rig *)user)->play = play->ticket;
    note("play %s %s %d%s: %s\n", play->conversation_id, play->speaker.name, play->emotion,
         play->already_sounding ? " sounding" : "", play->text);
}

static void on_cancel(void *user, scb_ticket ticket, const char *reason) {
    CHECK(user == &rig);
    note("cancel %s %s\n", ticket == rig.turn ? "turn" : ticket == rig.play ? "play" : "unknown", reason);
}

static void on_react(void *user, const scb_react *react) {
    CHECK(user == &rig);
    note("react %d %d %d %s\n", react->gesture, react->emotion, react->yaw_degrees, react->toward.name);
}

static void on_summary(void *user, const scb_summary *summary) {
    CHECK(user == &rig);
    note("summary %s %s %s: %s\n", summary->conversation_id, summary->phase, summary->topic, summary->briefing);
}

static void on_redact(void *user, const char *sender_id, const char *event_id) {
    CHECK(user == &rig);
    note("redact %s %s\n", sender_id, event_id);
}

static void on_status(void *user, scb_status status) {
    CHECK(user == &rig);
    note("%s\n", scb_status_name(status));
}

static void on_error(void *user, const char *code, const char *message) {
    CHECK(user == &rig);
    note("error %s: %s\n", code, message);
    if (rig.second_try) CHECK(scb_say(&rig.client, rig.turn, rig.second_try, SCB_NEUTRAL, NULL) == SCB_OK);
}

static void on_sounding(void *user, bool is_sounding) {
    CHECK(user == &rig);
    note("sounding %d\n", is_sounding);
}

static void on_met(void *user, const scb_meeting *meeting) {
    CHECK(user == &rig);
    note("met %s", meeting->conversation_id);
    for (size_t i = 0; i < meeting->partner_count; i++) {
        note(" %s/%s", meeting->partners[i].id, meeting->partners[i].name);
    }
    note("\n");
}

static void on_not_met(void *user, const char *reason) {
    CHECK(user == &rig);
    note("not met %s\n", reason);
}

void prepare(void) {
    memset(&rig, 0, sizeof rig);
    rig.now = UINT32_MAX - 500;
    rig.config = (scb_config){
        .agent_id = "midori", .display_name = "みどり", .secret = "s", .nonce = 0x0123456789abcdef, .user = &rig};
    rig.hooks = (scb_hooks){on_connect, on_disconnect, on_send,   on_turn,  on_play,     on_cancel, on_react, on_event,
                            on_summary, on_redact,     on_status, on_error, on_sounding, on_met,    on_not_met};
    take_log();
}

void join(void) {
    CHECK(scb_init(&rig.client, &rig.config, &rig.hooks) == SCB_OK);
    reopen();
    receive("{'type':'welcome'}");
    receive("{'type':'joined','conversationId':'lobby'}");
    take_log();
}

uint32_t reopen(void) {
    uint32_t waited = 0;
    for (; scb_status_of(&rig.client) != SCB_CONNECTING; waited += 100) {
        CHECK(waited < 60000);
        pass_time(100);
    }
    scb_connected(&rig.client, rig.now);
    take_log();
    return waited;
}

void pass_time(uint32_t ms) {
    for (uint32_t passed = 0; passed < ms; passed += 100) scb_tick(&rig.client, rig.now += 100);
}

void receive(const char *frame) {
    /* An exact block with no NUL, so that the sanitizer sees a read past the end. */
    size_t length = strlen(frame);
    char *exact = malloc(length);
    if (!exact) abort();
    for (size_t i = 0; i < length; i++) exact[i] = frame[i] == '\'' ? '"' : frame[i];
    scb_receive(&rig.client, exact, length, rig.now);
    free(exact);
}

void drop_socket(void) {
    scb_disconnected(&rig.client, rig.now);
    take_log();
}

const char *take_log(void) {
    log_text[log_length] = '\0';
    for (; log_length > 0; log_length--) {
        if (log_text[log_length - 1] == '"') log_text[log_length - 1] = '\'';
    }
    return log_text;
}
