/* Fields that several frames have, as C values. */
#include <string.h>

#include "scb_private.h"

static const char emotion_names[][8] = {"neutral", "happy", "sad", "angry", "sleepy", "doubt"};

/* The strings of a frame within SCB_FRAME_BYTES all fit. Read a long text last, so that only it is cut in a larger. */
const char *scb_text(scb_client *client, scb_json object, const char *key) {
    if (client->scratch_used == sizeof client->scratch) return "";
    char *text = client->scratch + client->scratch_used;
    scb_json_copy(scb_json_get(object, key), text, sizeof client->scratch - client->scratch_used);
    client->scratch_used += strlen(text) + 1;
    return text;
}

scb_participant scb_participant_of(scb_client *client, scb_json participant) {
    scb_participant read;
    read.id = scb_text(client, participant, "id");
    read.name = scb_text(client, participant, "name");
    read.is_person = scb_json_equals(scb_json_get(participant, "kind"), "person");
    return read;
}

scb_event scb_event_of(scb_client *client, scb_json event) {
    scb_event read;
    scb_json type = scb_json_get(event, "contentType");
    read.conversation_id = scb_text(client, event, "conversationId");
    read.event_id = scb_text(client, event, "eventId");
    read.sender = scb_participant_of(client, scb_json_get(event, "sender"));
    read.act = scb_text(client, event, "act");
    scb_emotion_of(scb_json_get(event, "emotion"), &read.emotion);
    read.is_history = scb_json_is_true(scb_json_get(event, "history"));
    read.is_notice = scb_json_is_true(scb_json_get(event, "notice"));
    if (scb_json_equals(type, "audio/ref")) {
        read.text = scb_text(client, scb_json_get(event, "content"), "transcript");
    } else {
        read.text = !type.at || scb_json_equals(type, "text/plain") ? scb_text(client, event, "content") : "";
    }
    return read;
}

bool scb_id_of(scb_json object, const char *key, char id[SCB_ID_SIZE]) {
    return scb_json_copy(scb_json_get(object, key), id, SCB_ID_SIZE) && id[0] != '\0';
}

bool scb_emotion_of(scb_json name, scb_emotion *emotion) {
    for (int i = SCB_NEUTRAL; i <= SCB_DOUBT; i++) {
        *emotion = (scb_emotion)i;
        if (scb_json_equals(name, emotion_names[i])) return true;
    }
    *emotion = SCB_NEUTRAL;
    return false;
}

const char *scb_emotion_name(scb_emotion emotion) {
    return emotion_names[(unsigned)emotion <= SCB_DOUBT ? emotion : SCB_NEUTRAL];
}
