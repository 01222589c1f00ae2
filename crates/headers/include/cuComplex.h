// Complex numbers as pairs: `x` is the real part.
#pragma once

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

// Quotients and magnitudes are scaled first, so that no square overflows.
#define __COMPLEX(C, real, f)                                                                                          \
    __BOTH inline C make_##C(real x, real y) { return {x, y}; }                                                        \
    __BOTH inline real cuCreal##f(C a) { return a.x; }                                                                 \
    __BOTH inline real cuCimag##f(C a) { return a.y; }                                                                 \
    __BOTH inline C cuConj##f(C a) { return {a.x, -a.y}; }                                                             \
    __BOTH inline C cuCadd##f(C a, C b) { return {a.x + b.x, a.y + b.y}; }                                             \
    __BOTH inline C cuCsub##f(C a, C b) { return {a.x - b.x, a.y - b.y}; }                                             \
    __BOTH inline C cuCmul##f(C a, C b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }                     \
    __BOTH inline C cuCfma##f(C a, C b, C c) { return {a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x}; }    \
    __BOTH inline C cuCdiv##f(C a, C b) {                                                                              \
        real scale = 1 / (fabs(b.x) + fabs(b.y));                                                                      \
        C top = {a.x * scale, a.y * scale}, bottom = {b.x * scale, b.y * scale};                                       \
        C product = cuCmul##f(top, cuConj##f(bottom));                                                                 \
        real inverse = 1 / (bottom.x * bottom.x + bottom.y * bottom.y);                                                \
        return {product.x * inverse, product.y * inverse};                                                             \
    }                                                                                                                  \
    __BOTH inline real cuCabs##f(C a) {                                                                                \
        real large = fmax(fabs(a.x), fabs(a.y)), ratio = fmin(fabs(a.x), fabs(a.y)) / large;                           \
        return ratio == ratio && !isnan(a.x + a.y) ? large * sqrt(1 + ratio * ratio) : fabs(a.x) + fabs(a.y);          \
    }
__COMPLEX(cuFloatComplex, float, f)
__COMPLEX(cuDoubleComplex, double, )
#undef __COMPLEX

__BOTH inline cuComplex make_cuComplex(float x, float y) { return {x, y}; }
__BOTH inline cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) { return {a.x, a.y}; }
__BOTH inline cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) { return {(float)a.x, (float)a.y}; }
