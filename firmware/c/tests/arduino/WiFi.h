// Stands for the ESP32 core's.
#pragma once

enum wl_status_t { WL_CONNECTED };

extern struct WiFiRadio {
    wl_status_t begin(const char *name, const char *password);
    wl_status_t status();
} WiFi;
