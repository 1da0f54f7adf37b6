/* Turns, events and leaving. */
#include "rig.h"

#define TURN(place, id)                                                                                                \
    "{'type':'turn','conversationId':'" place "','timeoutMs':8000,'decision':{'decisionId':'" id "'}}"
#define FOR(id) ",'conversationId':'lobby','decisionId':'" id "'"
#define LINE(number, id, text) EVENT(number, "inform") FOR(id) ",'emotion':'neutral','content':'" text "'}}\n"
#define WELCOME "{'type':'welcome'}"

static void take_a_turn(void) {
    prepare();
    join();
    receive(TURN("lobby", "d1"));
    EXPECT("turn lobby 8000\n");
}

static scb_result say(const char *text) {
    return scb_say(&rig.client, rig.turn, text, SCB_NEUTRAL, NULL);
}

static void reconnect(void) {
    drop_socket();
    reopen();
    receive(WELCOME);
}

static void a_turn_gets_one_line(void) {
    prepare();
    join();
    receive("{'type':'turn','conversationId':'lobby','timeoutMs':15000,'decision':{'decisionId':'d1'},'replyTo':{"
            "'conversationId':'lobby','eventId':'$e','sender':{'id':'@a:example.org','name':'Alice','kind':'person'},"
            "'act':'inform','contentType':'text/plain','content':'元気？','emotion':'doubt'}}");
    EXPECT("turn lobby 15000\nevent lobby $e @a:example.org/Alice person inform 5: 元気？\n");
    CHECK(say("") == SCB_INVALID);
    CHECK(scb_say(&rig.client, rig.turn, "うん", SCB_HAPPY, "Alice") == SCB_OK);
    CHECK(say("again") == SCB_STALE);
    EXPECT(EVENT(1, "inform") FOR("d1") ",'emotion':'happy','targets':['Alice'],'content':'うん'}}\n");
}

static void a_target_that_cannot_fit_leaves_the_turn_open(void) {
    char target[321] = {0};
    memset(target, '\n', sizeof target - 1);
    take_a_turn();
    CHECK(scb_say(&rig.client, rig.turn, "hi", SCB_HAPPY, target) == SCB_INVALID);
    CHECK(scb_pass(&rig.client, rig.turn, false) == SCB_OK);
    EXPECT(EVENT(2, "refuse") FOR("d1") "}}\n");
}

static void a_late_answer_is_not_taken_for_the_next_turn(void) {
    take_a_turn();
    scb_ticket first = rig.turn;
    receive("{'type':'cancel','conversationId':'lobby','decisionId':'d0','reason':'timeout'}");
    receive("{'type':'cancel','conversationId':'hall','decisionId':'d1','reason':'timeout'}");
    receive("{'type':'cancel','conversationId':'lobby','decisionId':'d1','reason':'personSpoke'}");
    receive(TURN("lobby", "d2"));
    CHECK(scb_say(&rig.client, first, "late", SCB_NEUTRAL, NULL) == SCB_STALE);
    EXPECT("cancel turn personSpoke\nturn lobby 8000\n");
}

static void a_turn_ends_even_if_its_cancel_is_lost(void) {
    take_a_turn();
    receive(TURN("lobby", "d2"));
    pass_time(7900);
    EXPECT("cancel turn newerDecision\nturn lobby 8000\n");
    pass_time(100);
    EXPECT("cancel turn timeout\n");
    CHECK(say("late") == SCB_STALE);
}

static void a_turn_that_it_cannot_take_is_passed(void) {
    take_a_turn();
    receive(TURN("hall", "d9"));
    CHECK(say("hi") == SCB_OK);
    EXPECT(EVENT(1, "refuse") ",'conversationId':'hall','decisionId':'d9'}}\n" LINE(2, "d1", "hi"));

    prepare();
    rig.hooks.turn = NULL;
    join();
    receive(TURN("lobby", "d1"));
    EXPECT(EVENT(1, "refuse") FOR("d1") "}}\n");
}

static void a_repeated_turn_is_thought_about_once(void) {
    take_a_turn();
    reconnect();
    receive(TURN("lobby", "d1"));
    EXPECT("paired\n");
    drop_socket();
    CHECK(say("hi") == SCB_OK);
    EXPECT("");
    reopen();
    receive(WELCOME);
    receive(TURN("lobby", "d1"));
    EXPECT(LINE(1, "d1", "hi") "paired\n");
}

static void an_event_is_sent_again_until_it_has_an_answer(void) {
    const char *answers[] = {
        "{'type':'ack'," EVENT_ID(1) "}",
        "{'type':'cancel','decisionId':'d1'," EVENT_ID(1) "}",
        "{'type':'error','code':'notYourTurn'," EVENT_ID(1) "}",
    };
    for (size_t i = 0; i < COUNT(answers); i++) {
        take_a_turn();
        say("hi");
        receive("{'type':'ack'," EVENT_ID(2) "}");
        receive(WELCOME);
        pass_time(9000);
        EXPECT(LINE(1, "d1", "hi"));
        reconnect();
        EXPECT(LINE(1, "d1", "hi") "paired\n");
        receive(answers[i]);
        reconnect();
        EXPECT("paired\n");
    }
}

static void a_failed_send_gets_a_new_socket(void) {
    take_a_turn();
    rig.is_send_failing = true;
    say("hi");
    EXPECT("waiting\ndisconnect\n");
    rig.is_send_failing = false;
    reopen();
    receive(WELCOME);
    EXPECT(LINE(1, "d1", "hi") "paired\n");
}

static void a_refused_line_is_replaced_or_given_up(void) {
    take_a_turn();
    say("hi");
    take_log();
    rig.second_try = "ho";
    receive("{'type':'error','code':'unknownTarget','message':'m'," EVENT_ID(1) "}");
    EXPECT("error unknownTarget: m\n" LINE(2, "d1", "ho"));
    rig.second_try = NULL;
    receive("{'type':'error','code':'notGranted','message':'m'," EVENT_ID(2) "}");
    EXPECT("error notGranted: m\n" EVENT(3, "failure") FOR("d1") "}}\n");
    receive("{'type':'error','code':'notGranted','message':'m'," EVENT_ID(3) "}");
    EXPECT("error notGranted: m\n");
}

static void a_long_line_is_cut_and_pushes_out_the_oldest(void) {
    static char text[3 * SCB_EVENT_BYTES + 1];
    for (size_t i = 0; i < SCB_EVENT_BYTES; i++) memcpy(text + 3 * i, "あ", 3);
    take_a_turn();
    say(text);
    take_log();
    receive(TURN("lobby", "d2"));
    say(text);
    reconnect();
    const char *log = take_log(), *end = strstr(log, "あ'}}\npaired\n");
    CHECK(strstr(log, EVENT(2, "inform")) == log && end != NULL);
    CHECK(end - log > SCB_EVENT_BYTES - 8 && end - log < SCB_EVENT_BYTES);
}

static void leaving_gives_up_the_turn_and_the_place(void) {
    take_a_turn();
    CHECK(scb_leave(&rig.client, NULL) == SCB_OK);
    EXPECT(EVENT(1, "leave") ",'conversationId':'lobby'}}\ncancel turn left\n");
    receive("{'type':'ack','conversationId':'lobby'," EVENT_ID(1) "}");
    EXPECT("paired\n");
    CHECK(scb_leave(&rig.client, NULL) == SCB_OFFLINE);

    take_a_turn();
    receive("{'type':'error','code':'removed','message':'m','conversationId':'lobby'}");
    EXPECT("error removed: m\ncancel turn left\npaired\n");
}

static void events_and_redactions_are_passed_on(void) {
    prepare();
    join();
    receive("{'type':'event','event':{'eventId':'1','contentType':'audio/ref','content':{'transcript':'t'},"
            "'history':true}}");
    receive("{'type':'event','event':{'eventId':'2','contentType':'application/json','content':'j','notice':true}}");
    receive("{'type':'redact','eventId':'1','senderId':'ao'}");
    EXPECT("event  1 /  0 history: t\nevent  2 /  0 notice: \nredact ao 1\n");
}

int main(void) {
    a_turn_gets_one_line();
    a_target_that_cannot_fit_leaves_the_turn_open();
    a_late_answer_is_not_taken_for_the_next_turn();
    a_turn_ends_even_if_its_cancel_is_lost();
    a_turn_that_it_cannot_take_is_passed();
    a_repeated_turn_is_thought_about_once();
    an_event_is_sent_again_until_it_has_an_answer();
    a_failed_send_gets_a_new_socket();
    a_refused_line_is_replaced_or_given_up();
    a_long_line_is_cut_and_pushes_out_the_oldest();
    leaving_gives_up_the_turn_and_the_place();
    events_and_redactions_are_passed_on();
    puts("ghost: ok");
    return 0;
}
