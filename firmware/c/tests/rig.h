/* A client in simulated time, whose hooks write a log. To spare the escapes, ' stands for " in frames and in the log.
 */
#ifndef RIG_H
#define RIG_H

#include "check.h"
#include "stackchan_bridge.h"

/* What the hooks have seen since the last look, one call a line. */
#define EXPECT(log) CHECK_TEXT(take_log(), log)
#define EVENT(number, act)                                                                                             \
    "send {'type':'event','event':{'eventId':'0123456789abcdef-0000000" #number "','act':'" act "'"
#define EVENT_ID(number) "'eventId':'0123456789abcdef-0000000" #number "'"

typedef struct {
    scb_client client;
    scb_config config;
    scb_hooks hooks;
    uint32_t now;
    scb_ticket turn, play;
    bool is_send_failing;
    const char *second_try; /* What the error hook says. */
} test_rig;

extern test_rig rig;

/* Fills in `config` and `hooks`, and sets the clock just short of its wrap. */
void prepare(void);
/* Starts the prepared client, and takes it into `lobby`. */
void join(void);
/* Waits out the back-off, and opens the socket. Returns how long that took. */
uint32_t reopen(void);
void pass_time(uint32_t ms);
void receive(const char *frame);
void drop_socket(void);
const char *take_log(void);

#endif
