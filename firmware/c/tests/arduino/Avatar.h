// Stands for M5Stack_Avatar 0.10.0.
#pragma once
#include <M5Unified.h>

namespace m5avatar {
enum class Expression { Angry, Doubt, Happy, Neutral, Sad, Sleepy };

struct Avatar {
    void init();
    void setExpression(Expression face);
    void setLeftGaze(float down, float across);
    void setRightGaze(float down, float across);
    void setMouthOpenRatio(float open);
    void setSpeechFont(const lgfx::IFont *font);
    void setSpeechText(const char *text);
};
} // namespace m5avatar
