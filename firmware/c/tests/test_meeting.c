/* Shake to meet: the detector, the frame and the answers. */
#include "rig.h"
#include "scb_json.h"

#define GRAVITY 981

static scb_detector detector;
static int shakes;

static void start(void) {
    prepare();
    join();
    memset(&detector, 0, sizeof detector);
    shakes = 0;
}

static void feel(uint32_t after_ms, int32_t x, int32_t y, int32_t z) {
    shakes += scb_feel(&rig.client, &detector, x, y, z, rig.now += after_ms);
}

static void lie_still(uint32_t ms) {
    for (uint32_t passed = 0; passed < ms; passed += 25) feel(25, 0, 0, GRAVITY);
}

/* Each after `apart_ms` of quiet. */
static void knock(int times, uint32_t apart_ms, int32_t force) {
    for (int i = 0; i < times; i++) {
        lie_still(apart_ms - 25);
        feel(25, force, 0, GRAVITY);
    }
}

static scb_json sent_frame(void) {
    static char text[1024];
    const char *log = take_log();
    CHECK(strncmp(log, "send ", 5) == 0 && strlen(log) < sizeof text);
    size_t length = 0;
    for (log += 5; *log; log++) text[length++] = *log == '\'' ? '"' : *log;
    scb_json frame = scb_json_parse(text, length);
    CHECK(scb_json_equals(scb_json_get(frame, "type"), "shake"));
    return frame;
}

static int32_t sample(scb_json frame, size_t index) {
    return scb_json_integer(scb_json_item(scb_json_get(frame, "samples"), index), -1);
}

static void a_bare_shake_is_sent_now_or_never(void) {
    start();
    CHECK(scb_shaken(&rig.client, 5000) == SCB_OK);
    CHECK(scb_shaken(&rig.client, 5001) == SCB_INVALID);
    EXPECT("send {'type':'shake','ageMs':5000}\n");
    drop_socket();
    CHECK(scb_shaken(&rig.client, 0) == SCB_OFFLINE);
    reopen();
    CHECK(scb_shaken(&rig.client, 0) == SCB_OFFLINE);
    receive("{'type':'welcome'}");
    EXPECT("paired\n");
}

static void a_pending_device_shakes_and_is_answered(void) {
    start();
    drop_socket();
    reopen();
    receive("{'type':'pending'}");
    CHECK(scb_shaken(&rig.client, 0) == SCB_OK);
    receive("{'type':'notMet','reason':'aNewReason'}");
    receive("{'type':'met','conversationId':'m','partners':[]}");
    EXPECT("pending\nsend {'type':'shake','ageMs':0}\nnot met aNewReason\nmet m\n");
}

static void three_peaks_send_two_seconds_a_second_later(void) {
    start();
    lie_still(2000);
    knock(3, 300, 1600);
    lie_still(975);
    EXPECT("");
    feel(35, 0, 0, GRAVITY);
    scb_json frame = sent_frame();
    CHECK(shakes == 1);
    CHECK(scb_json_integer(scb_json_get(frame, "ageMs"), -1) == 10);
    CHECK(scb_json_integer(scb_json_get(frame, "intervalMs"), -1) == 25);
    for (size_t i = 0; i < 80; i++) CHECK(sample(frame, i) == (i == 15 || i == 27 || i == 39 ? 1876 : GRAVITY));
    CHECK(sample(frame, 80) == -1);
}

static void weak_few_or_slow_peaks_are_no_shake(void) {
    const struct {
        int times;
        uint32_t apart_ms;
        int32_t force;
        int shakes;
    } cases[] = {{9, 300, 1599, 0}, {2, 300, 5000, 0}, {9, 1025, 5000, 0}, {3, 1000, -5000, 1}, {3, 25, 5000, 0}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        start();
        lie_still(500);
        knock(cases[i].times, cases[i].apart_ms, cases[i].force);
        lie_still(2000);
        CHECK(shakes == cases[i].shakes);
    }
}

static void it_rests_for_three_seconds(void) {
    start();
    knock(3, 300, 2000);
    lie_still(1000);
    knock(9, 300, 2000);
    lie_still(300);
    knock(3, 300, 2000);
    lie_still(975);
    CHECK(shakes == 1);
    lie_still(25);
    CHECK(shakes == 2);
}

static void uneven_readings_come_out_even(void) {
    const uint32_t steps[] = {7, 0, 61, 1, 33, 18};
    start();
    knock(3, 300, 2000);
    uint32_t began = rig.now;
    for (size_t i = 0; shakes == 0; i++) {
        CHECK(i < 100);
        uint32_t step = steps[i % COUNT(steps)];
        feel(step, 0, 0, (int32_t)(rig.now + step - began) * 2);
    }
    scb_json frame = sent_frame();
    size_t last = 79;
    while (sample(frame, last) < 0) last--;
    CHECK(sample(frame, last) >= 2000);
    for (size_t i = last - 30; i < last; i++) CHECK(sample(frame, i + 1) - sample(frame, i) == 50);
}

static void a_gap_leaves_out_the_samples_or_the_shake(void) {
    start();
    knock(3, 300, 2000);
    feel(1200, 0, 0, GRAVITY);
    EXPECT("send {'type':'shake','ageMs':1200}\n");
    lie_still(3000);
    knock(3, 300, 2000);
    feel(5001, 0, 0, GRAVITY);
    EXPECT("");
    CHECK(shakes == 1);
}

static void the_largest_readings_fit(void) {
    start();
    for (int i = 0; i < 100; i++) feel(25, INT32_MAX, INT32_MAX, INT32_MAX);
    for (int i = 0; i < 100; i++) {
        int32_t force = i / 4 % 2 ? INT32_MAX : INT32_MIN;
        feel(25, force, force, force);
    }
    scb_json frame = sent_frame();
    for (size_t i = 0; i < 80; i++) CHECK(sample(frame, i) == 56754);
}

static void a_shake_with_no_socket_is_dropped(void) {
    start();
    drop_socket();
    knock(3, 300, 2000);
    lie_still(1000);
    CHECK(shakes == 0);
    EXPECT("");
}

static void a_meeting_names_its_partners_and_moves_the_robot(void) {
    start();
    receive("{'type':'met','conversationId':'m','partners':[ {'agentId':'ao','aliases':['x'],'displayName':'あお'} ,"
            "{'agentId':'aka','displayName':'Aka'}]}");
    EXPECT("met m ao/あお aka/Aka\n");
    receive("{'type':'invite','conversationId':'m'}");
    receive("{'type':'joined','conversationId':'m'}");
    receive("{'type':'error','code':'removed','conversationId':'lobby'}");
    take_log();
    CHECK(scb_status_of(&rig.client) == SCB_JOINED);
    CHECK(scb_heard(&rig.client, NULL, "hi") == SCB_OK);
    EXPECT("send {'type':'heard','conversationId':'m','text':'hi'}\n");
}

static void odd_answers_do_no_harm(void) {
    start();
    receive("{'type':'met','partners':{'agentId':'ao'}}");
    receive("{'type':'met','conversationId':'m','partners':[1,null,[],{},5,6,7,8,{'agentId':'ninth'}]}");
    receive("{'type':'notMet'}");
    EXPECT("met \nmet m / / / / / / / /\nnot met \n");

    prepare();
    rig.hooks.met = NULL;
    rig.hooks.not_met = NULL;
    join();
    receive("{'type':'met','conversationId':'m','partners':[]}");
    receive("{'type':'notMet','reason':'nobody'}");
    EXPECT("");
}

int main(void) {
    a_bare_shake_is_sent_now_or_never();
    a_pending_device_shakes_and_is_answered();
    three_peaks_send_two_seconds_a_second_later();
    weak_few_or_slow_peaks_are_no_shake();
    it_rests_for_three_seconds();
    uneven_readings_come_out_even();
    a_gap_leaves_out_the_samples_or_the_shake();
    the_largest_readings_fit();
    a_shake_with_no_socket_is_dropped();
    a_meeting_names_its_partners_and_moves_the_robot();
    odd_answers_do_no_harm();
    puts("meeting: ok");
    return 0;
}
