// Integer intrinsics, conversions with a rounding mode, and arithmetic that rounds in one direction.
#include <cstdio>

__global__ void integers(int a, int b, unsigned u, unsigned v) {
    printf("mul24 %d %u, sad %u %u, hadd %d %d %u %u\n", __mul24(a, b), __umul24(u, v), __sad(a, b, 5), __usad(u, v, 5),
           __hadd(a, b), __rhadd(a, b), __uhadd(u, v), __urhadd(u, v));
    printf("byte_perm %08x %08x\n", __byte_perm(u, v, 0x5140), __byte_perm(u, v, 0xfb73));
    printf("funnel %08x %08x %08x %08x %08x\n", __funnelshift_l(u, v, 36), __funnelshift_lc(u, v, 36), __funnelshift_r(u, v, 36),
           __funnelshift_rc(u, v, 36), __funnelshift_l(u, v, 0));
    printf("dp4a %d %u, fns %u %u %u\n", __dp4a(a, b, 1), __dp4a(u, v, 1u), __fns(u, 3, 2), __fns(u, 20, -3), __fns(u, 30, 9));
    printf("min and max %u %u %lld %.1f\n", min(a, u), max(a, u), min((long long)a, 5ll), max(1.5f, 2.5));
}

__global__ void rounding(int odd, long long wide, double third, float x, float y, float nan) {
    printf("int %.1f %.1f %.1f %.1f\n", __int2float_rn(odd), __int2float_rz(odd), __int2float_ru(odd), __int2float_rd(odd));
    printf("long %.1f %.1f %.1f\n", __ll2float_rz(wide), __ll2float_ru(wide), __ll2double_ru(wide));
    printf("double %a %a %a %a\n", __double2float_rn(third), __double2float_rz(third), __double2float_ru(third), __double2float_rd(third));
    printf("add %a %a %a\n", __fadd_rz(x, y), __fadd_ru(x, y), __fadd_rd(x, y));
    printf("tiny %a %a\n", __fadd_ru(x, y * 1e-30f), __fsub_rd(x, y * y * 1e-30f));
    printf("mul %a %a %a\n", __fmul_rz(x, y), __fmul_ru(x, y), __fmul_rd(x, y));
    printf("div %a %a %a\n", __fdiv_rz(x, y), __fdiv_ru(x, y), __fdiv_rd(x, y));
    printf("sqrt %a %a, rcp %a\n", __fsqrt_rd(x), __fsqrt_ru(x), __frcp_rn(x));
    printf("halves %08x %08x %f\n", __double2hiint(third), __double2loint(third), __hiloint2double(0x40090000, 0));
    printf("to integer %d %lld %u %ld %lld\n", __double2int_rn(third * 7.5), __float2ll_rd(y), __float2uint_ru(x), lrintf(x), llround(third * 7.5));
    printf("saturate %.1f %.1f\n", __saturatef(nan), __saturatef(y));
    int exponent;
    float whole, mantissa = frexpf(x * 100, &exponent), part = modff(y * 10, &whole);
    printf("frexp %a %d, modf %.4f %.1f, ldexp %a, next %a\n", mantissa, exponent, part, whole, ldexpf(x, -140), nextafterf(x, 0));
    printf("sinpi %.6f cospi %.6f norm %.5f cdf %.5f erfinv %.5f rcbrt %.5f\n", sinpif(x), cospif(x), norm3df(x, y, 2), normcdff(y), erfinvf(y), rcbrtf(x));
}

int main() {
    integers<<<1, 1>>>(-12345678, 87654321, 0x89abcdefu, 0x12345677u);
    rounding<<<1, 1>>>(-16777219, (1ll << 60) + 1, -1.0 / 3, 1.7f, -0.3f, NAN);
    cudaDeviceSynchronize();
}
