// Sparse matrix-vector product in the COO, CSR and ELL formats.
#include <stdio.h>
#include <algorithm>
#include <array>
#include <cstring>
#include <set>
#include <utility>
#include "common/gpu_utils.hpp"

struct Triplet {
    unsigned row, col;
    float value;
    bool operator<(const Triplet& o) const { return std::make_pair(row, col) < std::make_pair(o.row, o.col); }
};

__global__ void spmv_coo(const Triplet* entries, unsigned nnz, const float* x, float* y) {
    unsigned i = blockIdx.x*blockDim.x + threadIdx.x;
    if(i < nnz) {
        const Triplet& t = entries[i];
        atomicAdd(&y[t.row], x[t.col]*t.value);
    }
}

__global__ void spmv_csr(const unsigned* rowPtrs, const Triplet* entries, unsigned rows, const float* x, float* y) {
    unsigned row = (blockIdx.x*blockDim.x + threadIdx.x) >> 3, lane = threadIdx.x & 7;
    unsigned members = __ballot_sync(~0u, row < rows);
    if(row < rows) {
        float sum = 0.0f;
        for(unsigned i = rowPtrs[row] + lane; i < rowPtrs[row + 1]; i += 8) sum += x[entries[i].col]*entries[i].value;
        for(int d = 4; d >= 1; d >>= 1) sum += __shfl_down_sync(members, sum, d, 8);
        if(!lane) y[row] = sum;
    }
}

__global__ void spmv_ell(const int2* cells, unsigned rows, unsigned width, const float* x, float* y) {
    unsigned row = blockIdx.x*blockDim.x + threadIdx.x;
    if(row >= rows) return;
    for(unsigned t = 0; t < width; ++t) {
        int2 cell = cells[t*rows + row];
        if(cell.x != -1) y[row] += x[cell.x]*__int_as_float(cell.y);
    }
}

class SparseMatrix {
public:
    SparseMatrix(unsigned rows) : rows_(rows) {}
    virtual ~SparseMatrix() = default;
    virtual const char* name() const = 0;
    virtual void multiply(const float* x, float* y) const = 0;
protected:
    const unsigned rows_;
    enum : unsigned { BLOCK = 64 };
};

class COO : public SparseMatrix {
public:
    COO(unsigned rows, const std::vector<Triplet>& t) : SparseMatrix(rows), entries_(gpu::upload(t)), nnz_(t.size()) {}
    const char* name() const override { return "COO"; }
    void multiply(const float* x, float* y) const override { spmv_coo<<<gpu::ceil_div(nnz_, BLOCK), BLOCK>>>(entries_.get(), nnz_, x, y); }
protected:
    gpu::device_ptr<Triplet> entries_;
    size_t nnz_;
};

class CSR final : public COO {
    gpu::device_ptr<unsigned> rowPtrs_;
public:
    CSR(unsigned rows, const std::vector<Triplet>& t) : COO(rows, t) {
        std::vector<unsigned> starts;
        for(unsigned r = 0; r <= rows; ++r) starts.push_back(std::lower_bound(t.begin(), t.end(), Triplet{r, 0, 0}) - t.begin());
        rowPtrs_ = gpu::upload(starts);
    }
    const char* name() const override { return "CSR"; }
    void multiply(const float* x, float* y) const override { spmv_csr<<<gpu::ceil_div(rows_*8, BLOCK), BLOCK>>>(rowPtrs_.get(), entries_.get(), rows_, x, y); }
};

struct ELL : SparseMatrix {
    gpu::device_ptr<int2> cells;
    unsigned width = 0;
    ELL(unsigned rows, const std::vector<Triplet>& triplets) : SparseMatrix{rows} {
        std::vector<std::vector<int2>> byRow(rows);
        for(const auto& t : triplets) {
            int bits;
            std::memcpy(&bits, &t.value, sizeof bits);
            byRow[t.row].push_back(make_int2(t.col, bits));
            width = std::max<unsigned>(width, byRow[t.row].size());
        }
        std::vector<int2> padded(rows*width, int2{-1, 0});
        for(unsigned r = 0; r < rows; ++r)
            for(unsigned k = 0; k < byRow[r].size(); ++k) padded[k*rows + r] = byRow[r][k];
        cells = gpu::upload(padded);
    }
    const char* name() const { return "ELL"; }
    void multiply(const float* x, float* y) const { spmv_ell<<<gpu::ceil_div(rows_, BLOCK), BLOCK>>>(cells.get(), rows_, width, x, y); }
};

int main() {
    const unsigned n = 150;
    std::set<Triplet> unique;
    while(unique.size() < 900) unique.insert({rand()%n, rand()%n, float(rand()%9 - 4)});
    const std::vector<Triplet> triplets(unique.begin(), unique.end());

    std::vector<float> x(n), expected(n);
    for(unsigned i = 0; i < n; ++i) x[i] = 0.25f*(i%13);
    std::for_each(triplets.begin(), triplets.end(), [&](const Triplet& t) { expected[t.row] += t.value*x[t.col]; });
    auto x_d = gpu::upload(x), y_d = gpu::make_device<float>(n);

    std::array<std::shared_ptr<SparseMatrix>, 3> formats{std::make_shared<COO>(n, triplets), std::make_shared<CSR>(n, triplets),
                                                         std::make_unique<ELL>(n, triplets)};
    for(const auto& matrix : formats) {
        gpu::ScopedTimer timer(matrix->name());
        CHECK_CUDA_ERROR(cudaMemset(y_d.get(), 0, n*sizeof(float)));
        matrix->multiply(x_d.get(), y_d.get());
        std::vector<float> y = gpu::download(y_d, n);
        printf("%s: y = %g %g %g ... %g, %s\n", matrix->name(), y[0], y[1], y[2], y.back(),
               std::equal(y.begin(), y.end(), expected.begin()) ? "\033[1;32mcorrect\033[0m" : "wrong");
        if(auto ell = dynamic_cast<const ELL*>(matrix.get())) printf("     %u cells a row, %.1f%% padding\n", ell->width, 100 - 100.0*triplets.size()/(n*ell->width));
    }
    return 0;
}
