/* Events are kept as they were sent until each has its answer, since a resend must be unchanged. */
#include <string.h>

#include "scb_private.h"

#define EVENT_ID_SIZE 26

static scb_json event_at(const scb_client *client, size_t offset) {
    const char *frame = client->outbox + offset;
    return scb_json_get(scb_json_parse(frame, strlen(frame)), "event");
}

static size_t after(const scb_client *client, size_t offset) {
    return offset + strlen(client->outbox + offset) + 1;
}

static void forget(scb_client *client, size_t offset) {
    size_t next = after(client, offset);
    memmove(client->outbox + offset, client->outbox + next, client->outbox_used - next);
    client->outbox_used -= next - offset;
}

static bool is_for(scb_json event, const char *conversation_id, const char *decision_id) {
    return scb_json_equals(scb_json_get(event, "conversationId"), conversation_id) &&
           scb_json_equals(scb_json_get(event, "decisionId"), decision_id);
}

static void write_event(scb_writer *writer, const scb_client *client, const scb_draft *draft) {
    scb_write(writer, "{\"type\":\"event\",\"event\":{\"eventId\":\"");
    scb_write_nonce(writer, client);
    scb_write(writer, "-");
    scb_write_hex(writer, client->last_event);
    scb_write_string(writer, "\",\"act\":", draft->act);
    scb_write_string(writer, ",\"conversationId\":", draft->conversation_id);
    scb_write_string(writer, ",\"decisionId\":", draft->decision_id);
    scb_write_string(writer, ",\"emotion\":", draft->emotion);
    if (draft->target && *draft->target) {
        scb_write_string(writer, ",\"targets\":[", draft->target);
        scb_write(writer, "]");
    }
    if (draft->text) {
        scb_write(writer, ",\"content\":");
        scb_write_last_text(writer, draft->text, SIZE_MAX, "}}");
    } else {
        scb_write(writer, "}}");
    }
}

bool scb_post(scb_client *client, const scb_draft *draft) {
    scb_writer writer;
    client->last_event++;
    /* The oldest makes way: it loses only its resend, while refusing the newest could silence the device for good. */
    for (;; forget(client, 0)) {
        size_t room = sizeof client->outbox - client->outbox_used;
        writer = scb_writer_on(client->outbox + client->outbox_used, room < SCB_EVENT_BYTES ? room : SCB_EVENT_BYTES);
        write_event(&writer, client, draft);
        if (room >= SCB_EVENT_BYTES || !(writer.is_broken || writer.is_cut)) break;
    }
    if (writer.is_broken) return false;
    client->outbox_used += writer.length + 1;
    if (scb_is_admitted(client)) scb_send(client, writer.bytes);
    return true;
}

void scb_resend(scb_client *client) {
    size_t offset = 0;
    while (offset < client->outbox_used && scb_send(client, client->outbox + offset) &&
           client->status >= SCB_GREETING) {
        offset = after(client, offset);
    }
}

bool scb_has_answered(scb_client *client, const char *conversation_id, const char *decision_id) {
    for (size_t offset = 0; offset < client->outbox_used; offset = after(client, offset)) {
        if (is_for(event_at(client, offset), conversation_id, decision_id)) return true;
    }
    return false;
}

scb_settled scb_settle(scb_client *client, scb_json answer) {
    char event_id[EVENT_ID_SIZE];
    if (!scb_json_copy(scb_json_get(answer, "eventId"), event_id, sizeof event_id)) return SCB_WAS_OTHER;
    for (size_t offset = 0; offset < client->outbox_used; offset = after(client, offset)) {
        scb_json event = event_at(client, offset), act = scb_json_get(event, "act");
        if (!scb_json_equals(scb_json_get(event, "eventId"), event_id)) continue;
        bool is_leave = scb_json_equals(act, "leave");
        bool is_line_of_turn =
            scb_json_equals(act, "inform") && is_for(event, client->turn.conversation_id, client->turn.decision_id);
        forget(client, offset);
        return is_leave ? SCB_WAS_LEAVE : is_line_of_turn ? SCB_WAS_LINE_OF_TURN : SCB_WAS_OTHER;
    }
    return SCB_WAS_OTHER;
}
