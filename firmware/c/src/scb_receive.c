/* Sorts the gateway's frames by type. One that is unknown or malformed counts only as a sign of life. */
#include "scb_private.h"

static void take_pending(scb_client *client, scb_json frame) {
    (void)frame;
    if (client->status == SCB_GREETING) scb_set_status(client, SCB_PENDING);
}

static void take_event(scb_client *client, scb_json frame) {
    if (!client->hooks.event) return;
    scb_event event = scb_event_of(client, scb_json_get(frame, "event"));
    if (*event.event_id) client->hooks.event(client->config.user, &event);
}

static void take_redact(scb_client *client, scb_json frame) {
    if (!client->hooks.redact) return;
    const char *sender_id = scb_text(client, frame, "senderId");
    client->hooks.redact(client->config.user, sender_id, scb_text(client, frame, "eventId"));
}

static void take_sounding(scb_client *client, scb_json frame) {
    if (!client->hooks.sounding) return;
    client->hooks.sounding(client->config.user, scb_json_is_true(scb_json_get(frame, "sounding")));
}

static void take_ack(scb_client *client, scb_json frame) {
    if (scb_settle(client, frame) == SCB_WAS_LEAVE) scb_lose_place(client, scb_json_get(frame, "conversationId"));
}

static void take_cancel(scb_client *client, scb_json frame) {
    const char *reason = scb_text(client, frame, "reason");
    scb_settle(client, frame);
    if (scb_json_equals(scb_json_get(frame, "playId"), client->play.id)) scb_cancel_play(client, reason);
    if (scb_json_equals(scb_json_get(frame, "decisionId"), client->turn.decision_id) &&
        scb_json_equals(scb_json_get(frame, "conversationId"), client->turn.conversation_id)) {
        scb_cancel_turn(client, reason);
    }
}

static void take_error(scb_client *client, scb_json frame) {
    scb_json code = scb_json_get(frame, "code");
    bool has_no_place = scb_json_equals(code, "removed") || scb_json_equals(code, "notJoined") ||
                        scb_json_equals(code, "unknownConversation");
    bool has_no_turn =
        has_no_place || scb_json_equals(code, "notYourTurn") || scb_json_equals(code, "conversationEnded");
    bool is_turn_open_again = scb_settle(client, frame) == SCB_WAS_LINE_OF_TURN && !has_no_turn;
    if (is_turn_open_again) client->turn.is_open = true;

    if (client->hooks.error) {
        const char *name = scb_text(client, frame, "code");
        client->hooks.error(client->config.user, name, scb_text(client, frame, "message"));
    }
    /* Or else everyone would wait for the turn to time out. */
    if (is_turn_open_again) scb_pass(client, client->turn.ticket, true);
    if (has_no_place) scb_lose_place(client, scb_json_get(frame, "conversationId"));
    scb_take_link_error(client, code);
}

void scb_receive(scb_client *client, const char *text, size_t length, uint32_t now_ms) {
    static const struct {
        const char *type;
        bool needs_welcome;
        void (*take)(scb_client *client, scb_json frame);
    } takers[] = {
        {"welcome", false, scb_take_welcome}, {"pending", false, take_pending},
        {"error", false, take_error},         {"invite", true, scb_take_invite},
        {"joined", true, scb_take_joined},    {"summary", true, scb_take_summary},
        {"event", true, take_event},          {"redact", true, take_redact},
        {"turn", true, scb_take_turn},        {"ack", true, take_ack},
        {"cancel", true, take_cancel},        {"play", true, scb_take_play},
        {"react", true, scb_take_react},      {"sounding", true, take_sounding},
        {"met", false, scb_take_met},         {"notMet", false, scb_take_not_met},
    };
    client->now = now_ms;
    if (client->status < SCB_GREETING) return;
    scb_note_life(client);
    client->scratch_used = 0;

    scb_json frame = scb_json_parse(text, length), type = scb_json_get(frame, "type");
    for (size_t i = 0; i < sizeof takers / sizeof *takers; i++) {
        if (scb_json_equals(type, takers[i].type) && (scb_is_admitted(client) || !takers[i].needs_welcome)) {
            takers[i].take(client, frame);
        }
    }
}
