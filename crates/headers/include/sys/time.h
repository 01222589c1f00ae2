#pragma once

#include <time.h>

struct timezone {
    int tz_minuteswest, tz_dsttime;
};

inline int gettimeofday(timeval *now, void *) {
    long us = __lanelab_now() / 1000;
    now->tv_sec = us / 1000000;
    now->tv_usec = us % 1000000;
    return 0;
}

#define timersub(end, start, difference)                                                                  \
    do {                                                                                                  \
        long __us = ((end)->tv_sec - (start)->tv_sec) * 1000000 + (end)->tv_usec - (start)->tv_usec;      \
        (difference)->tv_usec = (__us % 1000000 + 1000000) % 1000000;                                     \
        (difference)->tv_sec = (__us - (difference)->tv_usec) / 1000000;                                  \
    } while (0)
