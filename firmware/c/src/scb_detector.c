/* Finds a shake in an accelerometer's readings, which it first puts on an even grid. */
#include <string.h>

#include "scb_private.h"

/* In cm/s^2, summed over the axes, against the oldest of `recent`. */
#define PEAK_CHANGE 1600
#define PEAKS 3
#define NEAREST_PEAK_MS 100u
#define FURTHEST_PEAK_MS 1000u
#define FOLLOW_MS 1000u
#define REST_MS 3000u
/* Across a longer gap, the samples in between would be made up. */
#define GAP_MS 250u
/* Fewer are too little to compare with another robot's. */
#define FEWEST_SAMPLES 20

enum { WATCHING, FOLLOWING, RESTING };

/* So that three squares fit in 32 bits. It is twice what a 16 g sensor can report. */
static int16_t clamped(int32_t value) {
    return (int16_t)(value > INT16_MAX ? INT16_MAX : value < -INT16_MAX ? -INT16_MAX : value);
}

/* The root is found bit by bit, since the core links no maths library. */
static uint16_t magnitude(const int16_t axes[3]) {
    uint32_t square = 0, root = 0;
    for (int i = 0; i < 3; i++) square += (uint32_t)((int32_t)axes[i] * axes[i]);
    for (uint32_t bit = 0x8000; bit > 0; bit >>= 1) {
        if ((root | bit) * (root | bit) <= square) root |= bit;
    }
    return (uint16_t)root;
}

static int32_t change(const int16_t from[3], const int16_t to[3]) {
    int32_t sum = 0;
    for (int i = 0; i < 3; i++) sum += to[i] > from[i] ? (int32_t)to[i] - from[i] : (int32_t)from[i] - to[i];
    return sum;
}

static void count_peak(scb_detector *detector) {
    uint32_t since_ms = detector->sampled_at - detector->peak_at;
    if (detector->peaks > 0 && since_ms <= NEAREST_PEAK_MS) return;
    if (since_ms > FURTHEST_PEAK_MS) detector->peaks = 0;
    detector->peak_at = detector->sampled_at;
    if (++detector->peaks == PEAKS) detector->phase = FOLLOWING;
}

static void add_sample(scb_detector *detector, const int16_t axes[3]) {
    const size_t recent_count = sizeof detector->recent / sizeof *detector->recent;
    int16_t *oldest = detector->recent[detector->oldest];
    if (detector->phase == WATCHING && detector->count >= recent_count && change(oldest, axes) >= PEAK_CHANGE) {
        count_peak(detector);
    }
    memcpy(oldest, axes, sizeof *detector->recent);
    detector->oldest = (uint8_t)((detector->oldest + 1u) % recent_count);

    if (detector->count == SCB_SHAKE_SAMPLES) {
        memmove(detector->samples, detector->samples + 1, --detector->count * sizeof *detector->samples);
    }
    detector->samples[detector->count++] = magnitude(axes);
}

static void add_reading(scb_detector *detector, const int16_t reading[3], uint32_t now_ms) {
    uint32_t span_ms = now_ms - detector->read_at;
    if (detector->count == 0 || span_ms > GAP_MS) {
        detector->count = 0;
        detector->sampled_at = now_ms;
        add_sample(detector, reading);
    }
    while (now_ms - detector->sampled_at >= SCB_SHAKE_INTERVAL_MS) {
        detector->sampled_at += SCB_SHAKE_INTERVAL_MS;
        int32_t into_ms = (int32_t)(detector->sampled_at - detector->read_at);
        int16_t between[3] = {0};
        for (int i = 0; i < 3; i++) {
            int32_t from = detector->reading[i];
            between[i] = (int16_t)(from + (reading[i] - from) * into_ms / (int32_t)span_ms);
        }
        add_sample(detector, between);
    }
    memcpy(detector->reading, reading, sizeof detector->reading);
    detector->read_at = now_ms;
}

bool scb_feel(scb_client *client, scb_detector *detector, int32_t x, int32_t y, int32_t z, uint32_t now_ms) {
    const int16_t reading[3] = {clamped(x), clamped(y), clamped(z)};
    if (detector->phase == RESTING && now_ms - detector->rest_began >= REST_MS) detector->phase = WATCHING;
    add_reading(detector, reading, now_ms);
    if (detector->phase != FOLLOWING || now_ms - detector->peak_at < FOLLOW_MS) return false;

    detector->phase = RESTING;
    detector->rest_began = now_ms;
    detector->peaks = 0;
    if (detector->count < FEWEST_SAMPLES) return scb_shaken(client, now_ms - detector->peak_at) == SCB_OK;
    return scb_send_shake(client, now_ms - detector->sampled_at, detector->samples, detector->count) == SCB_OK;
}
