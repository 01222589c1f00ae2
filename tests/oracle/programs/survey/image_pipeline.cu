// Greyscale, blur, Sobel edges and histogram equalisation of a picture kept in a PPM file.
#include <cstdio>
#include <cstdlib>
#include <cstdint>
#include <string>
#include "common/timer.h"

using byte = unsigned char;
const int BLUR_SIZE = 1, LEVELS = 256;

struct Image {
    int width = 0, height = 0;
    uchar3* pixels = nullptr;
    size_t count() const { return size_t(width) * height; }
};

void writeTestPicture(FILE* f, int w, int h) {
    fprintf(f, "P6\n%d %d\n255\n", w, h);
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++) {
            bool disc = (x - 40) * (x - 40) + 2 * (y - 22) * (y - 22) < 500;
            byte rgb[3] = {byte(disc ? 220 : x), byte(disc ? 180 : y * 2), byte(rand() % 32)};
            fwrite(rgb, 1, 3, f);
        }
}

bool readPicture(FILE* f, Image& image) {
    char magic[3];
    int depth;
    if (fscanf(f, "%2s %d %d %d", magic, &image.width, &image.height, &depth) != 4 || strcmp(magic, "P6")) return false;
    fgetc(f);
    image.pixels = static_cast<uchar3*>(malloc(image.count() * sizeof(uchar3)));
    return fread(image.pixels, sizeof(uchar3), image.count(), f) == image.count();
}

#define PIXEL_OR_RETURN                                   \
    const int col = blockIdx.x * blockDim.x + threadIdx.x; \
    const int row = blockIdx.y * blockDim.y + threadIdx.y; \
    if (col >= w || row >= h) return

__device__ inline int clampTo(int v, int size) { return min(max(v, 0), size - 1); }

__global__ void toGrey(const uchar3* const rgb, byte* const grey, int w, int h) {
    PIXEL_OR_RETURN;
    uchar3 p = rgb[row * w + col];
    grey[row * w + col] = (77 * p.x + 150 * p.y + 29 * p.z) >> 8;
}

__global__ void blur(const byte* in, byte* out, int w, int h) {
    PIXEL_OR_RETURN;
    int sum = 0, pixels = 0;
    for (int r = row - BLUR_SIZE; r < row + BLUR_SIZE + 1; ++r)
        for (int c = col - BLUR_SIZE; c < col + BLUR_SIZE + 1; ++c)
            if (r > -1 && r < h && c > -1 && c < w) { sum += in[r * w + c]; ++pixels; }
    out[row * w + col] = (unsigned char)__float2int_rn((float)sum / pixels);
}

__device__ const signed char SOBEL[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
__device__ unsigned int d_histogram[LEVELS];

__global__ void sobel(const byte* in, byte* out, int w, int h) {
    PIXEL_OR_RETURN;
    int gx = 0, gy = 0;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            int v = in[clampTo(row + i - 1, h) * w + clampTo(col + j - 1, w)];
            gx += v * SOBEL[i][j];
            gy += v * SOBEL[j][i];
        }
    byte edge = fminf(255.f, roundf(sqrtf(gx * gx + gy * gy)));
    atomicInc(&d_histogram[out[row * w + col] = edge], UINT32_MAX);
}

__global__ void cumulate() {
    __shared__ unsigned int buffer[2][LEVELS];
    int t = threadIdx.x, from = 0;
    buffer[0][t] = d_histogram[t];
    for (int stride = 1; stride < LEVELS; stride *= 2, from ^= 1) {
        __syncthreads();
        buffer[from ^ 1][t] = buffer[from][t] + (t >= stride ? buffer[from][t - stride] : 0);
    }
    d_histogram[t] = buffer[from][t];
}

int main() {
    FILE* file = tmpfile();
    if (!file) { perror("tmpfile"); return 1; }
    writeTestPicture(file, 75, 45);
    printf("file of %ld bytes\n", ftell(file));
    rewind(file);
    Image image;
    if (!readPicture(file, image)) { fputs("bad picture\n", stderr); return 1; }
    fclose(file);

    const auto [w, h, pixels] = image;
    uchar3* d_rgb;
    byte *d_a, *d_b;
    gpuErrchk(cudaMalloc(&d_rgb, image.count() * 3));
    gpuErrchk(cudaMalloc(&d_a, image.count()));
    gpuErrchk(cudaMalloc(&d_b, image.count()));
    gpuErrchk(cudaMemcpy(d_rgb, pixels, image.count() * 3, cudaMemcpyHostToDevice));

    const dim3 blockSize(16, 16, 1), gridSize(ceil(w / 16.0), ceil(h / 16.0), 1);
    toGrey<<<gridSize, blockSize>>>(d_rgb, d_a, w, h);
    blur<<<gridSize, blockSize>>>(d_a, d_b, w, h);
    sobel<<<gridSize, blockSize>>>(d_b, d_a, w, h);
    cumulate<<<1, LEVELS>>>();
    gpuErrchk(cudaGetLastError());

    std::string edges(image.count(), '\0');
    unsigned cdf[LEVELS], *d_cdf;
    gpuErrchk(cudaMemcpy(&edges[0], d_a, edges.size(), cudaMemcpyDeviceToHost));
    gpuErrchk(cudaGetSymbolAddress((void**)&d_cdf, d_histogram));
    gpuErrchk(cudaMemcpy(cdf, d_cdf, sizeof(cdf), cudaMemcpyDeviceToHost));
    for (int y = 0; y < h; y += 3) {
        std::string line;
        for (byte e : edges.substr(y * w, w)) line += "   .o#"[5 * cdf[e] / image.count()];
        printf("|%s|\n", line.c_str());
    }
    printf("cdf[16] = %u, cdf[255] = %u\n", cdf[16], cdf[LEVELS - 1]);
    free(pixels);
    cudaFree(d_rgb); cudaFree(d_a); cudaFree(d_b);
}
