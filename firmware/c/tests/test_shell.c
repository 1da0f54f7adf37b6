/* Speaking, listening, and hearing bystanders. */
#include "rig.h"

#define PLAY(id)                                                                                                       \
    "{'type':'play','conversationId':'other','playId':'" id "','text':'やあ','emotion':'sad','speaker':{'name':'あお'" \
    "}}"
#define PLAYING "play other あお 2: やあ\n"

static void start_a_line(void) {
    prepare();
    join();
    receive(PLAY("p1"));
    EXPECT(PLAYING);
}

static void a_line_is_reported_once(void) {
    start_a_line();
    receive(PLAY("p1"));
    CHECK(scb_played(&rig.client, rig.play, NULL) == SCB_OK);
    CHECK(scb_played(&rig.client, rig.play, NULL) == SCB_STALE);
    CHECK(scb_played(&rig.client, 0, NULL) == SCB_STALE);
    EXPECT("send {'type':'played','playId':'p1'}\n");
    drop_socket();
    reopen();
    receive("{'type':'welcome'}");
    EXPECT("paired\n");
}

static void a_line_that_ends_offline_is_reported_on_the_new_socket(void) {
    start_a_line();
    drop_socket();
    CHECK(scb_played(&rig.client, rig.play, "あいうえおかきくけこさしすせそたちつてとなにぬ") == SCB_OK);
    reopen();
    receive("{'type':'welcome'}");
    EXPECT("send {'type':'played','playId':'p1','error':'あいうえおかきくけこさしすせそたちつてとな'}\npaired\n");
}

static void a_cancel_or_the_next_line_stops_it(void) {
    start_a_line();
    scb_ticket first = rig.play;
    receive("{'type':'cancel','playId':'p0','reason':'skipped'}");
    receive("{'type':'cancel','playId':'p1','reason':'stopped'}");
    receive("{'type':'cancel','playId':'p1','reason':'stopped'}");
    receive(PLAY("p2"));
    CHECK(scb_played(&rig.client, first, NULL) == SCB_STALE);
    receive("{'type':'play','playId':'p3','text':'t','alreadySounding':true}");
    EXPECT("cancel play stopped\n" PLAYING "cancel play timeout\nplay   0 sounding: t\n");
}

static void a_device_with_no_voice_says_so(void) {
    prepare();
    rig.hooks.play = NULL;
    join();
    receive(PLAY("p1"));
    EXPECT("send {'type':'played','playId':'p1','error':'this device has no voice'}\n");
}

static void a_sound_test_needs_no_conversation(void) {
    prepare();
    scb_init(&rig.client, &rig.config, &rig.hooks);
    reopen();
    receive("{'type':'welcome'}");
    receive(PLAY("p1"));
    receive("{'type':'react','conversationId':'other','reaction':'nod','yawDegrees':-40,'toward':{'name':'あお'}}");
    receive("{'type':'react','reaction':'angry','yawDegrees':9999}");
    receive("{'type':'react','reaction':'shake'}");
    receive("{'type':'react','reaction':'wink','yawDegrees':40}");
    EXPECT("paired\n" PLAYING "react 1 0 -40 あお\nreact 3 3 180 \nreact 2 0 0 \nreact 0 0 40 \n");
}

static void a_frame_that_is_too_large_loses_only_text(void) {
    static char frame[2 * SCB_FRAME_BYTES] = "{'type':'play','text':'";
    for (size_t i = 0; i < SCB_FRAME_BYTES / 2; i++) strcat(frame, "あ");
    strcat(frame, "','playId':'p1','speaker':{'name':'n'}}");
    prepare();
    join();
    receive(frame);
    const char *log = take_log();
    CHECK(strstr(log, "play  n 0: あ") == log && strstr(log, "あ\n") != NULL);
}

static void what_is_heard_is_sent_now_or_never(void) {
    prepare();
    join();
    CHECK(scb_heard(&rig.client, NULL, "こんにちは") == SCB_OK);
    CHECK(scb_heard(&rig.client, "hall", "hi") == SCB_OK);
    CHECK(scb_heard(&rig.client, NULL, "") == SCB_INVALID);
    EXPECT("send {'type':'heard','conversationId':'lobby','text':'こんにちは'}\n"
           "send {'type':'heard','conversationId':'hall','text':'hi'}\n");
    drop_socket();
    CHECK(scb_heard(&rig.client, NULL, "hi") == SCB_OFFLINE);
    reopen();
    receive("{'type':'welcome'}");
    EXPECT("paired\n");
}

static void what_is_heard_is_cut_to_the_gateway_s_limit(void) {
    char text[502] = {0};
    memset(text, 'z', sizeof text - 1);
    prepare();
    join();
    CHECK(scb_heard(&rig.client, NULL, text) == SCB_OK);
    const char *log = take_log();
    CHECK(strstr(log, text + 1) != NULL && strstr(log, text) == NULL);
}

static void a_microphone_is_told_when_robots_speak(void) {
    prepare();
    join();
    receive("{'type':'sounding','sounding':true}");
    receive("{'type':'sounding','sounding':false}");
    EXPECT("sounding 1\nsounding 0\n");
}

int main(void) {
    a_line_is_reported_once();
    a_line_that_ends_offline_is_reported_on_the_new_socket();
    a_cancel_or_the_next_line_stops_it();
    a_device_with_no_voice_says_so();
    a_sound_test_needs_no_conversation();
    a_frame_that_is_too_large_loses_only_text();
    what_is_heard_is_sent_now_or_never();
    what_is_heard_is_cut_to_the_gateway_s_limit();
    a_microphone_is_told_when_robots_speak();
    puts("shell: ok");
    return 0;
}
