// A wave in a box: a 3-D stencil with register tiling, on memory from cudaMalloc3D, logged through a file.
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <string>
#include <vector>
#include "common/error.cuh"

namespace {

const int NX = 30, NY = 14, NZ = 12;
const int IN_TILE = 16, OUT_TILE = IN_TILE - 2;

struct Parameters {
    float courant;
    int steps;
    std::string log;
    Parameters() : courant(0.25f), steps(12), log("probe.csv") {}
};

__constant__ float c_weights[2] = {-6.0f, 1.0f};

__device__ float& cell(const cudaPitchedPtr& v, int x, int y, int z) {
    char* slice = static_cast<char*>(v.ptr) + z * v.pitch * v.ysize;
    return reinterpret_cast<float*>(slice + y * v.pitch)[x];
}

__global__ void advance(cudaPitchedPtr now, cudaPitchedPtr older, float courant) {
    const int x = blockIdx.x * OUT_TILE + threadIdx.x, y = blockIdx.y * OUT_TILE + threadIdx.y;
    const int tx = threadIdx.x, ty = threadIdx.y;
    const bool inside = x < NX && y < NY;
    const bool writes = tx >= 1 && tx <= OUT_TILE && ty >= 1 && ty <= OUT_TILE && x < NX - 1 && y < NY - 1;
    __shared__ float plane[IN_TILE][IN_TILE];

    float below, here, above;
    if (inside) {
        below = cell(now, x, y, 0);
        here = cell(now, x, y, 1);
    }
    for (int z = 1; z < NZ - 1; ++z) {
        if (inside) {
            above = cell(now, x, y, z + 1);
            plane[ty][tx] = here;
        }
        __syncthreads();
        if (writes) {
            float around = plane[ty][tx - 1] + plane[ty][tx + 1] + plane[ty - 1][tx] + plane[ty + 1][tx] + below + above;
            float laplacian = __fmaf_rn(c_weights[0], here, c_weights[1] * around);
            cell(older, x, y, z) = __fadd_rn(2 * here - cell(older, x, y, z), __fmul_rn(courant, laplacian));
        }
        __syncthreads();
        below = here;
        here = above;
    }
}

void transfer(cudaPitchedPtr to, cudaPitchedPtr from, cudaMemcpyKind kind) {
    cudaMemcpy3DParms copy = {0};
    copy.srcPtr = from;
    copy.dstPtr = to;
    copy.extent = make_cudaExtent(NX * sizeof(float), NY, NZ);
    copy.kind = kind;
    CHECK(cudaMemcpy3D(&copy));
}

void goodbye() { std::cout << "done" << std::endl; }

}  // namespace

int main(int argc, const char* argv[]) {
    std::atexit(goodbye);
    Parameters parameters;
    std::vector<std::string> args(argv + 1, argv + argc);
    if (!args.empty()) parameters.steps = std::stoi(args.at(0));

    static float host[NZ][NY][NX];
    host[NZ / 2][NY / 2][NX / 2] = 64.0f;
    const cudaPitchedPtr onHost = make_cudaPitchedPtr(host, NX * sizeof(float), NX, NY);
    cudaPitchedPtr volume[2];
    for (cudaPitchedPtr& v : volume) {
        const cudaExtent extent = make_cudaExtent(NX * sizeof(float), NY, NZ);
        CHECK(cudaMalloc3D(&v, extent));
        CHECK(cudaMemset3D(v, 0, extent));
        transfer(v, onHost, cudaMemcpyHostToDevice);
    }

    std::ofstream out(parameters.log.c_str());
    if (!out.is_open()) {
        std::cerr << "Cannot write " << parameters.log << std::endl;
        return EXIT_FAILURE;
    }
    out << "step,centre,probe\n" << std::scientific << std::setprecision(5);
    const dim3 block(IN_TILE, IN_TILE), grid((NX - 3) / OUT_TILE + 1, (NY - 3) / OUT_TILE + 1);
    for (int step = 0; step < parameters.steps; ++step) {
        advance<<<grid, block>>>(volume[step & 1], volume[~step & 1], parameters.courant);
        CHECK(cudaGetLastError());
        transfer(onHost, volume[~step & 1], cudaMemcpyDeviceToHost);
        out << step << ',' << host[NZ / 2][NY / 2][NX / 2] << ',' << host[NZ / 2][NY / 2][NX / 2 + 4] << '\n';
    }
    out.close();

    std::ifstream in(parameters.log);
    std::string header;
    std::getline(in, header);
    std::cout << header << std::endl;
    int step;
    char comma;
    for (double centre, probe; in >> step >> comma >> centre >> comma >> probe;)
        std::cout << std::setw(4) << step << std::setw(12) << centre << std::setw(12) << probe << std::endl;
    std::remove(parameters.log.c_str());

    CHECK(cudaFree(volume[0].ptr));
    CHECK(cudaFree(volume[1].ptr));
}
