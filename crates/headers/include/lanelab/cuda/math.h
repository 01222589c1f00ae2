// The mathematics that CUDA adds to C's.
#pragma once

#define __MIN_MAX(prefix, T)                           \
    __BOTH T prefix##min(T, T) __BUILTIN("math.min"); \
    __BOTH T prefix##max(T, T) __BUILTIN("math.max");
#define __MIXED_MIN_MAX(T, Other)                                \
    __BOTH inline T min(T a, Other b) { return min(a, (T)b); }   \
    __BOTH inline T min(Other a, T b) { return min((T)a, b); }   \
    __BOTH inline T max(T a, Other b) { return max(a, (T)b); }   \
    __BOTH inline T max(Other a, T b) { return max((T)a, b); }
#define __MIN_MAX_PAIR(T, Other) __MIN_MAX(, T) __MIN_MAX(, Other) __MIXED_MIN_MAX(T, Other)
__MIN_MAX_PAIR(unsigned, int)
__MIN_MAX_PAIR(unsigned long, long)
__MIN_MAX_PAIR(unsigned long long, long long)
__MIN_MAX_PAIR(double, float)
__MIN_MAX(u, unsigned)
__MIN_MAX(ll, long long)
__MIN_MAX(ull, unsigned long long)
#undef __MIN_MAX
#undef __MIXED_MIN_MAX
#undef __MIN_MAX_PAIR

__device__ float __sinf(float) __BUILTIN("math.fast_sin");
__device__ float __cosf(float) __BUILTIN("math.fast_cos");
__device__ float __tanf(float) __BUILTIN("math.fast_tan");
__device__ float __expf(float) __BUILTIN("math.fast_exp");
__device__ float __exp10f(float) __BUILTIN("math.fast_exp10");
__device__ float __logf(float) __BUILTIN("math.fast_log");
__device__ float __log2f(float) __BUILTIN("math.fast_log2");
__device__ float __log10f(float) __BUILTIN("math.fast_log10");
__device__ float __powf(float, float) __BUILTIN("math.fast_pow");
__device__ float __fdividef(float, float) __BUILTIN("math.fast_divide");
__device__ float __tanhf(float) __BUILTIN("math.tanh");
__device__ inline float fdividef(float x, float y) { return x / y; }
__device__ inline void __sincosf(float x, float *sine, float *cosine) { *sine = __sinf(x), *cosine = __cosf(x); }
__device__ inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }

// sin(pi * (x + quarter_turns / 2)), reduced exactly so that whole and half numbers give exact results.
__BOTH inline double __sin_pi(double x, int quarter_turns) {
    double halves = rint(2 * fmod(x, 2.0)), rest = M_PI * (fmod(x, 2.0) - halves / 2);
    int quadrant = (int)halves + quarter_turns;
    return (quadrant & 2 ? -1 : 1) * (quadrant & 1 ? cos(rest) : sin(rest)) + 0.0;
}

// Halley's method on erfc, which keeps its accuracy in the tail.
__BOTH inline double __inverse_erfc(double y) {
    if (!(y > 0 && y < 2)) return y == 0 ? HUGE_VAL : y == 2 ? -HUGE_VAL : NAN;
    double tail = fmin(y, 2 - y), x = sqrt(-log(tail) - 0.5 * log1p(-M_PI * log(tail)) * (1 - tail));
    for (int step = 0; step < 6; step++) {
        double error = (erfc(x) - tail) / (M_2_SQRTPI * exp(-x * x));
        x += error / (1 - x * error);
    }
    return y > 1 ? -x : x;
}

// One step of Newton's method restores the digits that `1 - y` loses.
__BOTH inline double __inverse_erf(double y) {
    double x = copysign(__inverse_erfc(1 - fabs(y)), y);
    return fabs(y) < 0.5 ? x - (erf(x) - y) / (M_2_SQRTPI * exp(-x * x)) : x;
}

#define __EXTRA_MATH(real, f)                                                                                     \
    __BOTH inline real sinpi##f(real x) { return __sin_pi(x, 0); }                                                \
    __BOTH inline real cospi##f(real x) { return __sin_pi(x, 1); }                                                \
    __BOTH inline void sincospi##f(real x, real *sine, real *cosine) { *sine = sinpi(x), *cosine = cospi(x); }    \
    __BOTH inline real rcbrt##f(real x) { return 1 / cbrt(x); }                                                   \
    __BOTH inline real erfinv##f(real y) { return __inverse_erf(y); }                                             \
    __BOTH inline real erfcinv##f(real y) { return __inverse_erfc(y); }                                           \
    __BOTH inline real normcdf##f(real x) { return erfc(-x * M_SQRT1_2) / 2; }                                    \
    __BOTH inline real normcdfinv##f(real y) { return -M_SQRT2 * __inverse_erfc(2.0 * y); }                       \
    __device__ inline real rhypot##f(real x, real y) { return 1 / hypot(x, y); }                                  \
    __device__ inline real norm3d##f(real x, real y, real z) { return hypot(hypot(x, y), z); }                    \
    __device__ inline real rnorm3d##f(real x, real y, real z) { return 1 / hypot(hypot(x, y), z); }               \
    __device__ inline real norm4d##f(real x, real y, real z, real w) { return hypot(hypot(x, y), hypot(z, w)); }
__EXTRA_MATH(double, )
__EXTRA_MATH(float, f)
#undef __EXTRA_MATH
