// cuRAND's device API, for its default generator and for Philox.
#pragma once

#include <curand.h>
#include <lanelab/curand/philox.h>
#include <lanelab/curand/xorwow.h>

// Each is in (0, 1].
__device__ inline float __unit_float(unsigned word) { return word / 4294967296.0f + 1 / 8589934592.0f; }

template <class State> __device__ double __unit_double(State *state) {
    unsigned long long low = curand(state), high = curand(state);
    return ((low ^ high << 21) + 0.5) / 9007199254740992.0;
}

template <class State> __device__ float curand_uniform(State *state) { return __unit_float(curand(state)); }
__device__ inline double curand_uniform_double(curandState *state) { return __unit_double(state); }
__device__ inline double curand_uniform_double(curandStatePhilox4_32_10 *state) {
    return (curand(state) + 1.0) / 4294967296.0;
}

__device__ inline float4 curand_uniform4(curandStatePhilox4_32_10 *state) {
    uint4 words = curand4(state);
    return make_float4(__unit_float(words.x), __unit_float(words.y), __unit_float(words.z), __unit_float(words.w));
}

// The Box-Muller transform makes two at a time.
template <class State> __device__ float2 curand_normal2(State *state) {
    float radius = sqrtf(-2 * logf(curand_uniform(state))), angle = (float)(2 * M_PI) * curand_uniform(state);
    return make_float2(radius * __sinf(angle), radius * __cosf(angle));
}

template <class State> __device__ double2 curand_normal2_double(State *state) {
    double radius = sqrt(-2 * log(__unit_double(state))), half_turns = 2 * __unit_double(state);
    return make_double2(radius * sinpi(half_turns), radius * cospi(half_turns));
}

__device__ inline float4 curand_normal4(curandStatePhilox4_32_10 *state) {
    float2 first = curand_normal2(state), second = curand_normal2(state);
    return make_float4(first.x, first.y, second.x, second.y);
}

#define __NORMALS(real, suffix)                                                                        \
    template <class State> __device__ real curand_normal##suffix(State *state) {                       \
        state->boxmuller_flag##suffix = !state->boxmuller_flag##suffix;                                \
        if (!state->boxmuller_flag##suffix) return state->boxmuller_extra##suffix;                     \
        real##2 pair = curand_normal2##suffix(state);                                                  \
        state->boxmuller_extra##suffix = pair.y;                                                       \
        return pair.x;                                                                                 \
    }                                                                                                  \
    template <class State> __device__ real curand_log_normal##suffix(State *state, real mean, real deviation) { \
        return exp(mean + deviation * curand_normal##suffix(state));                                   \
    }
__NORMALS(float, )
__NORMALS(double, _double)
#undef __NORMALS

__device__ unsigned curand_poisson(void *state, double mean) __UNSUPPORTED("curand_poisson");
