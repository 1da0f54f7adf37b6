// Stands for M5Unified 0.2.14.
#pragma once
#include <cstdint>

namespace lgfx {
struct IFont {};
} // namespace lgfx
namespace fonts {
extern const lgfx::IFont lgfxJapanGothic_12;
}

extern struct M5Board {
    void begin();
    void update();
    struct Loudspeaker {
        bool tone(float hertz, uint32_t ms);
        void stop();
    } Speaker;
    struct MotionSensor {
        bool isEnabled() const;
        bool getAccel(float *x, float *y, float *z);
    } Imu;
} M5;
