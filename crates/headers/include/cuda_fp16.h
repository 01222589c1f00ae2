// 16-bit floats. A float has enough digits that computing in it and rounding again gives the correctly rounded half.
#pragma once

__BOTH inline float __widen_half(unsigned bits) {
    unsigned size = bits & 0x7fff;
    if (size > 0x7c00) return __float_from_bits(0x7fffffffu);
    float value = size == 0x7c00 ? INFINITY
                  : size < 0x400 ? size / 16777216.0f
                                 : __float_from_bits((size << 13) + (112 << 23));
    return bits & 0x8000 ? -value : value;
}

__BOTH inline unsigned short __narrow_to_half(float x) {
    if (isnan(x)) return 0x7fff;
    float size = fabsf(x);
    unsigned rebased = __bits_of(size) - (112 << 23);
    unsigned bits = size >= 65520 ? 0x7c00
                    : size < 1 / 16384.0f ? (unsigned)rintf(size * 16777216.0f)
                                          : (rebased + 0xfff + (rebased >> 13 & 1)) >> 13;
    return bits | (__bits_of(x) >> 16 & 0x8000);
}

// An inexact float is made odd, so that it never looks like a tie.
__BOTH inline unsigned short __narrow_to_half(double x) {
    float near = (float)x;
    unsigned bits = __bits_of(near);
    if (near != x && isfinite(near) && bits % 2 == 0) bits += fabs(near) < fabs(x) ? 1 : -1;
    return __narrow_to_half(__float_from_bits(bits));
}

struct __half {
    unsigned short __x;
    __half() = default;
    __BOTH __half(float x) : __x(__narrow_to_half(x)) {}
    template <class Number, class = typename __number<Number>::real>
    __BOTH __half(Number x) : __x(__narrow_to_half((double)x)) {}
    __BOTH operator float() const { return __widen_half(__x); }
};

struct alignas(4) __half2 {
    __half x, y;
    __half2() = default;
    __BOTH __half2(__half low, __half high) : x(low), y(high) {}
};

typedef __half half, __nv_half;
typedef __half2 half2, __nv_half2;

__BOTH inline unsigned short __half_as_ushort(half h) { return h.__x; }
__BOTH inline short __half_as_short(half h) { return h.__x; }

__BOTH inline half __ushort_as_half(unsigned short bits) {
    half h;
    h.__x = bits;
    return h;
}

__BOTH inline half __short_as_half(short bits) { return __ushort_as_half(bits); }
__BOTH inline float __half2float(half h) { return h; }
__BOTH inline half __float2half(float x) { return x; }
__BOTH inline half __float2half_rn(float x) { return x; }
__BOTH inline half __double2half(double x) { return x; }
__BOTH inline half __int2half_rn(int n) { return (float)n; }
__BOTH inline half __uint2half_rn(unsigned n) { return (float)n; }

__BOTH inline half __float2half_rz(float x) {
    half h = x;
    return __ushort_as_half(h.__x - (fabsf(h) > fabsf(x)));
}

__BOTH inline half __float2half_ru(float x) {
    half h = __float2half_rz(x);
    return __ushort_as_half(h.__x + (__half2float(h) < x));
}

__BOTH inline half __float2half_rd(float x) {
    half h = __float2half_rz(x);
    return __ushort_as_half(h.__x + (__half2float(h) > x));
}

__BOTH inline int __half2int_rn(half h) { return (int)rintf(h); }
__BOTH inline int __half2int_rz(half h) { return (int)truncf(h); }
__BOTH inline int __half2int_ru(half h) { return (int)ceilf(h); }
__BOTH inline int __half2int_rd(half h) { return (int)floorf(h); }

__BOTH inline half2 make_half2(half low, half high) { return half2(low, high); }
__BOTH inline half2 __halves2half2(half low, half high) { return half2(low, high); }
__BOTH inline half2 __half2half2(half h) { return half2(h, h); }
__BOTH inline half2 __float2half2_rn(float x) { return half2(x, x); }
__BOTH inline half2 __floats2half2_rn(float low, float high) { return half2(low, high); }
__BOTH inline half2 __float22half2_rn(float2 pair) { return half2(pair.x, pair.y); }
__BOTH inline float2 __half22float2(half2 pair) { return make_float2(pair.x, pair.y); }
__BOTH inline half __low2half(half2 pair) { return pair.x; }
__BOTH inline half __high2half(half2 pair) { return pair.y; }
__BOTH inline float __low2float(half2 pair) { return pair.x; }
__BOTH inline float __high2float(half2 pair) { return pair.y; }
__BOTH inline half2 __lowhigh2highlow(half2 pair) { return half2(pair.y, pair.x); }

#define __HALF_ARITHMETIC(op, assign, name, pair_name)                                             \
    __BOTH inline half name(half a, half b) { return (float)a op (float)b; }                       \
    __BOTH inline half2 pair_name(half2 a, half2 b) { return half2(name(a.x, b.x), name(a.y, b.y)); } \
    __BOTH inline half operator op(half a, half b) { return name(a, b); }                          \
    __BOTH inline half2 operator op(half2 a, half2 b) { return pair_name(a, b); }                  \
    __BOTH inline half &operator assign(half &a, half b) { return a = name(a, b); }                \
    __BOTH inline half2 &operator assign(half2 &a, half2 b) { return a = pair_name(a, b); }
__HALF_ARITHMETIC(+, +=, __hadd, __hadd2)
__HALF_ARITHMETIC(-, -=, __hsub, __hsub2)
__HALF_ARITHMETIC(*, *=, __hmul, __hmul2)
__HALF_ARITHMETIC(/, /=, __hdiv, __h2div)
#undef __HALF_ARITHMETIC

__BOTH inline half __hfma(half a, half b, half c) { return (double)(float)a * (float)b + (float)c; }
__BOTH inline half2 __hfma2(half2 a, half2 b, half2 c) { return half2(__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)); }
__BOTH inline half __hmax(half a, half b) { return fmaxf(a, b); }
__BOTH inline half __hmin(half a, half b) { return fminf(a, b); }
__BOTH inline half2 __hmax2(half2 a, half2 b) { return half2(__hmax(a.x, b.x), __hmax(a.y, b.y)); }
__BOTH inline half2 __hmin2(half2 a, half2 b) { return half2(__hmin(a.x, b.x), __hmin(a.y, b.y)); }
__BOTH inline bool __hisnan(half h) { return isnan((float)h); }
__BOTH inline int __hisinf(half h) { return !isinf((float)h) ? 0 : (float)h < 0 ? -1 : 1; }

#define __HALF_COMPARISON(op, name)                                            \
    __BOTH inline bool name(half a, half b) { return (float)a op (float)b; }   \
    __BOTH inline bool operator op(half a, half b) { return name(a, b); }
__HALF_COMPARISON(==, __heq)
__HALF_COMPARISON(<, __hlt)
__HALF_COMPARISON(<=, __hle)
__HALF_COMPARISON(>, __hgt)
__HALF_COMPARISON(>=, __hge)
#undef __HALF_COMPARISON
__BOTH inline bool __hne(half a, half b) { return a < b || a > b; }
__BOTH inline bool operator!=(half a, half b) { return !(a == b); }

#define __HALF_FUNCTION(name, pair_name, of_float)                \
    __BOTH inline half name(half h) { return of_float((float)h); } \
    __BOTH inline half2 pair_name(half2 pair) { return half2(name(pair.x), name(pair.y)); }
__HALF_FUNCTION(__hneg, __hneg2, -)
__HALF_FUNCTION(__habs, __habs2, fabsf)
__HALF_FUNCTION(hrcp, h2rcp, 1 /)
__HALF_FUNCTION(hsqrt, h2sqrt, sqrtf)
__HALF_FUNCTION(hrsqrt, h2rsqrt, rsqrtf)
__HALF_FUNCTION(hexp, h2exp, expf)
__HALF_FUNCTION(hexp2, h2exp2, exp2f)
__HALF_FUNCTION(hlog, h2log, logf)
__HALF_FUNCTION(hlog2, h2log2, log2f)
__HALF_FUNCTION(hsin, h2sin, sinf)
__HALF_FUNCTION(hcos, h2cos, cosf)
__HALF_FUNCTION(htanh, h2tanh, tanhf)
__HALF_FUNCTION(hfloor, h2floor, floorf)
__HALF_FUNCTION(hceil, h2ceil, ceilf)
__HALF_FUNCTION(htrunc, h2trunc, truncf)
__HALF_FUNCTION(hrint, h2rint, rintf)
#undef __HALF_FUNCTION
__BOTH inline half operator-(half h) { return __hneg(h); }
__BOTH inline half2 operator-(half2 pair) { return __hneg2(pair); }

#define __HALF_SHUFFLE(name, Lane)                                                     \
    __device__ inline half name(unsigned mask, half h, Lane lane, int width = 32) {    \
        return __ushort_as_half(name(mask, (unsigned)h.__x, lane, width));             \
    }
__HALF_SHUFFLE(__shfl_sync, int)
__HALF_SHUFFLE(__shfl_up_sync, unsigned)
__HALF_SHUFFLE(__shfl_down_sync, unsigned)
__HALF_SHUFFLE(__shfl_xor_sync, int)
#undef __HALF_SHUFFLE

__device__ inline half atomicAdd(half *total, half h) {
    unsigned short seen = 0, expected;
    do {
        expected = seen;
        seen = atomicCAS(&total->__x, expected, (__ushort_as_half(expected) + h).__x);
    } while (seen != expected);
    return __ushort_as_half(seen);
}

__device__ inline half2 atomicAdd(half2 *total, half2 pair) {
    return half2(atomicAdd(&total->x, pair.x), atomicAdd(&total->y, pair.y));
}
