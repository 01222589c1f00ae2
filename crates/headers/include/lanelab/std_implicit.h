// What nvcc's own headers bring of the C++ library, so that programs use it with no #include.
#pragma once
#include <lanelab/std/basic_algorithms.h>
#include <limits>
#include <new>
