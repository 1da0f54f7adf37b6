/* A robot on the host, with relay.py for a socket. Each line in and out is a word, a space and the rest.
 * In: tick, open, closed, frame JSON, finish, leave, heard TEXT, feel X Y Z MS.
 * Out: connect, disconnect, send JSON, and its news. */
#define _POSIX_C_SOURCE 200809L
#include <time.h>

#include "check.h"
#include "stackchan_bridge.h"

typedef struct {
    scb_client client;
    scb_detector detector;
    char **lines;
    size_t line_count, lines_said;
    uint32_t now, think_ms, speak_ms, turn_began, play_began;
    scb_ticket turn, play;
} robot;

static void tell(const char *word, const char *rest) {
    printf("%s ", word);
    for (; *rest; rest++) putchar(*rest == '\n' ? ' ' : *rest);
    putchar('\n');
    fflush(stdout);
}

static void on_connect(void *user) {
    (void)user;
    tell("connect", "");
}

static void on_disconnect(void *user) {
    (void)user;
    tell("disconnect", "");
}

static bool on_send(void *user, const char *frame, size_t length) {
    (void)user;
    CHECK(strlen(frame) == length);
    tell("send", frame);
    return true;
}

static void on_turn(void *user, const scb_turn *turn) {
    robot *self = user;
    self->turn = turn->ticket;
    self->turn_began = self->now;
    tell("turn", turn->reply_to ? turn->reply_to->text : "");
}

static void on_play(void *user, const scb_play *play) {
    robot *self = user;
    self->play = play->ticket;
    self->play_began = self->now;
    tell("play", play->text);
}

static void on_cancel(void *user, scb_ticket ticket, const char *reason) {
    robot *self = user;
    if (ticket == self->turn) self->turn = 0;
    if (ticket == self->play) self->play = 0;
    tell("cancel", reason);
}

static void on_react(void *user, const scb_react *react) {
    (void)user;
    tell("react", react->toward.name);
}

static void on_event(void *user, const scb_event *event) {
    (void)user;
    tell("event", event->text);
}

static void on_status(void *user, scb_status status) {
    (void)user;
    tell("status", scb_status_name(status));
}

static void on_error(void *user, const char *code, const char *message) {
    (void)user;
    tell("error", code);
    tell("because", message);
}

static void on_met(void *user, const scb_meeting *meeting) {
    (void)user;
    for (size_t i = 0; i < meeting->partner_count; i++) tell("met", meeting->partners[i].name);
}

static void on_not_met(void *user, const char *reason) {
    (void)user;
    tell("notMet", reason);
}

/* A reading brings its own time, so that a test need not wait through a shake. */
static void feel(robot *self, const char *reading) {
    int x, y, z;
    unsigned ms;
    CHECK(sscanf(reading, "%d %d %d %u", &x, &y, &z, &ms) == 4);
    scb_feel(&self->client, &self->detector, x, y, z, ms);
}

static void finish_speaking(robot *self) {
    if (self->play) CHECK(scb_played(&self->client, self->play, NULL) == SCB_OK);
    self->play = 0;
}

static void tick(robot *self) {
    scb_tick(&self->client, self->now);
    if (self->play && self->now - self->play_began >= self->speak_ms) finish_speaking(self);
    if (self->turn && self->now - self->turn_began >= self->think_ms) {
        const char *line = self->lines[self->lines_said++ % self->line_count];
        scb_result result = *line ? scb_say(&self->client, self->turn, line, SCB_HAPPY, NULL)
                                  : scb_pass(&self->client, self->turn, false);
        CHECK(result == SCB_OK);
        self->turn = 0;
    }
}

static void obey(robot *self, const char *line) {
    if (strcmp(line, "open") == 0) scb_connected(&self->client, self->now);
    if (strcmp(line, "closed") == 0) scb_disconnected(&self->client, self->now);
    if (strncmp(line, "frame ", 6) == 0) scb_receive(&self->client, line + 6, strlen(line + 6), self->now);
    if (strcmp(line, "finish") == 0) finish_speaking(self);
    if (strcmp(line, "leave") == 0) scb_leave(&self->client, NULL);
    if (strncmp(line, "heard ", 6) == 0) scb_heard(&self->client, NULL, line + 6);
    if (strncmp(line, "feel ", 5) == 0) feel(self, line + 5);
    tick(self);
}

static uint32_t clock_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint32_t)(time.tv_sec * 1000 + time.tv_nsec / 1000000);
}

int main(int count, char **arguments) {
    static robot self;
    static char line[1 << 19];
    if (count < 9) {
        fputs("usage: host_device ID NAME SECRET JOIN_CODE NONCE THINK_MS SPEAK_MS LINE...\n", stderr);
        return 2;
    }
    const scb_config config = {.agent_id = arguments[1],
                               .display_name = arguments[2],
                               .secret = arguments[3],
                               .join_code = arguments[4],
                               .nonce = strtoull(arguments[5], NULL, 10),
                               .user = &self};
    const scb_hooks hooks = {.connect = on_connect,
                             .disconnect = on_disconnect,
                             .send = on_send,
                             .turn = on_turn,
                             .play = on_play,
                             .cancel = on_cancel,
                             .react = on_react,
                             .event = on_event,
                             .status = on_status,
                             .error = on_error,
                             .met = on_met,
                             .not_met = on_not_met};
    self.think_ms = (uint32_t)strtoul(arguments[6], NULL, 10);
    self.speak_ms = (uint32_t)strtoul(arguments[7], NULL, 10);
    self.lines = arguments + 8;
    self.line_count = (size_t)count - 8;
    CHECK(scb_init(&self.client, &config, &hooks) == SCB_OK);

    /* Its clock wraps after a second, in the middle of every test. */
    uint32_t zero = clock_ms() + 1000;
    while (fgets(line, sizeof line, stdin)) {
        line[strcspn(line, "\n")] = '\0';
        self.now = clock_ms() - zero;
        obey(&self, line);
    }
    return 0;
}
