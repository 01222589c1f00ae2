// The stopwatch of the CUDA samples. Times are in milliseconds.
#pragma once
#include <ctime>

class StopWatchInterface {
    double started_ = 0, total_ = 0;
    int laps_ = 0;
    bool running_ = false;

    static double now() {
        timespec time;
        clock_gettime(CLOCK_MONOTONIC, &time);
        return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
    }

public:
    void start() { started_ = now(), running_ = true; }
    void stop() { total_ += now() - started_, running_ = false, ++laps_; }
    void reset() { started_ = now(), total_ = 0, laps_ = 0; }
    float getTime() { return running_ ? total_ + now() - started_ : total_; }
    float getAverageTime() { return laps_ > 0 ? total_ / laps_ : 0; }
};

inline bool sdkCreateTimer(StopWatchInterface **timer) { return *timer = new StopWatchInterface(), true; }
inline bool sdkDeleteTimer(StopWatchInterface **timer) { return delete *timer, *timer = nullptr, true; }
inline bool sdkStartTimer(StopWatchInterface **timer) { return *timer ? (*timer)->start() : void(), true; }
inline bool sdkStopTimer(StopWatchInterface **timer) { return *timer ? (*timer)->stop() : void(), true; }
inline bool sdkResetTimer(StopWatchInterface **timer) { return *timer ? (*timer)->reset() : void(), true; }
inline float sdkGetTimerValue(StopWatchInterface **timer) { return *timer ? (*timer)->getTime() : 0; }
inline float sdkGetAverageTimerValue(StopWatchInterface **timer) { return *timer ? (*timer)->getAverageTime() : 0; }
