/* Feeds a client the frames on standard input, each after a two-byte length, and answers whatever it is asked.
 * Prints, for each, whether it was JSON, and then what the client sent. */
#include "check.h"
#include "scb_json.h"
#include "stackchan_bridge.h"

static void nothing(void *user) {
    (void)user;
}

static bool on_send(void *user, const char *frame, size_t length) {
    (void)user;
    return printf("%.*s\n", (int)length, frame) > 0;
}

static void on_event(void *client, const scb_event *event) {
    scb_heard(client, event->conversation_id, event->text);
}

static void on_turn(void *client, const scb_turn *turn) {
    const scb_event *line = turn->reply_to;
    if (line) scb_say(client, turn->ticket, line->text, line->emotion, line->sender.name);
}

static void on_play(void *client, const scb_play *play) {
    scb_heard(client, "lobby", play->text);
    if (play->emotion != SCB_NEUTRAL) scb_played(client, play->ticket, play->text);
}

static void on_react(void *client, const scb_react *react) {
    scb_heard(client, NULL, react->toward.name);
}

static void on_summary(void *client, const scb_summary *summary) {
    if (scb_heard(client, NULL, summary->briefing) != SCB_OK) scb_leave(client, summary->conversation_id);
}

static void on_words(void *client, const char *first, const char *second) {
    scb_heard(client, first, second);
}

static void on_met(void *client, const scb_meeting *meeting) {
    for (size_t i = 0; i < meeting->partner_count; i++) {
        scb_heard(client, meeting->partners[i].id, meeting->partners[i].name);
    }
}

int main(void) {
    static scb_client client;
    const scb_config config = {.agent_id = "a", .display_name = "A", .secret = "s", .nonce = 1, .user = &client};
    const scb_hooks hooks = {.connect = nothing,
                             .disconnect = nothing,
                             .send = on_send,
                             .turn = on_turn,
                             .play = on_play,
                             .react = on_react,
                             .event = on_event,
                             .summary = on_summary,
                             .redact = on_words,
                             .error = on_words,
                             .met = on_met};
    const char welcome[] = "{\"type\":\"welcome\"}";
    unsigned char prefix[2];
    for (uint32_t now = 0; fread(prefix, 1, 2, stdin) == 2; now += 700) {
        if (scb_status_of(&client) == SCB_STOPPED) CHECK(scb_init(&client, &config, &hooks) == SCB_OK);
        if (scb_status_of(&client) < SCB_PAIRED) {
            scb_connected(&client, now);
            scb_receive(&client, welcome, sizeof welcome - 1, now);
        }
        /* An exact block, so that the sanitizer sees a read past the end. */
        size_t length = prefix[0] * 256u + prefix[1];
        char *frame = calloc(length, 1);
        if (!frame) abort();
        CHECK(fread(frame, 1, length, stdin) == length);
        puts(scb_json_parse(frame, length).at ? "valid" : "invalid");
        scb_receive(&client, frame, length, now);
        free(frame);
        scb_tick(&client, now);
    }
    return 0;
}
