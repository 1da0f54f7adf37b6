// These headers declare only what the example calls, so that g++ can check it with no Arduino core.
// This one stands for the ESP32 core.
#pragma once
#include <cstddef>
#include <cstdint>

unsigned long millis();
void delay(uint32_t ms);
uint32_t esp_random();

struct String {
    String &operator=(const char *text);
    char operator[](unsigned index) const;
    unsigned length() const;
    String substring(unsigned from, unsigned to) const;
    const char *c_str() const;
};

extern struct SerialPort {
    void begin(unsigned long baud);
    size_t printf(const char *format, ...) __attribute__((format(printf, 2, 3)));
} Serial;
