// Proof of work: threads try nonces until a SHA-256 digest starts with enough zero bits.
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <array>
#include <cmath>
#include "common/timer.h"

typedef unsigned char BYTE;
typedef uint32_t WORD;

#define ROTR(x, n) (((x) >> (n)) | ((x) << (32 - (n))))
#define CH(x, y, z) (((x) & (y)) ^ (~(x) & (z)))
#define MAJ(x, y, z) (((x) & (y)) ^ ((x) & (z)) ^ ((y) & (z)))
#define SIGMA(x, a, b, c) (ROTR(x, a) ^ ROTR(x, b) ^ ROTR(x, c))
#define sigma(x, a, b, c) (ROTR(x, a) ^ ROTR(x, b) ^ ((x) >> (c)))

#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__
#else
#define HOST_DEVICE
#endif

struct Constants { WORD initial[8], round[64]; };
__constant__ Constants dev_constants;
static Constants host_constants;

template <size_t N>
constexpr std::array<int, N> firstPrimes() {
    std::array<int, N> primes{};
    size_t found = 0;
    for (int candidate = 2; found < N; candidate++) {
        bool prime = true;
        for (size_t i = 0; i < found && prime; i++) prime = candidate % primes[i];
        if (prime) primes[found++] = candidate;
    }
    return primes;
}

static WORD fractionBits(double root) {
    double whole;
    return (WORD)(modf(root, &whole) * 4294967296.0);
}

HOST_DEVICE inline WORD bigEndian(WORD x) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 200
    return __byte_perm(x, 0, 0x0123);
#else
    return __builtin_bswap32(x);
#endif
}

union Block {
    BYTE bytes[64];
    WORD words[16];
};

HOST_DEVICE __noinline__ void sha256(const char *prefix, int length, WORD nonce, WORD digest[8]) {
#ifdef __CUDA_ARCH__
    const Constants &k = dev_constants;
#else
    const Constants &k = host_constants;
#endif
    Block block;
    memset(&block, 0, sizeof block);
    memcpy(block.bytes, prefix, length);
    for (int shift = 28; shift >= 0; shift -= 4) block.bytes[length++] = "0123456789abcdef"[nonce >> shift & 15];
    block.bytes[length] = 0x80;
    block.words[15] = bigEndian(length * 8);

    WORD w[64], s[8];
    for (int i = 0; i < 64; ++i)
        w[i] = i < 16 ? bigEndian(block.words[i]) : sigma(w[i - 2], 17, 19, 10) + w[i - 7] + sigma(w[i - 15], 7, 18, 3) + w[i - 16];
    memcpy(s, k.initial, sizeof s);
#pragma unroll 4
    for (int i = 0; i < 64; ++i) {
        WORD t1 = s[7] + SIGMA(s[4], 6, 11, 25) + CH(s[4], s[5], s[6]) + k.round[i] + w[i];
        WORD t2 = SIGMA(s[0], 2, 13, 22) + MAJ(s[0], s[1], s[2]);
        for (int j = 7; j; j--) s[j] = s[j - 1];
        s[4] += t1;
        s[0] = t1 + t2;
    }
    for (int j = 0; j < 8; j++) digest[j] = k.initial[j] + s[j];
}

__global__ void mine(const char *prefix, int length, WORD first, int zeros, unsigned long long *best) {
    WORD nonce = first + blockIdx.x * blockDim.x + threadIdx.x, digest[8];
    sha256(prefix, length, nonce, digest);
    if (__clz(digest[0]) >= zeros) atomicMin(best, (unsigned long long)nonce << 32 | digest[0]);
}

int main() {
    constexpr auto primes = firstPrimes<64>();
    static_assert(primes.back() == 311, "the 64th prime");
    for (int i = 0; i < 64; i++) {
        if (i < 8) host_constants.initial[i] = fractionBits(std::sqrt(primes[i]));
        host_constants.round[i] = fractionBits(std::cbrt(primes[i]));
    }
    gpuErrchk(cudaMemcpyToSymbol(dev_constants, &host_constants, sizeof(Constants)));
    printf("k[0] = %08x, k[63] = %08x\n", host_constants.round[0], host_constants.round[63]);

    char *prefix;
    unsigned long long *best;
    gpuErrchk(cudaMallocManaged(&prefix, 32));
    gpuErrchk(cudaMallocManaged(&best, sizeof *best));
    for (int zeros = 4; zeros <= 10; zeros += 3) {
        int length = snprintf(prefix, 32, "block %02d:", zeros);
        *best = ~0ULL;
        for (WORD first = 0; *best == UINT64_MAX; first += 512) {
            mine<<<4, 128>>>(prefix, length, first, zeros, best);
            gpuErrchk(cudaDeviceSynchronize());
        }
        WORD digest[8];
        char hex[65], *end = hex;
        sha256(prefix, length, *best >> 32, digest);
        for (WORD word : digest) end += sprintf(end, "%.8x", word);
        printf("%s%08llx -> %s %s\n", prefix, *best >> 32, hex, (WORD)*best == digest[0] ? "verified" : "MISMATCH");
    }
    cudaFree(prefix);
    cudaFree(best);
    return 0;
}
