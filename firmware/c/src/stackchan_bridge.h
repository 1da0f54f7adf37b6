/* A client of the stackchan-bridge device protocol, with no heap, no globals, no clock and no I/O.
 *
 * Make every call for one client from one task. The three socket hooks may call scb_disconnected, and `connect` may
 * call scb_connected. The other hooks may call scb_say, scb_pass, scb_played, scb_leave, scb_heard and scb_shaken.
 * Strings are UTF-8. Those given to a hook are never NULL, and last until it returns. */
#ifndef STACKCHAN_BRIDGE_H
#define STACKCHAN_BRIDGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* They fix the size of scb_client, so change them here and not with a #define in one file of the firmware. */
#define SCB_FRAME_BYTES 4096 /* The largest frame to receive; 2048 or more. */
#define SCB_EVENT_BYTES 2048 /* The largest event to send; 1024 or more. */

/* Names one turn or one play, so that a late answer cannot be taken for the next one's. Never 0. */
typedef uint32_t scb_ticket;

typedef enum {
    SCB_OK,
    SCB_STALE,   /* The ticket has been answered or cancelled. */
    SCB_OFFLINE, /* There is no socket, or no conversation, to send it to. */
    SCB_INVALID  /* An argument is missing, empty or too long. */
} scb_result;

typedef enum {
    SCB_STOPPED,    /* Refused in a way that retrying cannot mend. Only scb_init starts it again. */
    SCB_WAITING,    /* Backing off. */
    SCB_CONNECTING, /* The socket is being opened. */
    SCB_GREETING,   /* hello is sent. */
    SCB_PENDING,    /* The operator must approve this device. */
    SCB_PAIRED,     /* Admitted, and in no conversation. */
    SCB_JOINED
} scb_status;

typedef enum { SCB_NEUTRAL, SCB_HAPPY, SCB_SAD, SCB_ANGRY, SCB_SLEEPY, SCB_DOUBT } scb_emotion;

typedef enum { SCB_LOOK, SCB_NOD, SCB_SHAKE, SCB_MAKE_FACE } scb_gesture;

typedef struct {
    const char *id;
    const char *name;
    bool is_person;
} scb_participant;

/* What someone else said or did. */
typedef struct {
    const char *conversation_id;
    const char *event_id;
    scb_participant sender;
    const char *act;
    const char *text; /* Or a voice message's transcript. Empty for any other content. */
    scb_emotion emotion;
    bool is_history;
    bool is_notice;
} scb_event;

typedef struct {
    scb_ticket ticket;
    const char *conversation_id;
    uint32_t timeout_ms;
    const scb_event *reply_to; /* NULL if there is nothing to answer. */
} scb_turn;

typedef struct {
    scb_ticket ticket;
    const char *conversation_id;
    const char *text;
    scb_emotion emotion;
    scb_participant speaker;
    bool already_sounding; /* Only with speaks_as_it_answers: say nothing more, and report the end. */
} scb_play;

typedef struct {
    scb_gesture gesture;
    scb_emotion emotion; /* For SCB_MAKE_FACE. */
    int yaw_degrees;     /* Positive is the robot's own left. */
    scb_participant toward;
} scb_react;

typedef struct {
    const char *conversation_id;
    const char *phase;
    const char *topic;
    const char *briefing; /* For a prompt. It comes on joining, and is empty in later summaries. */
} scb_summary;

#define SCB_MOST_PARTNERS 8

/* The robots that were shaken together with this one. Any beyond SCB_MOST_PARTNERS are left out. */
typedef struct {
    const char *conversation_id;
    size_t partner_count;
    scb_participant partners[SCB_MOST_PARTNERS];
} scb_meeting;

/* The first three are required. `user` is the pointer in scb_config. */
typedef struct {
    /* Start opening the WebSocket. */
    void (*connect)(void *user);
    /* Close it or stop opening it. It may be closed already. */
    void (*disconnect)(void *user);
    /* Send one text message, which also ends in a NUL. Return false if that failed. */
    bool (*send)(void *user, const char *frame, size_t length);

    /* Makes the device a ghost. Answer with scb_say or scb_pass, now or later, and do not speak. */
    void (*turn)(void *user, const scb_turn *turn);
    /* Makes the device a shell. Speak, and call scb_played when the sound has ended. */
    void (*play)(void *user, const scb_play *play);
    /* Stop thinking about that turn, or speaking that play. It needs no answer. */
    void (*cancel)(void *user, scb_ticket ticket, const char *reason);
    void (*react)(void *user, const scb_react *react);
    void (*event)(void *user, const scb_event *event);
    void (*summary)(void *user, const scb_summary *summary);
    /* Forget the text of that event. */
    void (*redact)(void *user, const char *sender_id, const char *event_id);
    void (*status)(void *user, scb_status status);
    /* If a line was refused, its ticket is good until this hook returns; unless it is used, the turn is given up. */
    void (*error)(void *user, const char *code, const char *message);
    /* For a robot with a microphone, which must ignore it while any robot of the venue is speaking. */
    void (*sounding)(void *user, bool is_sounding);
    /* A shake has found others. An invitation follows, which the client accepts. */
    void (*met)(void *user, const scb_meeting *meeting);
    /* `reason` is "nobody", "doubtful", "stranger" or "noPlace". More may be added. */
    void (*not_met)(void *user, const char *reason);
} scb_hooks;

/* The strings are not copied, and must outlive the client. */
typedef struct {
    const char *agent_id;
    const char *display_name;
    const char *secret;         /* The same at every boot. */
    uint64_t nonce;             /* Random at every scb_init, and not 0. */
    const char *join_code;      /* Optional: without it the operator approves the device. */
    const char *const *aliases; /* Optional; the last is NULL. */
    const char *seat;           /* Optional: asked for when an invitation names none. */
    int16_t position;           /* Counted from 1 at the audience's left; 0 for none. */
    uint16_t speech_delay_ms;   /* How long its voice may take to begin, up to 15000. */
    bool speaks_as_it_answers;
    void *user;
    bool sentences; /* One play for each sentence, and fillers: it starts sooner, and stops for people. */
} scb_config;

#define SCB_ID_SIZE 65

/* Private. It is declared here so that the firmware can choose where it lives. */
typedef struct {
    scb_config config;
    scb_hooks hooks;
    scb_status status;
    uint32_t now, give_up_at, retry_at, ping_at, back_off_ms;
    uint32_t last_event;
    scb_ticket last_ticket;
    char conversation_id[SCB_ID_SIZE];
    struct {
        scb_ticket ticket;
        bool is_open;
        uint32_t deadline;
        char conversation_id[SCB_ID_SIZE];
        char decision_id[SCB_ID_SIZE];
    } turn;
    struct {
        scb_ticket ticket; /* 0 once the sound has ended. */
        bool is_unreported;
        char id[SCB_ID_SIZE];
        char error[SCB_ID_SIZE];
    } play;
    /* The events that have had no answer, oldest first, each ending in a NUL. There is room for a pass after a line. */
    size_t outbox_used;
    char outbox[SCB_EVENT_BYTES + 512];
    /* The strings of the frame in hand. */
    size_t scratch_used;
    char scratch[SCB_FRAME_BYTES];
} scb_client;

#define SCB_SHAKE_INTERVAL_MS 25
#define SCB_SHAKE_SAMPLES 80

/* Private, and only for scb_feel. It starts as all zeros, as a static one does. */
typedef struct {
    uint32_t read_at, sampled_at, peak_at, rest_began;
    int16_t reading[3];
    int16_t recent[4][3]; /* The last 100 ms of the grid, as a ring. */
    uint16_t samples[SCB_SHAKE_SAMPLES];
    uint8_t oldest, count, peaks, phase;
} scb_detector;

/* The first scb_tick then connects. After SCB_INVALID the client is stopped. */
scb_result scb_init(scb_client *client, const scb_config *config, const scb_hooks *hooks);

/* Call it several times a second. `now_ms` is any clock that counts up; it may wrap. */
void scb_tick(scb_client *client, uint32_t now_ms);
void scb_connected(scb_client *client, uint32_t now_ms);
/* The socket has closed, or could not be opened. */
void scb_disconnected(scb_client *client, uint32_t now_ms);
/* One whole text message. It needs no NUL, and is not written to. */
void scb_receive(scb_client *client, const char *frame, size_t length, uint32_t now_ms);

/* These four need no socket: what they cannot send goes out after the next welcome. */

/* `target` is a name or an id, or NULL. Text that would overrun SCB_EVENT_BYTES is cut between characters. */
scb_result scb_say(scb_client *client, scb_ticket turn, const char *text, scb_emotion emotion, const char *target);
scb_result scb_pass(scb_client *client, scb_ticket turn, bool has_failed);
/* `error` is NULL, or says why there was no sound. */
scb_result scb_played(scb_client *client, scb_ticket play, const char *error);
/* A NULL `conversation_id`, here and below, is the one that was last joined or that last gave a turn. */
scb_result scb_leave(scb_client *client, const char *conversation_id);

/* Reports a sentence that a bystander said aloud. It is sent now or never, and cut to 500 characters and 1 KiB. */
scb_result scb_heard(scb_client *client, const char *conversation_id, const char *text);

/* Shake to meet. A shake is sent now or never, also while pending. `met` or `not_met` comes about 3.5 s later. */

/* For a firmware that finds shakes by itself. `age_ms` is how long ago it was felt, up to 5000. */
scb_result scb_shaken(scb_client *client, uint32_t age_ms);
/* Give it each accelerometer reading as it is made, 40 or more a second, in cm/s^2 with gravity: 1 g is 981.
 * True if it has just sent a shake. */
bool scb_feel(scb_client *client, scb_detector *detector, int32_t x, int32_t y, int32_t z, uint32_t now_ms);

scb_status scb_status_of(const scb_client *client);
const char *scb_status_name(scb_status status);

#ifdef __cplusplus
}
#endif

#endif
