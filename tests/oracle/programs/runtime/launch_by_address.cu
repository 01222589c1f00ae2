// cudaLaunchKernel takes one pointer for each parameter, structs included.
#include <cstdio>

struct Range { char step; double ends[2]; };

__global__ void show(short tag, Range range, dim3 shape, const char *none) {
    printf("%d: %d from %.1f to %.1f, %u %u %u, %d\n", tag, range.step, range.ends[0], range.ends[1], shape.x, shape.y, shape.z, !none);
}

int main() {
    short tag = -7;
    Range range = {3, {0.5, 9.5}};
    dim3 shape(4, 5);
    const char *none = nullptr;
    void *args[] = {&tag, &range, &shape, &none};
    cudaLaunchKernel(show, 1, 1, args);
    tag = 8;
    cudaLaunchCooperativeKernel((void *)show, 1, 1, args);
    cudaDeviceSynchronize();
}
