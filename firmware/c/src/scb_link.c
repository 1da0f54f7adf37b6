/* The socket's life: when to open it, when to give up on it, and when not to try again. */
#include <string.h>

#include "scb_private.h"

#define OPENING_MS 10000u
#define PING_AFTER_MS 10000u
#define DEAD_AFTER_MS 30000u
#define SHORTEST_WAIT_MS 1000u
#define LONGEST_WAIT_MS 30000u

static bool is_given(const char *text) {
    return text && *text;
}

/* The status changes first, since a socket library may report the close from inside `disconnect`. */
static void hang_up(scb_client *client, scb_status next) {
    client->retry_at = client->now + client->back_off_ms;
    client->back_off_ms = client->back_off_ms < LONGEST_WAIT_MS / 2 ? client->back_off_ms * 2 : LONGEST_WAIT_MS;
    scb_set_status(client, next);
    client->hooks.disconnect(client->config.user);
}

scb_result scb_init(scb_client *client, const scb_config *config, const scb_hooks *hooks) {
    memset(client, 0, sizeof *client);
    client->config = *config;
    client->hooks = *hooks;
    bool is_whole = hooks->connect && hooks->disconnect && hooks->send && config->nonce != 0 &&
                    is_given(config->agent_id) && is_given(config->display_name) && is_given(config->secret);
    if (!is_whole || scb_write_hello(client).is_broken) return SCB_INVALID;
    client->status = SCB_WAITING;
    return SCB_OK;
}

void scb_tick(scb_client *client, uint32_t now_ms) {
    client->now = now_ms;
    /* The gateway's own cancel is lost if there is no socket when it is sent. */
    if (client->turn.is_open && scb_has_come(client, client->turn.deadline)) scb_cancel_turn(client, "timeout");

    if (client->status == SCB_STOPPED) return;
    if (client->status == SCB_WAITING) {
        bool is_first = client->back_off_ms == 0;
        if (is_first) client->back_off_ms = SHORTEST_WAIT_MS;
        if (!is_first && !scb_has_come(client, client->retry_at)) return;
        client->give_up_at = client->now + OPENING_MS;
        scb_set_status(client, SCB_CONNECTING);
        client->hooks.connect(client->config.user);
    } else if (scb_has_come(client, client->give_up_at)) {
        hang_up(client, SCB_WAITING);
    } else if (client->status != SCB_CONNECTING && scb_has_come(client, client->ping_at)) {
        /* Most libraries hide the gateway's WebSocket pings, so a quiet talk would look like a dead one. */
        client->ping_at = client->now + PING_AFTER_MS;
        scb_send(client, "{\"type\":\"ping\"}");
    }
}

void scb_connected(scb_client *client, uint32_t now_ms) {
    client->now = now_ms;
    if (client->status == SCB_STOPPED) {
        if (client->hooks.disconnect) client->hooks.disconnect(client->config.user);
        return;
    }
    if (client->back_off_ms == 0) client->back_off_ms = SHORTEST_WAIT_MS;
    scb_note_life(client);
    scb_set_status(client, SCB_GREETING);
    scb_send(client, scb_write_hello(client).bytes);
}

void scb_disconnected(scb_client *client, uint32_t now_ms) {
    client->now = now_ms;
    if (client->status >= SCB_CONNECTING) hang_up(client, SCB_WAITING);
}

scb_status scb_status_of(const scb_client *client) {
    return client->status;
}

const char *scb_status_name(scb_status status) {
    static const char names[][11] = {"stopped", "waiting", "connecting", "greeting", "pending", "paired", "joined"};
    return (unsigned)status <= SCB_JOINED ? names[status] : "";
}

void scb_set_status(scb_client *client, scb_status status) {
    if (client->status == status) return;
    client->status = status;
    if (client->hooks.status) client->hooks.status(client->config.user, status);
}

bool scb_send(scb_client *client, const char *frame) {
    if (client->status < SCB_GREETING) return false;
    if (client->hooks.send(client->config.user, frame, strlen(frame))) return true;
    /* Events may be sent again only on a new socket. */
    if (client->status >= SCB_GREETING) hang_up(client, SCB_WAITING);
    return false;
}

void scb_note_life(scb_client *client) {
    client->ping_at = client->now + PING_AFTER_MS;
    client->give_up_at = client->now + DEAD_AFTER_MS;
}

void scb_take_welcome(scb_client *client, scb_json frame) {
    (void)frame;
    if (scb_is_admitted(client)) return;
    client->back_off_ms = SHORTEST_WAIT_MS;
    /* The backlog goes before the hook runs, or an event that the hook posts would be sent twice. */
    scb_report_play(client);
    scb_resend(client);
    if (client->status >= SCB_GREETING) scb_set_status(client, SCB_PAIRED);
}

void scb_take_link_error(scb_client *client, scb_json code) {
    if (client->status < SCB_GREETING) return;
    bool is_bad_hello = client->status == SCB_GREETING && scb_json_equals(code, "badFrame");
    /* With its join code a revoked device would pair again at once, and undo what the operator did. */
    if (is_bad_hello || scb_json_equals(code, "wrongJoinCode") || scb_json_equals(code, "wrongSecret") ||
        scb_json_equals(code, "revoked") || scb_json_equals(code, "unsupportedVersion")) {
        hang_up(client, SCB_STOPPED);
    } else if (scb_json_equals(code, "replaced") || scb_json_equals(code, "flood")) {
        client->back_off_ms = LONGEST_WAIT_MS;
        hang_up(client, SCB_WAITING);
    } else if (scb_json_equals(code, "inviteExpired")) {
        hang_up(client, SCB_WAITING);
    }
}
