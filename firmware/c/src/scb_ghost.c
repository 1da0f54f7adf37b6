/* Taking turns, one at a time. */
#include <string.h>

#include "scb_private.h"

#define USUAL_TIMEOUT_MS 15000
#define LONGEST_TARGET_BYTES 320

static scb_result answer(scb_client *client, scb_ticket turn, scb_draft draft) {
    if (!client->turn.is_open || turn != client->turn.ticket) return SCB_STALE;
    client->turn.is_open = false;
    draft.conversation_id = client->turn.conversation_id;
    draft.decision_id = client->turn.decision_id;
    if (scb_post(client, &draft)) return SCB_OK;
    client->turn.is_open = true;
    return SCB_INVALID;
}

scb_result scb_say(scb_client *client, scb_ticket turn, const char *text, scb_emotion emotion, const char *target) {
    if (!text || !*text || (target && strlen(target) > LONGEST_TARGET_BYTES)) return SCB_INVALID;
    scb_draft line = {.act = "inform", .text = text, .emotion = scb_emotion_name(emotion), .target = target};
    return answer(client, turn, line);
}

scb_result scb_pass(scb_client *client, scb_ticket turn, bool has_failed) {
    return answer(client, turn, (scb_draft){.act = has_failed ? "failure" : "refuse"});
}

void scb_take_turn(scb_client *client, scb_json frame) {
    char conversation_id[SCB_ID_SIZE], decision_id[SCB_ID_SIZE];
    if (!scb_id_of(frame, "conversationId", conversation_id)) return;
    if (!scb_id_of(scb_json_get(frame, "decision"), "decisionId", decision_id)) return;
    int32_t stated = scb_json_integer(scb_json_get(frame, "timeoutMs"), USUAL_TIMEOUT_MS);
    uint32_t timeout_ms = stated > 0 ? (uint32_t)stated : 0;

    /* After a reconnect an open turn comes again, while its answer may be on the way or still being made. */
    if (scb_has_answered(client, conversation_id, decision_id)) return;
    if (client->turn.is_open && strcmp(conversation_id, client->turn.conversation_id) == 0) {
        if (strcmp(decision_id, client->turn.decision_id) == 0) {
            client->turn.deadline = client->now + timeout_ms;
            return;
        }
        scb_cancel_turn(client, "newerDecision");
    }
    if (client->turn.is_open || !client->hooks.turn) {
        scb_post(client, &(scb_draft){.conversation_id = conversation_id, .decision_id = decision_id, .act = "refuse"});
        return;
    }

    client->turn.ticket = scb_new_ticket(client);
    client->turn.is_open = true;
    client->turn.deadline = client->now + timeout_ms;
    strcpy(client->turn.conversation_id, conversation_id);
    strcpy(client->turn.decision_id, decision_id);
    strcpy(client->conversation_id, conversation_id);

    scb_json reply_to = scb_json_get(frame, "replyTo");
    scb_event line = scb_event_of(client, reply_to);
    scb_turn turn = {client->turn.ticket, conversation_id, timeout_ms, *line.event_id ? &line : NULL};
    client->hooks.turn(client->config.user, &turn);
}

void scb_cancel_turn(scb_client *client, const char *reason) {
    if (!client->turn.is_open) return;
    client->turn.is_open = false;
    if (client->hooks.cancel) client->hooks.cancel(client->config.user, client->turn.ticket, reason);
}
