/* Shake to meet: telling the gateway of a shake, and its answer. */
#include "scb_private.h"

#define OLDEST_MS 5000u

scb_result scb_send_shake(scb_client *client, uint32_t age_ms, const uint16_t *samples, size_t count) {
    if (age_ms > OLDEST_MS) return SCB_INVALID;
    char frame[64 + SCB_SHAKE_SAMPLES * sizeof "65535"];
    scb_writer writer = scb_writer_on(frame, sizeof frame);
    scb_write(&writer, "{\"type\":\"shake\",\"ageMs\":");
    scb_write_integer(&writer, (int32_t)age_ms);
    if (count > 0) {
        scb_write(&writer, ",\"intervalMs\":");
        scb_write_integer(&writer, SCB_SHAKE_INTERVAL_MS);
        for (size_t i = 0; i < count; i++) {
            scb_write(&writer, i == 0 ? ",\"samples\":[" : ",");
            scb_write_integer(&writer, samples[i]);
        }
        scb_write(&writer, "]");
    }
    scb_write(&writer, "}");
    return client->status >= SCB_PENDING && scb_send(client, frame) ? SCB_OK : SCB_OFFLINE;
}

scb_result scb_shaken(scb_client *client, uint32_t age_ms) {
    return scb_send_shake(client, age_ms, NULL, 0);
}

void scb_take_met(scb_client *client, scb_json frame) {
    if (!client->hooks.met) return;
    scb_meeting meeting = {.conversation_id = scb_text(client, frame, "conversationId")};
    scb_json cards = scb_json_get(frame, "partners");
    for (; meeting.partner_count < SCB_MOST_PARTNERS; meeting.partner_count++) {
        scb_json card = scb_json_item(cards, meeting.partner_count);
        if (!card.at) break;
        scb_participant *partner = &meeting.partners[meeting.partner_count];
        partner->id = scb_text(client, card, "agentId");
        partner->name = scb_text(client, card, "displayName");
    }
    client->hooks.met(client->config.user, &meeting);
}

void scb_take_not_met(scb_client *client, scb_json frame) {
    if (client->hooks.not_met) client->hooks.not_met(client->config.user, scb_text(client, frame, "reason"));
}
