lab-no-files = There is no program to run.
lab-step-limit = The program was still running here after { $steps } steps, the limit for this run. Is this loop endless?
lab-unknown-architecture = There is no architecture { $name }.
lab-no-kernels = There is no `__global__` function here for a main() to launch.
lab-main-unknown-parameter = lanelab cannot tell what to pass to `{ $kernel }`, so this main() is yours to write.
lab-main-comment = Written from the parameter types alone: check the sizes, the values and the launch.
