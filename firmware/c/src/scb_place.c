/* Being in a conversation: joining it, passing on what bystanders say, and leaving. */
#include <string.h>

#include "scb_private.h"

#define HEARD_FRAME_BYTES 1024
#define HEARD_CHARACTERS 500

static scb_result choose_conversation(const scb_client *client, const char **id) {
    if (*id) return **id && strlen(*id) < SCB_ID_SIZE ? SCB_OK : SCB_INVALID;
    *id = client->conversation_id;
    return **id ? SCB_OK : SCB_OFFLINE;
}

scb_result scb_leave(scb_client *client, const char *conversation_id) {
    scb_result result = choose_conversation(client, &conversation_id);
    if (result != SCB_OK) return result;
    bool ends_turn = strcmp(conversation_id, client->turn.conversation_id) == 0;
    scb_post(client, &(scb_draft){.conversation_id = conversation_id, .act = "leave"});
    if (ends_turn) scb_cancel_turn(client, "left");
    return SCB_OK;
}

scb_result scb_heard(scb_client *client, const char *conversation_id, const char *text) {
    scb_result result = text && *text ? choose_conversation(client, &conversation_id) : SCB_INVALID;
    if (result != SCB_OK) return result;
    char frame[HEARD_FRAME_BYTES];
    scb_writer writer = scb_writer_on(frame, sizeof frame);
    scb_write_string(&writer, "{\"type\":\"heard\",\"conversationId\":", conversation_id);
    scb_write(&writer, ",\"text\":");
    scb_write_last_text(&writer, text, HEARD_CHARACTERS, "}");
    return scb_is_admitted(client) && scb_send(client, frame) ? SCB_OK : SCB_OFFLINE;
}

void scb_take_invite(scb_client *client, scb_json frame) {
    char id[SCB_ID_SIZE], join[SCB_SMALL_FRAME_BYTES];
    if (!scb_id_of(frame, "conversationId", id)) return;
    const char *seat = scb_text(client, frame, "seat");
    scb_writer writer = scb_writer_on(join, sizeof join);
    scb_write_string(&writer, "{\"type\":\"join\",\"conversationId\":", id);
    scb_write_string(&writer, ",\"seat\":", *seat ? seat : client->config.seat);
    scb_write(&writer, "}");
    if (!writer.is_broken) scb_send(client, join);
}

void scb_take_joined(scb_client *client, scb_json frame) {
    char id[SCB_ID_SIZE];
    if (!scb_id_of(frame, "conversationId", id)) return;
    strcpy(client->conversation_id, id);
    scb_set_status(client, SCB_JOINED);
    scb_take_summary(client, frame);
}

void scb_take_summary(scb_client *client, scb_json frame) {
    if (!client->hooks.summary) return;
    scb_summary summary;
    summary.conversation_id = scb_text(client, frame, "conversationId");
    summary.phase = scb_text(client, frame, "phase");
    summary.topic = scb_text(client, scb_json_get(frame, "summary"), "currentTopic");
    summary.briefing = scb_text(client, frame, "briefing");
    client->hooks.summary(client->config.user, &summary);
}

void scb_lose_place(scb_client *client, scb_json conversation_id) {
    if (scb_json_equals(conversation_id, client->turn.conversation_id)) scb_cancel_turn(client, "left");
    if (!scb_json_equals(conversation_id, client->conversation_id)) return;
    client->conversation_id[0] = '\0';
    if (client->status == SCB_JOINED) scb_set_status(client, SCB_PAIRED);
}
