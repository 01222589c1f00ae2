// What WGSL rejects in a constant expression, and names that it reserves.
#include <cfloat>
#include <climits>
#include <cmath>

__device__ int min(int loop, int ref, int let) { return loop < ref ? loop : let; }

__global__ void fn(float *f32, int *i32, bool active) {
    int var = threadIdx.x, select = INT_MIN, array = 1 << 31;
    f32[0] = INFINITY;
    f32[1] = -FLT_MAX;
    f32[2] = logf(0.0f);
    f32[3] = -0.0f;
    f32[4] = FLT_MAX * 2;
    i32[0] = select + var;
    i32[1] = array | -1 << var;
    i32[2] = min(var < 1, var > 2, active);
    i32[3] = var < 1 ? var > -1 : var >> 1;
    i32[4] = isnan(NAN + var) + - -var;
    if (!active) i32[5] = var / (blockDim.x - 1);
}

int main() {
    float *floats;
    int *ints;
    cudaMalloc(&floats, 8 * sizeof(float));
    cudaMalloc(&ints, 8 * sizeof(int));
    fn<<<1, 1>>>(floats, ints, true);
    return cudaDeviceSynchronize();
}
