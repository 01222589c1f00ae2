// 简单的分子动力学模拟：Lennard-Jones 势，速度-Verlet 积分
#include "common/error.cuh"
#include <math.h>
#include <stdlib.h>
#include <time.h>

typedef double real;
#define K_B 8.617343e-5
#define TIME_UNIT 1.018051e+1

struct Atom { real *x, *y, *z, *vx, *vy, *vz, *fx, *fy, *fz, *pe; };
struct Box { real length[3], half[3]; };
struct LJ { real cutoff2, e24s6, e48s12, e4s6, e4s12; };

__device__ real static_total[2];

static __device__ __forceinline__ void minimum_image(const Box &box, real *d)
{
    #pragma unroll
    for (int k = 0; k < 3; ++k)
    {
        if      (d[k] < -box.half[k]) { d[k] += box.length[k]; }
        else if (d[k] > +box.half[k]) { d[k] -= box.length[k]; }
    }
}

static void __global__ gpu_force(const LJ lj, const int N, const Box box, Atom atom)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N) { return; }
    real f[3] = {0.0}, potential = 0.0;
    for (int j = 0; j < N; ++j)
    {
        real d[] = {atom.x[j] - atom.x[i], atom.y[j] - atom.y[i], atom.z[j] - atom.z[i]};
        minimum_image(box, d);
        const real r2 = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
        if (j == i || r2 > lj.cutoff2) { continue; }
        const real r2inv = 1.0 / r2, r6inv = r2inv * r2inv * r2inv, r12inv = r6inv * r6inv;
        const real f_ij = (lj.e24s6 * r6inv - lj.e48s12 * r12inv) * r2inv;
        potential += lj.e4s12 * r12inv - lj.e4s6 * r6inv;
        for (int k = 0; k < 3; ++k) { f[k] += f_ij * d[k]; }
    }
    atom.fx[i] = f[0]; atom.fy[i] = f[1]; atom.fz[i] = f[2];
    atom.pe[i] = potential * 0.5;
}

static void __global__ gpu_integrate(const int N, const real dt, const real mass, Atom a, const int flag)
{
    const int n = blockIdx.x * blockDim.x + threadIdx.x;
    if (n >= N) { return; }
    const real kick = dt * 0.5 / mass;
    a.vx[n] += a.fx[n] * kick; a.vy[n] += a.fy[n] * kick; a.vz[n] += a.fz[n] * kick;
    if (flag == 1) { a.x[n] += a.vx[n] * dt; a.y[n] += a.vy[n] * dt; a.z[n] += a.vz[n] * dt; }
}

static void __global__ gpu_energy(const int N, const real mass, Atom a)
{
    extern __shared__ real s_y[];
    const int tid = threadIdx.x;
    real y = 0.0;
    for (int n = tid; n < N; n += blockDim.x)
    {
        y += blockIdx.x ? a.pe[n] : 0.5 * mass * (a.vx[n] * a.vx[n] + a.vy[n] * a.vy[n] + a.vz[n] * a.vz[n]);
    }
    s_y[tid] = y;
    __syncthreads();
    for (int offset = blockDim.x >> 1; offset >= 32; offset >>= 1)
    {
        if (tid < offset) { s_y[tid] += s_y[tid + offset]; }
        __syncthreads();
    }
    y = s_y[tid];
    for (int offset = 16; offset > 0; offset >>= 1) { y += __shfl_down_sync(0xffffffff, y, offset); }
    if (tid == 0) { static_total[blockIdx.x] = y; }
}

int main(int argc, char **argv)
{
    const int nx = 3, N = 4 * nx * nx * nx, steps = argc == 2 ? atoi(argv[1]) : 12;
    const real a = 5.385, mass = 40.0, dt = 5.0 / TIME_UNIT, epsilon = 1.032e-2, sigma = 3.405;
    const real s6 = pow(sigma, 6), s12 = pow(sigma, 12.0);
    const LJ lj = {64.0, 24.0 * epsilon * s6, 48.0 * epsilon * s12, 4.0 * epsilon * s6, 4.0 * epsilon * s12};
    Box box;
    for (int k = 0; k < 3; ++k) { box.half[k] = (box.length[k] = a * nx) / 2; }

    Atom atom;
    real **fields = reinterpret_cast<real **>(&atom);
    for (size_t k = 0; k < sizeof(Atom) / sizeof(real *); ++k) { CHECK(cudaMallocManaged(&fields[k], N * sizeof(real))); }

    const real basis[4][3] = {{0, 0, 0}, {0, 0.5, 0.5}, {0.5, 0, 0.5}, {0.5, 0.5, 0}};
    const real speed = sqrt(3.0 * K_B * 60.0 / mass);
    for (int n = 0; n < N; ++n)
    {
        const div_t cell = div(n / 4, nx);
        atom.x[n] = (cell.rem + basis[n % 4][0]) * a;
        atom.y[n] = (cell.quot % nx + basis[n % 4][1]) * a;
        atom.z[n] = (cell.quot / nx + basis[n % 4][2]) * a;
        for (int k = 3; k < 6; ++k) { fields[k][n] = speed * (-1.0 + (rand() * 2.0) / RAND_MAX); }
    }

    const int block_size = 64, grid_size = (N - 1) / block_size + 1;
    const clock_t t_start = clock();
    gpu_force<<<grid_size, block_size>>>(lj, N, box, atom);
    for (int step = 0; step < steps; ++step)
    {
        gpu_integrate<<<grid_size, block_size>>>(N, dt, mass, atom, 1);
        gpu_force<<<grid_size, block_size>>>(lj, N, box, atom);
        gpu_integrate<<<grid_size, block_size>>>(N, dt, mass, atom, 2);
        if (0 == step % 2)
        {
            real total[2];
            gpu_energy<<<2, 128, sizeof(real) * 128>>>(N, mass, atom);
            CHECK(cudaMemcpyFromSymbol(total, static_total, sizeof(real) * 2));
            printf("step %2d  T = %8.4f K  U = %g eV  E = %.5e eV\n", step, total[0] / (1.5 * K_B * N), total[1], total[0] + total[1]);
        }
    }
    CHECK(cudaDeviceSynchronize());
    fprintf(stderr, "Time used = %g s\n", float(clock() - t_start) / CLOCKS_PER_SEC);
    for (int k = 0; k < 10; ++k) { CHECK(cudaFree(fields[k])); }
    return 0;
}
