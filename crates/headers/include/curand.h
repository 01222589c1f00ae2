// cuRAND's host API. Programs often include it and then use only the device API.
#pragma once

typedef enum curandStatus { CURAND_STATUS_SUCCESS = 0 } curandStatus_t;
typedef enum curandRngType { CURAND_RNG_PSEUDO_DEFAULT = 100, CURAND_RNG_PSEUDO_XORWOW } curandRngType_t;
typedef struct curandGenerator_st *curandGenerator_t;

#define __REFUSE(name) curandStatus_t name(...) __UNSUPPORTED("cuRAND Host API");
__REFUSE(curandCreateGenerator)
__REFUSE(curandCreateGeneratorHost)
__REFUSE(curandDestroyGenerator)
__REFUSE(curandSetPseudoRandomGeneratorSeed)
__REFUSE(curandGenerate)
__REFUSE(curandGenerateUniform)
__REFUSE(curandGenerateUniformDouble)
__REFUSE(curandGenerateNormal)
__REFUSE(curandGenerateNormalDouble)
#undef __REFUSE
