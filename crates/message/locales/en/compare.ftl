verdict-identical = identical
verdict-close = close
verdict-unspecified = unspecified
verdict-skipped = skipped
verdict-different = different

compare-identical = Both machines wrote and printed exactly the same.
compare-close = Only floating-point values differ, because a GPU may fuse and round differently. The worst relative error is { $worst }, within the bound of { $bound }.
compare-close-approximate = Only floating-point values differ. The kernel uses fast-math or double-precision math functions, which have reduced precision on this GPU. The worst relative error is { $worst }, within the bound of { $bound }.
compare-print-order = Both machines printed the same lines in a different order. CUDA does not say in which order threads print.
compare-unspecified = { $difference } Neither is wrong: the launch { $cause }.
compare-undefined = The simulator stopped at a fault that the GPU did not notice, so CUDA promises no result. { $fault }
compare-same-fault = Both machines stopped for the same reason. { $fault }
compare-only-gpu-stopped = An assert or trap stopped the kernel on the GPU, but not on the simulator.
compare-only-simulator-stopped = An assert or trap stopped the kernel on the simulator, but not on the GPU.
compare-different-with-floats = { $difference } The kernel computes with float, so a small difference in rounding may have grown into this one.
compare-value = { $place } is { $simulator } on the simulator and { $gpu } on the GPU.
compare-written = { $values } It was written by { $thread }, on line { $line }.
compare-printed = The simulator printed “{ $simulator }” where the GPU printed “{ $gpu }”.
compare-print-count = The kernel called printf { $simulator } times on the simulator and { $gpu } times on the GPU.
compare-unfinished = The run ended before the simulator finished this launch.
compare-bug = { $difference } CUDA promises no result here, because of a bug on line { $line }. { $bug }

sweep-no-timestamps = This GPU cannot time a kernel through WebGPU.
sweep-no-launch = The program does not reach that launch.
sweep-block-too-large = This GPU runs at most { $limit } threads together.

cli-compare-adapter = GPU: { $name } ({ $api })
cli-compare-software-adapter = GPU: { $name } ({ $api }), which is software running on the CPU
cli-compare-no-launches = The program launched no kernel.
cli-compare-launch = { $launch }: { $verdict }
cli-compare-launches = { $launch }, { $count } times: { $verdict }
cli-at-line = Line { $line }: { $reason }
cli-ran-on-simulator = { $kernel } ran on the simulator, not on the GPU. { $reason }
cli-no-shader = { $kernel } has no shader. { $reason }
cli-no-kernels = The program has no kernel.
gpu-reduced-precision = { $kernel } calls double-precision math functions such as exp or sin, which the GPU computes to only about 7 digits. The simulator computes all 16.
