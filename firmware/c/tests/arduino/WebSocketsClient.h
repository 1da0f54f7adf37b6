// Stands for WebSockets 2.7.3.
#pragma once
#include <cstdint>
#include <functional>

enum WStype_t { WStype_CONNECTED, WStype_DISCONNECTED, WStype_TEXT };

struct WebSocketsClient {
    void begin(const char *host, uint16_t port, const char *path, const char *subprotocol);
    void onEvent(std::function<void(WStype_t, uint8_t *, size_t)> handler);
    void loop();
    bool sendTXT(const char *text, size_t length);
    void disconnect();
};
