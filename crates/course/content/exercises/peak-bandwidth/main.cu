#include <cstdio>

int main() {
    int khz = 0, bits = 0;
    cudaDeviceGetAttribute(&khz, cudaDevAttrMemoryClockRate, 0);
    cudaDeviceGetAttribute(&bits, cudaDevAttrGlobalMemoryBusWidth, 0);
    printf("memory clock: %d MHz\n", khz / 1000);
    printf("bus width:    %d bits\n", bits);

    double bytes_per_second = 2.0 * khz * 1000 * bits / 8;
    printf("peak:         %d GB/s\n", int(bytes_per_second / 1e9));

    // c[i] = a[i] + b[i] reads two floats and writes one.
    double bytes = 3.0 * sizeof(float) * (1 << 24);
    printf("adding two vectors of 2^24 floats takes at least %.0f us\n", bytes / bytes_per_second * 1e6);
}
