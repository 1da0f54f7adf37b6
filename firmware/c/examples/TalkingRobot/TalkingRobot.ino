// A Stack-chan that takes turns with other robots. It answers with set phrases, and speaks in beeps and a balloon.
// Shake it together with another robot, and the two meet.
// Put a chat model in onTurn, and a voice in onPlay and keepSpeaking.
// Needs the libraries M5Unified, M5Stack_Avatar and WebSockets (by Markus Sattler).
#include <M5Unified.h>

#include <Avatar.h>
#include <WebSocketsClient.h>
#include <WiFi.h>
#include <stackchan_bridge.h>

const char WIFI_NAME[] = "your-network";
const char WIFI_PASSWORD[] = "your-password";
// `stackchan-bridge serve` prints these three. With an empty code, the operator approves the robot.
const char GATEWAY_HOST[] = "192.0.2.1";
const uint16_t GATEWAY_PORT = 8780;
const char JOIN_CODE[] = "";
// Give each robot its own. It does not connect until it has a secret.
const char AGENT_ID[] = "midori";
const char DISPLAY_NAME[] = "みどり";
const char SECRET[] = "";

const char *const PHRASES[] = {"こんにちは！", "それ、いいね。", "もっと聞かせて。"};
const unsigned BALLOON_BYTES = 18;

m5avatar::Avatar avatar;
WebSocketsClient webSocket;
scb_client bridge;
scb_detector detector;
bool wantsSocket = false;

struct {
    scb_ticket ticket = 0;
    String text;
    unsigned shownFrom = 0, said = 0;
    uint32_t beepedAt = 0, beepMs = 0;
} speech;

void showEmotion(scb_emotion emotion) {
    using m5avatar::Expression;
    // In the order of scb_emotion, which is not the avatar's.
    const Expression faces[] = {Expression::Neutral, Expression::Happy,  Expression::Sad,
                                Expression::Angry,   Expression::Sleepy, Expression::Doubt};
    avatar.setExpression(faces[emotion]);
}

void lookSideways(float amount) {
    avatar.setLeftGaze(0, amount);
    avatar.setRightGaze(0, amount);
}

void stopSpeaking() {
    speech.ticket = 0;
    M5.Speaker.stop();
    avatar.setMouthOpenRatio(0);
    avatar.setSpeechText("");
}

// One character at a time, so that the loop goes on serving the socket and a cancel is heard.
void keepSpeaking() {
    if (speech.ticket == 0 || millis() - speech.beepedAt < speech.beepMs) return;
    if (speech.said == speech.text.length()) {
        scb_ticket finished = speech.ticket;
        stopSpeaking();
        scb_played(&bridge, finished, nullptr);
        return;
    }
    if (speech.said - speech.shownFrom >= BALLOON_BYTES) speech.shownFrom = speech.said;
    uint8_t first = speech.text[speech.said];
    speech.said += first < 0x80 ? 1 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
    speech.beepedAt = millis();
    speech.beepMs = first < 0x80 ? 60 : 130;
    M5.Speaker.tone(600 + 40 * (esp_random() % 8), speech.beepMs / 2);
    avatar.setMouthOpenRatio(0.2f * (esp_random() % 5));
    avatar.setSpeechText(speech.text.substring(speech.shownFrom, speech.said).c_str());
}

// With servos, skip this while the head moves, or a nod may count as a shake.
void keepFeeling() {
    static uint32_t readAt = 0;
    if (!M5.Imu.isEnabled() || millis() - readAt < 10) return;
    readAt = millis();
    float x, y, z; // In g.
    if (!M5.Imu.getAccel(&x, &y, &z)) return;
    if (scb_feel(&bridge, &detector, 981 * x, 981 * y, 981 * z, readAt)) M5.Speaker.tone(880, 80);
}

void onTurn(void *, const scb_turn *turn) {
    // A slow answer belongs in another task. Keep the ticket, and call scb_say from loop() once it is ready.
    const char *phrase = PHRASES[esp_random() % (sizeof PHRASES / sizeof *PHRASES)];
    scb_say(&bridge, turn->ticket, phrase, SCB_HAPPY, nullptr);
}

void onPlay(void *, const scb_play *play) {
    speech.ticket = play->ticket;
    speech.text = play->text;
    speech.shownFrom = speech.said = speech.beepMs = 0;
    showEmotion(play->emotion);
    lookSideways(0);
}

void onCancel(void *, scb_ticket ticket, const char *) {
    if (ticket == speech.ticket) stopSpeaking();
}

void onReact(void *, const scb_react *react) {
    if (react->gesture == SCB_MAKE_FACE) showEmotion(react->emotion);
    // With servos, turn the head instead.
    lookSideways(react->yaw_degrees / 40.0f);
}

void onMet(void *, const scb_meeting *meeting) {
    for (size_t i = 0; i < meeting->partner_count; i++) Serial.printf("met %s\n", meeting->partners[i].name);
    showEmotion(SCB_HAPPY);
}

void onNotMet(void *, const char *reason) {
    Serial.printf("not met: %s\n", reason);
    showEmotion(SCB_DOUBT);
}

void onStatus(void *, scb_status status) {
    Serial.printf("gateway: %s\n", scb_status_name(status));
    // After a final error the balloon keeps its code.
    if (speech.ticket == 0 && status != SCB_STOPPED) {
        avatar.setSpeechText(status == SCB_JOINED ? "" : scb_status_name(status));
    }
}

void onError(void *, const char *code, const char *message) {
    Serial.printf("gateway: %s: %s\n", code, message);
    if (speech.ticket == 0) avatar.setSpeechText(code);
}

void onSocket(WStype_t type, uint8_t *payload, size_t length) {
    if (type == WStype_CONNECTED) scb_connected(&bridge, millis());
    if (type == WStype_DISCONNECTED) scb_disconnected(&bridge, millis());
    if (type == WStype_TEXT) scb_receive(&bridge, reinterpret_cast<const char *>(payload), length, millis());
}

void setup() {
    Serial.begin(115200);
    M5.begin();
    avatar.init();
    avatar.setSpeechFont(&fonts::lgfxJapanGothic_12);
    avatar.setSpeechText("Wi-Fi");
    WiFi.begin(WIFI_NAME, WIFI_PASSWORD);
    while (WiFi.status() != WL_CONNECTED) delay(100);

    // The library connects from its loop(), so holding that back leaves the back-off to the client.
    webSocket.begin(GATEWAY_HOST, GATEWAY_PORT, "/conversation", "");
    webSocket.onEvent(onSocket);
    scb_hooks hooks = {};
    hooks.connect = [](void *) { wantsSocket = true; };
    hooks.disconnect = [](void *) {
        wantsSocket = false;
        webSocket.disconnect();
    };
    hooks.send = [](void *, const char *frame, size_t length) { return webSocket.sendTXT(frame, length); };
    hooks.turn = onTurn;
    hooks.play = onPlay;
    hooks.cancel = onCancel;
    hooks.react = onReact;
    hooks.met = onMet;
    hooks.not_met = onNotMet;
    hooks.status = onStatus;
    hooks.error = onError;

    scb_config config = {};
    config.agent_id = AGENT_ID;
    config.display_name = DISPLAY_NAME;
    config.secret = SECRET;
    config.join_code = JOIN_CODE;
    // Taken with the radio on, which is where the chip gets its randomness.
    config.nonce = static_cast<uint64_t>(esp_random()) << 32 | esp_random();
    if (scb_init(&bridge, &config, &hooks) != SCB_OK) avatar.setSpeechText("Set SECRET");
}

void loop() {
    M5.update();
    if (wantsSocket) webSocket.loop();
    scb_tick(&bridge, millis());
    keepSpeaking();
    keepFeeling();
    delay(1);
}
