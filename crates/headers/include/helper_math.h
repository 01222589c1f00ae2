// Arithmetic on `float2` to `uint4`, one component at a time, as in the CUDA samples.
#pragma once

typedef unsigned int uint;
typedef unsigned short ushort;

// `F` applied to each component's name, joined with `join`.
#define __EACH_2(F, join, ...) F(x, __VA_ARGS__) join() F(y, __VA_ARGS__)
#define __EACH_3(F, join, ...) __EACH_2(F, join, __VA_ARGS__) join() F(z, __VA_ARGS__)
#define __EACH_4(F, join, ...) __EACH_3(F, join, __VA_ARGS__) join() F(w, __VA_ARGS__)
#define __COMMA() ,
#define __PLUS() +
#define __MAKE(T, N, F, ...) { return make_##T##N(__EACH_##N(F, __COMMA, __VA_ARGS__)); }

#define __ALIKE(c, value) value
#define __UNARY(c, f) f(a.c)
#define __BINARY(c, f) f(a.c, b.c)
#define __BOTH_VECTORS(c, op) a.c op b.c
#define __LEFT_VECTOR(c, op) a.c op b
#define __RIGHT_VECTOR(c, op) a op b.c
#define __CLAMPED(c, low, high) clamp(a.c, low, high)
#define __CLAMPED_EACH(c, low, high) clamp(a.c, low.c, high.c)
#define __SMOOTHED(c, t) smoothstep(a.c, b.c, t.c)

#define __OPERATOR(T, N, op)                                                                                           \
    __BOTH inline T##N operator op(T##N a, T##N b) __MAKE(T, N, __BOTH_VECTORS, op)                                    \
    __BOTH inline T##N operator op(T##N a, T b) __MAKE(T, N, __LEFT_VECTOR, op)                                        \
    __BOTH inline T##N operator op(T a, T##N b) __MAKE(T, N, __RIGHT_VECTOR, op)                                       \
    __BOTH inline void operator op##=(T##N &a, T##N b) { a = a op b; }                                                 \
    __BOTH inline void operator op##=(T##N &a, T b) { a = a op b; }

#define __ANY_VECTOR(T, N, least, greatest)                                                                            \
    __BOTH inline T##N make_##T##N(T all) __MAKE(T, N, __ALIKE, all)                                                   \
    __OPERATOR(T, N, +) __OPERATOR(T, N, -) __OPERATOR(T, N, *)                                                        \
    __BOTH inline T##N least(T##N a, T##N b) __MAKE(T, N, __BINARY, least)                                             \
    __BOTH inline T##N greatest(T##N a, T##N b) __MAKE(T, N, __BINARY, greatest)                                       \
    __BOTH inline T##N clamp(T##N a, T low, T high) __MAKE(T, N, __CLAMPED, low, high)                                 \
    __BOTH inline T##N clamp(T##N a, T##N low, T##N high) __MAKE(T, N, __CLAMPED_EACH, low, high)                      \
    __BOTH inline T dot(T##N a, T##N b) { return __EACH_##N(__BOTH_VECTORS, __PLUS, *); }

#define __VECTORS_OF(N)                                                                                                \
    __ANY_VECTOR(float, N, fminf, fmaxf) __ANY_VECTOR(int, N, min, max) __ANY_VECTOR(uint, N, min, max)                \
    __OPERATOR(float, N, /)                                                                                            \
    __BOTH inline float##N make_float##N(int##N a) __MAKE(float, N, __UNARY, float)                                    \
    __BOTH inline float##N make_float##N(uint##N a) __MAKE(float, N, __UNARY, float)                                   \
    __BOTH inline int##N make_int##N(float##N a) __MAKE(int, N, __UNARY, int)                                          \
    __BOTH inline int##N make_int##N(uint##N a) __MAKE(int, N, __UNARY, int)                                           \
    __BOTH inline uint##N make_uint##N(int##N a) __MAKE(uint, N, __UNARY, uint)                                        \
    __BOTH inline int##N operator-(int##N a) __MAKE(int, N, __UNARY, -)                                                \
    __BOTH inline int##N abs(int##N a) __MAKE(int, N, __UNARY, abs)                                                    \
    __BOTH inline float##N operator-(float##N a) __MAKE(float, N, __UNARY, -)                                          \
    __BOTH inline float##N fabs(float##N a) __MAKE(float, N, __UNARY, fabsf)                                           \
    __BOTH inline float##N floorf(float##N a) __MAKE(float, N, __UNARY, floorf)                                        \
    __BOTH inline float##N fracf(float##N a) __MAKE(float, N, __UNARY, fracf)                                          \
    __BOTH inline float##N fmodf(float##N a, float##N b) __MAKE(float, N, __BINARY, fmodf)                             \
    __BOTH inline float##N smoothstep(float##N a, float##N b, float##N t) __MAKE(float, N, __SMOOTHED, t)              \
    __BOTH inline float##N lerp(float##N a, float##N b, float t) { return a + t * (b - a); }                           \
    __BOTH inline float length(float##N a) { return sqrtf(dot(a, a)); }                                                \
    __BOTH inline float##N normalize(float##N a) { return a * rsqrtf(dot(a, a)); }

#define __RESIZING(T)                                                                                                  \
    __BOTH inline T##2 make_##T##2(T##3 a) { return make_##T##2(a.x, a.y); }                                           \
    __BOTH inline T##3 make_##T##3(T##4 a) { return make_##T##3(a.x, a.y, a.z); }                                      \
    __BOTH inline T##3 make_##T##3(T##2 a, T z = 0) { return make_##T##3(a.x, a.y, z); }                               \
    __BOTH inline T##4 make_##T##4(T##3 a, T w = 0) { return make_##T##4(a.x, a.y, a.z, w); }

__BOTH inline float clamp(float a, float low, float high) { return fmaxf(low, fminf(a, high)); }
__BOTH inline int clamp(int a, int low, int high) { return max(low, min(a, high)); }
__BOTH inline uint clamp(uint a, uint low, uint high) { return max(low, min(a, high)); }
__BOTH inline float fracf(float a) { return a - floorf(a); }
__BOTH inline float lerp(float a, float b, float t) { return a + t * (b - a); }
__BOTH inline float smoothstep(float a, float b, float t) {
    float along = clamp((t - a) / (b - a), 0.0f, 1.0f);
    return along * along * (3 - 2 * along);
}

__VECTORS_OF(2) __VECTORS_OF(3) __VECTORS_OF(4)
__RESIZING(float) __RESIZING(int) __RESIZING(uint)

__BOTH inline float3 cross(float3 a, float3 b) {
    return make_float3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
__BOTH inline float3 reflect(float3 ray, float3 normal) { return ray - 2.0f * normal * dot(normal, ray); }
