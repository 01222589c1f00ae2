// OpenMP's timer, which programs use with no threads at all.
#pragma once

inline double omp_get_wtime() { return clock() * 1e-6; }

#define __THREADS __UNSUPPORTED("OpenMP")
void omp_set_num_threads(int) __THREADS;
int omp_get_num_threads() __THREADS;
int omp_get_max_threads() __THREADS;
int omp_get_thread_num() __THREADS;
int omp_get_num_procs() __THREADS;
#undef __THREADS
