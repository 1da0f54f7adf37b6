/* What the parts of the client need of each other. */
#ifndef SCB_PRIVATE_H
#define SCB_PRIVATE_H

#include "scb_json.h"
#include "scb_writer.h"
#include "stackchan_bridge.h"

/* Holds a join or a played, even if every character of its ids and words needs an escape. */
#define SCB_SMALL_FRAME_BYTES 640

/* Right across a wrap of the clock, for times less than 24 days apart. */
static inline bool scb_has_come(const scb_client *client, uint32_t time) {
    return client->now - time < 0x80000000u;
}

static inline bool scb_is_admitted(const scb_client *client) {
    return client->status >= SCB_PAIRED;
}

static inline scb_ticket scb_new_ticket(scb_client *client) {
    if (++client->last_ticket == 0) client->last_ticket = 1;
    return client->last_ticket;
}

/* scb_link.c */
void scb_set_status(scb_client *client, scb_status status);
bool scb_send(scb_client *client, const char *frame);
void scb_note_life(scb_client *client);
void scb_take_welcome(scb_client *client, scb_json frame);
void scb_take_link_error(scb_client *client, scb_json code);

/* scb_hello.c */
scb_writer scb_write_hello(scb_client *client);
void scb_write_nonce(scb_writer *writer, const scb_client *client);

/* scb_fields.c: the strings that these return are in the scratch buffer, until the next frame. */
const char *scb_text(scb_client *client, scb_json object, const char *key);
scb_participant scb_participant_of(scb_client *client, scb_json participant);
scb_event scb_event_of(scb_client *client, scb_json event);
bool scb_id_of(scb_json object, const char *key, char id[SCB_ID_SIZE]);
bool scb_emotion_of(scb_json name, scb_emotion *emotion);
const char *scb_emotion_name(scb_emotion emotion);

/* scb_outbox.c */
typedef struct {
    const char *conversation_id, *act;
    const char *decision_id, *text, *emotion, *target; /* Each may be NULL. */
} scb_draft;
typedef enum { SCB_WAS_OTHER, SCB_WAS_LINE_OF_TURN, SCB_WAS_LEAVE } scb_settled;
/* False if its target leaves no room in SCB_EVENT_BYTES. */
bool scb_post(scb_client *client, const scb_draft *draft);
void scb_resend(scb_client *client);
bool scb_has_answered(scb_client *client, const char *conversation_id, const char *decision_id);
/* Forgets the event that an ack, a cancel or an error names. */
scb_settled scb_settle(scb_client *client, scb_json answer);

/* scb_place.c */
void scb_take_invite(scb_client *client, scb_json frame);
void scb_take_joined(scb_client *client, scb_json frame);
void scb_take_summary(scb_client *client, scb_json frame);
void scb_lose_place(scb_client *client, scb_json conversation_id);

/* scb_meeting.c */
/* Up to SCB_SHAKE_SAMPLES samples, or none. */
scb_result scb_send_shake(scb_client *client, uint32_t age_ms, const uint16_t *samples, size_t count);
void scb_take_met(scb_client *client, scb_json frame);
void scb_take_not_met(scb_client *client, scb_json frame);

/* scb_ghost.c */
void scb_take_turn(scb_client *client, scb_json frame);
void scb_cancel_turn(scb_client *client, const char *reason);

/* scb_shell.c */
void scb_take_play(scb_client *client, scb_json frame);
void scb_take_react(scb_client *client, scb_json frame);
void scb_cancel_play(scb_client *client, const char *reason);
void scb_report_play(scb_client *client);

#endif
