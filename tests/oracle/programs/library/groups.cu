// Cooperative groups: generic groups, nested tiles, coalesced groups, partitions, scans and the grid.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>
namespace cg = cooperative_groups;

constexpr int threads = 64;
const char *names[] = {"block sum", "dynamic tile", "nested meta", "shfl_up", "shfl_down struct", "match_any", "inclusive", "exclusive",
                       "coalesced rank", "coalesced ballot", "coalesced shuffles", "coalesced reduce", "binary", "labeled", "copied"};
constexpr int rows = sizeof names / sizeof *names;

__device__ int sum(cg::thread_group group, int *scratch, int value) {
    int rank = group.thread_rank();
    for (int half = group.size() / 2; half > 0; half /= 2) {
        scratch[rank] = value;
        group.sync();
        if (rank < half) value += scratch[rank + half];
        cg::sync(group);
    }
    return rank == 0 ? value : 0;
}

__global__ void collectives(int (*out)[threads], const int *in) {
    __shared__ int scratch[threads];
    auto block = cg::this_thread_block();
    int t = block.thread_rank(), v = t * 5 % 7;
    out[0][t] = sum(block, scratch, v);
    out[1][t] = sum(cg::tiled_partition(block, 16), scratch + t / 16 * 16, v);

    auto warp = cg::tiled_partition<32>(block);
    cg::thread_block_tile<8> tile = cg::tiled_partition<8>(warp);
    out[2][t] = tile.meta_group_rank() * 10 + tile.meta_group_size();
    out[3][t] = tile.shfl_up(t, 3);
    out[4][t] = tile.shfl_down(make_float2(v, t), 2).y;
    out[5][t] = tile.match_any(v / 3);
    out[6][t] = cg::inclusive_scan(tile, v);
    out[7][t] = cg::exclusive_scan(warp, v, cg::greater<int>());

    if (v % 3 == 0) {
        cg::coalesced_group active = cg::coalesced_threads();
        out[8][t] = active.size() * 100 + active.thread_rank();
        out[9][t] = active.ballot(t & 1);
        out[10][t] = active.shfl(t, 2) * 10000 + active.shfl_down(t, 1) * 100 + active.shfl_up(t, 2);
        out[11][t] = cg::reduce(active, t, cg::plus<int>());
    }
    block.sync();
    auto side = cg::binary_partition(warp, v > 4);
    out[12][t] = side.meta_group_rank() * 1000 + cg::reduce(side, t, cg::less<int>());
    auto alike = cg::labeled_partition(warp, v);
    out[13][t] = alike.meta_group_rank() * 1000 + alike.meta_group_size() * 100 + alike.size() * 10 + alike.thread_rank();

    cg::memcpy_async(block, scratch, in, sizeof scratch);
    cg::wait(block);
    out[14][t] = scratch[threads - 1 - t];
}

__global__ void rotate(int *items, int rounds) {
    cg::grid_group grid = cg::this_grid();
    for (int round = 0; round < rounds; round++) {
        int next = items[(grid.thread_rank() + 21) % grid.size()];
        grid.sync();
        items[grid.thread_rank()] = next + grid.block_rank();
        grid.sync();
    }
}

void print(const char *name, const int *row) {
    printf("%s:", name);
    for (int t = 0; t < threads; t++) printf(" %d", row[t]);
    printf("\n");
}

int main() {
    int(*out)[threads], *items, rounds = 3;
    cudaMallocManaged(&out, rows * sizeof *out);
    cudaMallocManaged(&items, sizeof *out);
    cudaMemset(out, 0, rows * sizeof *out);
    cudaDeviceSynchronize();
    for (int t = 0; t < threads; t++) items[t] = t;
    collectives<<<1, dim3(16, 2, 2)>>>(out, items);
    void *arguments[] = {&items, &rounds};
    cudaLaunchCooperativeKernel((void *)rotate, 4, threads / 4, arguments);
    cudaDeviceSynchronize();
    for (int row = 0; row < rows; row++) print(names[row], out[row]);
    print("rotated", items);
    cudaFree(out);
    cudaFree(items);
}
