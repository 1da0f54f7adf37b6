/* Connecting, pairing, and staying connected. */
#include "rig.h"

static void receive_error(const char *code) {
    char frame[96];
    snprintf(frame, sizeof frame, "{'type':'error','code':'%s','message':'m'}", code);
    receive(frame);
}

static void it_says_hello_waits_for_approval_and_joins(void) {
    static const char *const aliases[] = {"", "Midori", "ミドリ", NULL};
    prepare();
    rig.config.join_code = "7hq2";
    rig.config.aliases = aliases;
    rig.config.position = -12;
    rig.config.speech_delay_ms = 2500;
    rig.config.seat = "spare";
    CHECK(scb_init(&rig.client, &rig.config, &rig.hooks) == SCB_OK);
    pass_time(100);
    EXPECT("connecting\nconnect\n");
    scb_connected(&rig.client, rig.now);
    EXPECT("greeting\nsend {'type':'hello','protocolVersion':'1.0','sessionNonce':'0123456789abcdef','secret':'s',"
           "'joinCode':'7hq2','card':{'agentId':'midori','displayName':'みどり','aliases':['Midori','ミドリ'],"
           "'endpointKind':'customFirmware','position':-12,"
           "'capabilities':{'ghost':true,'shell':true,'speaksAsItAnswers':false,'listens':true,"
           "'sentences':false,"
           "'speechDelayMs':2500,'maxFrameBytes':4096}}}\n");
    receive("{'type':'pending'}");
    CHECK(scb_heard(&rig.client, "lobby", "too early") == SCB_OFFLINE);
    receive("{'type':'welcome'}");
    EXPECT("pending\npaired\n");
    receive("{'type':'invite','conversationId':'lobby','seat':'judge'}");
    receive("{'type':'invite','conversationId':'ロビー'}");
    EXPECT("send {'type':'join','conversationId':'lobby','seat':'judge'}\n"
           "send {'type':'join','conversationId':'ロビー','seat':'spare'}\n");
    receive(
        "{'type':'joined','conversationId':'lobby','phase':'talking','briefing':'b','summary':{'currentTopic':'t'}}");
    receive("{'type':'summary','conversationId':'lobby','phase':'resting','summary':{'currentTopic':null}}");
    EXPECT("joined\nsummary lobby talking t: b\nsummary lobby resting : \n");
}

static void an_incomplete_set_up_never_connects(void) {
    static char long_name[SCB_FRAME_BYTES];
    memset(long_name, 'a', sizeof long_name - 1);
    for (int flaw = 0; flaw < 5; flaw++) {
        prepare();
        if (flaw == 0) rig.config.secret = "";
        if (flaw == 1) rig.config.agent_id = NULL;
        if (flaw == 2) rig.config.nonce = 0;
        if (flaw == 3) rig.config.display_name = long_name;
        if (flaw == 4) rig.hooks.send = NULL;
        CHECK(scb_init(&rig.client, &rig.config, &rig.hooks) == SCB_INVALID);
        pass_time(60000);
        EXPECT("");
    }
}

static void the_back_off_doubles_until_a_welcome(void) {
    const uint32_t waits[] = {1000, 2000, 4000, 8000, 16000, 30000, 30000};
    prepare();
    join();
    for (size_t i = 0; i < COUNT(waits); i++) {
        drop_socket();
        CHECK(reopen() == waits[i]);
    }
    receive("{'type':'welcome'}");
    drop_socket();
    CHECK(reopen() == 1000);
}

static void a_socket_that_never_opens_is_given_up(void) {
    prepare();
    join();
    drop_socket();
    pass_time(1000 + 9900);
    EXPECT("connecting\nconnect\n");
    pass_time(100);
    EXPECT("waiting\ndisconnect\n");
}

static void silence_brings_pings_and_then_a_new_socket(void) {
    prepare();
    join();
    pass_time(9900);
    EXPECT("");
    pass_time(100);
    EXPECT("send {'type':'ping'}\n");
    receive("{'type':'pong'}");
    pass_time(29900);
    EXPECT("send {'type':'ping'}\nsend {'type':'ping'}\n");
    pass_time(100);
    EXPECT("waiting\ndisconnect\n");
}

static void some_errors_are_final(void) {
    const char *codes[] = {"wrongJoinCode", "wrongSecret", "revoked", "unsupportedVersion", "badFrame"};
    for (size_t i = 0; i < COUNT(codes); i++) {
        prepare();
        join();
        drop_socket();
        reopen();
        receive_error(codes[i]);
        CHECK(strstr(take_log(), "stopped\ndisconnect\n") != NULL);
        pass_time(120000);
        scb_connected(&rig.client, rig.now);
        EXPECT("disconnect\n");
    }
}

static void other_errors_are_outlived(void) {
    prepare();
    join();
    receive_error("badFrame");
    receive_error("somethingNew");
    EXPECT("error badFrame: m\nerror somethingNew: m\n");
    receive_error("inviteExpired");
    CHECK(reopen() == 1000);
    receive_error("gatewayFull");
    drop_socket();
    CHECK(reopen() == 2000);
    receive_error("replaced");
    CHECK(reopen() == 30000);
    receive("{'type':'welcome'}");
    receive_error("flood");
    CHECK(reopen() == 30000);
}

static void what_it_does_not_understand_is_ignored(void) {
    prepare();
    join();
    receive("{'type':'dance','playId':'p1'}");
    receive("{'type':'play','playId':'p1','text':'cut short'");
    receive("{'type':'play','playId':7}");
    receive("{'type':'play','playId':'01234567890123456789012345678901234567890123456789012345678901234'}");
    receive("{'type':'turn','conversationId':'lobby'}");
    receive("['play']");
    EXPECT("");
    receive("{'new':{'type':'turn','text':[1.5e3,null]},'text':'hi','playId':'p1','emotion':'smug','type':'play'}");
    EXPECT("play   0: hi\n");
}

int main(void) {
    it_says_hello_waits_for_approval_and_joins();
    an_incomplete_set_up_never_connects();
    the_back_off_doubles_until_a_welcome();
    a_socket_that_never_opens_is_given_up();
    silence_brings_pings_and_then_a_new_socket();
    some_errors_are_final();
    other_errors_are_outlived();
    what_it_does_not_understand_is_ignored();
    puts("link: ok");
    return 0;
}
