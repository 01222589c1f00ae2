// Texture objects over arrays and pitched memory: address modes, filtering and normalised reads.
#include <cstdio>

__global__ void row(cudaTextureObject_t tex, float first, float step, float y) {
    for (int i = 0; i < 9; i++) printf(" %9.5f", tex2D<float>(tex, first + i * step, y));
    printf("\n");
}

__global__ void line(cudaTextureObject_t tex) {
    for (int i = 0; i < 9; i++) printf(" %9.5f", tex1D<float>(tex, 0.37f * i));
    printf("\n");
}

__global__ void colours(cudaTextureObject_t raw, cudaTextureObject_t scaled) {
    for (int i = -1; i <= 2; i++) {
        uchar4 c = tex1Dfetch<uchar4>(raw, i);
        float4 f = tex1Dfetch<float4>(scaled, i);
        printf("%2d: %3d %3d %3d %3d  %.7f %.7f %.7f %.7f\n", i, c.x, c.y, c.z, c.w, f.x, f.y, f.z, f.w);
    }
}

static cudaTextureObject_t make(const cudaResourceDesc &res, int address, int filter, int normalised, int read = 0) {
    cudaTextureDesc desc = {};
    desc.addressMode[0] = desc.addressMode[1] = (cudaTextureAddressMode)address;
    desc.filterMode = (cudaTextureFilterMode)filter;
    desc.normalizedCoords = normalised;
    desc.readMode = (cudaTextureReadMode)read;
    cudaTextureObject_t tex = 0;
    cudaCreateTextureObject(&tex, &res, &desc, nullptr);
    return tex;
}

int main() {
    const float texels[2][4] = {{1, 2, 4, 8}, {16, 32, 64, 128}};
    cudaChannelFormatDesc format = cudaCreateChannelDesc(32, 0, 0, 0, cudaChannelFormatKindFloat);
    cudaResourceDesc res = {};
    res.resType = cudaResourceTypeArray;
    cudaMallocArray(&res.res.array.array, &format, 4, 2);
    cudaMemcpy2DToArray(res.res.array.array, 0, 0, texels, 16, 16, 2, cudaMemcpyHostToDevice);
    const char *modes[] = {"wrap", "clamp", "mirror", "border"};
    for (int normalised = 0; normalised < 2; normalised++)
        for (int filter = 0; filter < 2; filter++)
            for (int address = 0; address < 4; address++) {
                printf("%-6s %d %d:", modes[address], filter, normalised);
                cudaTextureObject_t tex = make(res, address, filter, normalised);
                if (normalised) row<<<1, 1>>>(tex, -0.5625f, 0.28125f, 0.375f);
                else row<<<1, 1>>>(tex, -1.25f, 0.875f, 0.75f);
                cudaDeviceSynchronize();
                cudaDestroyTextureObject(tex);
            }
    printf("weights:   ");
    row<<<1, 1>>>(make(res, cudaAddressModeClamp, cudaFilterModeLinear, 0), 0.5f, 0.3337f, 0.5f);
    cudaDeviceSynchronize();
    printf("both axes: ");
    row<<<1, 1>>>(make(res, cudaAddressModeClamp, cudaFilterModeLinear, 0), 0.5f, 0.3337f, 0.81f);
    cudaDeviceSynchronize();
    printf("halfway:   ");
    row<<<1, 1>>>(make(res, cudaAddressModeClamp, cudaFilterModeLinear, 0), 0.5f, 0.25f, 0.5f + 3 / 256.0f);
    cudaDeviceSynchronize();
    cudaFreeArray(res.res.array.array);

    cudaMallocArray(&res.res.array.array, &format, 4);
    cudaMemcpy2DToArray(res.res.array.array, 0, 0, texels[1], 16, 16, 1, cudaMemcpyHostToDevice);
    printf("one axis:  ");
    line<<<1, 1>>>(make(res, cudaAddressModeClamp, cudaFilterModeLinear, 0));
    cudaDeviceSynchronize();
    cudaFreeArray(res.res.array.array);

    void *memory;
    size_t pitch;
    cudaMallocPitch(&memory, &pitch, 16, 2);
    cudaMemcpy2D(memory, pitch, texels, 16, 16, 2, cudaMemcpyHostToDevice);
    res.resType = cudaResourceTypePitch2D;
    res.res.pitch2D = {memory, format, 4, 2, pitch};
    printf("pitched:   ");
    row<<<1, 1>>>(make(res, cudaAddressModeBorder, cudaFilterModePoint, 0), -1, 0.75f, 1);
    cudaDeviceSynchronize();

    const unsigned char bytes[8] = {0, 1, 77, 255, 128, 200, 254, 3};
    cudaMemcpy(memory, bytes, 8, cudaMemcpyHostToDevice);
    res.resType = cudaResourceTypeLinear;
    res.res.linear = {memory, cudaCreateChannelDesc<uchar4>(), 8};
    colours<<<1, 1>>>(make(res, 1, 0, 0), make(res, 1, 0, 0, cudaReadModeNormalizedFloat));
    cudaDeviceSynchronize();
    cudaFree(memory);
}
