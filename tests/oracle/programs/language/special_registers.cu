// Inline PTX that reads the lane masks, the thread's indices and the clock; and an enum from braces.
#include <cstdio>

#define READ(name) ({ unsigned value; asm volatile("mov.u32 %0, %%" name ";" : "=r"(value)); value; })

enum class Shade : unsigned char { Dark, Light };

__global__ void masks(Shade shade) {
    unsigned long long before, after;
    asm volatile("mov.u64 %0, %%clock64;" : "=l"(before));
    unsigned lane = READ("laneid");
    asm volatile("mov.u64 %0, %%clock64;" : "=l"(after));
    if (lane % 31 == 0 || lane == 5)
        printf("tid %u,%u of %u: eq %08x lt %08x le %08x gt %08x ge %08x, clock ran %d, shade %d\n", READ("tid.x"),
               READ("tid.y"), READ("ntid.x"), READ("lanemask_eq"), READ("lanemask_lt"), READ("lanemask_le"),
               READ("lanemask_gt"), READ("lanemask_ge"), after >= before, (int)shade);
}

int main() {
    masks<<<1, dim3(8, 4)>>>(Shade{1});
    cudaDeviceSynchronize();
}
