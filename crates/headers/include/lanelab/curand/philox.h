// Philox 4x32-10: ten rounds of a cipher over a 128-bit counter, whose upper half is the subsequence.
#pragma once

struct curandStatePhilox4_32_10 {
    uint4 ctr, output;
    uint2 key;
    // How many words of `output` are used.
    unsigned STATE;
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
};
typedef curandStatePhilox4_32_10 curandStatePhilox4_32_10_t;

__device__ inline void __philox_advance(curandStatePhilox4_32_10 *state, unsigned long long blocks,
                                        unsigned long long subsequences) {
    unsigned long long low = __join(state->ctr.y, state->ctr.x) + blocks;
    unsigned long long high = __join(state->ctr.w, state->ctr.z) + subsequences + (low < blocks);
    uint4 c = state->ctr = make_uint4(low, low >> 32, high, high >> 32);
    for (unsigned round = 0; round < 10; round++)
        c = make_uint4(__umulhi(0xcd9e8d57, c.z) ^ c.y ^ (state->key.x + round * 0x9e3779b9), 0xcd9e8d57 * c.z,
                       __umulhi(0xd2511f53, c.x) ^ c.w ^ (state->key.y + round * 0xbb67ae85), 0xd2511f53 * c.x);
    state->output = c;
}

__device__ inline void skipahead(unsigned long long count, curandStatePhilox4_32_10 *state) {
    unsigned used = state->STATE + count % 4;
    state->STATE = used % 4;
    __philox_advance(state, count / 4 + used / 4, 0);
}

__device__ inline void skipahead_sequence(unsigned long long count, curandStatePhilox4_32_10 *state) {
    __philox_advance(state, 0, count);
}

__device__ inline void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                                   curandStatePhilox4_32_10 *state) {
    *state = curandStatePhilox4_32_10{};
    state->key = make_uint2(seed, seed >> 32);
    state->STATE = offset % 4;
    __philox_advance(state, offset / 4, subsequence);
}

__device__ inline unsigned curand(curandStatePhilox4_32_10 *state) {
    unsigned word = (&state->output.x)[state->STATE];
    state->STATE = (state->STATE + 1) % 4;
    if (state->STATE == 0) __philox_advance(state, 1, 0);
    return word;
}

__device__ inline uint4 curand4(curandStatePhilox4_32_10 *state) {
    unsigned x = curand(state), y = curand(state), z = curand(state);
    return make_uint4(x, y, z, curand(state));
}
