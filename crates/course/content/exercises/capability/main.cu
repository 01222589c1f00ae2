#include <cstdio>

int main() {
    cudaDeviceProp p;
    cudaGetDeviceProperties(&p, 0);
    printf("%s\n", p.name);
    printf("compute capability: %d.%d\n", p.major, p.minor);

    int version;
    cudaRuntimeGetVersion(&version);
    printf("toolkit:            %d.%d\n", version / 1000, version % 1000 / 10);
}
