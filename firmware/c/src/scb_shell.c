/* Speaking and listening. Neither needs a place in the conversation: the operator's sound test has none. */
#include <string.h>

#include "scb_private.h"
#include "scb_utf8.h"

#define WIDEST_YAW 180

scb_result scb_played(scb_client *client, scb_ticket play, const char *error) {
    if (play == 0 || play != client->play.ticket) return SCB_STALE;
    client->play.ticket = 0;
    client->play.is_unreported = true;
    scb_utf8_copy(client->play.error, sizeof client->play.error, !error ? "" : *error ? error : "failed");
    if (scb_is_admitted(client)) scb_report_play(client);
    return SCB_OK;
}

void scb_report_play(scb_client *client) {
    if (!client->play.is_unreported) return;
    char frame[SCB_SMALL_FRAME_BYTES];
    scb_writer writer = scb_writer_on(frame, sizeof frame);
    scb_write_string(&writer, "{\"type\":\"played\",\"playId\":", client->play.id);
    scb_write_string(&writer, ",\"error\":", client->play.error);
    scb_write(&writer, "}");
    if (writer.is_broken || scb_send(client, frame)) client->play.is_unreported = false;
}

void scb_take_play(scb_client *client, scb_json frame) {
    char id[SCB_ID_SIZE];
    if (!scb_id_of(frame, "playId", id)) return;
    if (client->play.ticket != 0 && strcmp(id, client->play.id) == 0) return;
    /* The gateway has given up on a line that is still sounding, and its cancel was lost with a socket. */
    scb_cancel_play(client, "timeout");

    scb_play play;
    play.ticket = client->play.ticket = scb_new_ticket(client);
    client->play.is_unreported = false;
    strcpy(client->play.id, id);
    if (!client->hooks.play) {
        scb_played(client, play.ticket, "this device has no voice");
        return;
    }
    play.conversation_id = scb_text(client, frame, "conversationId");
    play.speaker = scb_participant_of(client, scb_json_get(frame, "speaker"));
    play.text = scb_text(client, frame, "text");
    play.already_sounding = scb_json_is_true(scb_json_get(frame, "alreadySounding"));
    scb_emotion_of(scb_json_get(frame, "emotion"), &play.emotion);
    client->hooks.play(client->config.user, &play);
}

void scb_cancel_play(scb_client *client, const char *reason) {
    scb_ticket ticket = client->play.ticket;
    client->play.ticket = 0;
    if (ticket != 0 && client->hooks.cancel) client->hooks.cancel(client->config.user, ticket, reason);
}

void scb_take_react(scb_client *client, scb_json frame) {
    if (!client->hooks.react) return;
    scb_react react;
    scb_json name = scb_json_get(frame, "reaction");
    react.gesture = scb_emotion_of(name, &react.emotion) ? SCB_MAKE_FACE : SCB_LOOK;
    if (scb_json_equals(name, "nod")) react.gesture = SCB_NOD;
    if (scb_json_equals(name, "shake")) react.gesture = SCB_SHAKE;
    int32_t yaw = scb_json_integer(scb_json_get(frame, "yawDegrees"), 0);
    react.yaw_degrees = yaw > WIDEST_YAW ? WIDEST_YAW : yaw < -WIDEST_YAW ? -WIDEST_YAW : (int)yaw;
    react.toward = scb_participant_of(client, scb_json_get(frame, "toward"));
    client->hooks.react(client->config.user, &react);
}
