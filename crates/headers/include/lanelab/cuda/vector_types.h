#pragma once

#define __VECTORS(name, T)                                                                    \
    struct name##1 { T x; };                                                                  \
    struct alignas(2 * sizeof(T)) name##2 { T x, y; };                                        \
    struct name##3 { T x, y, z; };                                                            \
    struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };             \
    __BOTH inline name##1 make_##name##1(T x) { return {x}; }                                 \
    __BOTH inline name##2 make_##name##2(T x, T y) { return {x, y}; }                         \
    __BOTH inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                 \
    __BOTH inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
__VECTORS(char, signed char)
__VECTORS(uchar, unsigned char)
__VECTORS(short, short)
__VECTORS(ushort, unsigned short)
__VECTORS(int, int)
__VECTORS(uint, unsigned)
__VECTORS(long, long)
__VECTORS(ulong, unsigned long)
__VECTORS(longlong, long long)
__VECTORS(ulonglong, unsigned long long)
__VECTORS(float, float)
__VECTORS(double, double)
#undef __VECTORS

struct dim3 {
    unsigned x, y, z;
    __BOTH constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    __BOTH constexpr dim3(uint3 shape) : x(shape.x), y(shape.y), z(shape.z) {}
    __BOTH constexpr operator uint3() const { return uint3{x, y, z}; }
};
