// The result checks of the CUDA samples.
#pragma once
#include <helper_string.h>

#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#endif
#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

// Whether fewer than the share `threshold` of the elements (with 0, none) differ by more than `epsilon`.
template <class T, class S>
bool compareData(const T *expected, const T *actual, unsigned count, S epsilon, float threshold) {
    unsigned wrong = 0;
    for (unsigned i = 0; i < count; ++i) wrong += !(fabsf(float(expected[i]) - float(actual[i])) <= epsilon);
    if (threshold == 0) return wrong == 0;
    if (wrong) printf("%4.2f(%%) of bytes mismatched (count=%d)\n", wrong * 100.0f / count, wrong);
    return count * threshold > wrong;
}

// Whether the error's length, relative to that of `expected`, is below `epsilon`.
inline bool sdkCompareL2fe(const float *expected, const float *actual, unsigned count, float epsilon) {
    float error = 0, length = 0;
    for (unsigned i = 0; i < count; ++i) {
        error += (expected[i] - actual[i]) * (expected[i] - actual[i]);
        length += expected[i] * expected[i];
    }
    return length >= 1e-7 && sqrtf(error) / sqrtf(length) < epsilon;
}

// Writes the values as text, after a line with `epsilon`.
template <class T, class S>
bool sdkWriteFile(const char *path, const T *values, unsigned count, S epsilon, bool, bool append = false) {
    std::ofstream file(path, append ? std::ios::app : std::ios::out);
    if (!append) file << "# " << epsilon << "\n";
    for (unsigned i = 0; i < count; ++i) file << values[i] << ' ';
    return bool(file << std::endl);
}

#define __IMAGE_FILES(name)                                                                                            \
    template <class... Args> bool name(Args...) __UNSUPPORTED("the samples' image and data files");
__IMAGE_FILES(sdkLoadPGM) __IMAGE_FILES(sdkSavePGM) __IMAGE_FILES(sdkLoadPPM4) __IMAGE_FILES(sdkLoadPPM4ub)
__IMAGE_FILES(sdkSavePPM4ub) __IMAGE_FILES(sdkComparePGM) __IMAGE_FILES(sdkComparePPM) __IMAGE_FILES(sdkReadFile)
#undef __IMAGE_FILES
