#include <cstdio>

__global__ void compare(float a, float c, float angle) {
    printf("separate: %.0f\n", __fmul_rn(a, a) + c);
    printf("fused: %.0f\n", fmaf(a, a, c));
    printf("sinf %.4f, __sinf %.4f\n", sinf(angle), __sinf(angle));
}

int main() {
    compare<<<1, 1>>>(4097.0f, -16785408.0f, 1.0f);
    cudaDeviceSynchronize();
}
