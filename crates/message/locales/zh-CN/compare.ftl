verdict-identical = 完全一致
verdict-close = 接近
verdict-unspecified = CUDA 未规定
verdict-skipped = 已跳过
verdict-different = 不一致

compare-identical = 两台机器写入和打印的内容完全相同。
compare-close = 只有浮点数不同，因为 GPU 的乘加融合与舍入方式可能不一样。最大相对误差为 { $worst }，在 { $bound } 的界限之内。
compare-close-approximate = 只有浮点数不同。该核函数使用了快速数学函数或双精度数学函数，它们在此 GPU 上精度较低。最大相对误差为 { $worst }，在 { $bound } 的界限之内。
compare-print-order = 两台机器打印的行相同，但顺序不同。CUDA 没有规定线程打印的先后顺序。
compare-unspecified = { $difference }两者都没有错：这次启动{ $cause }。
compare-undefined = 模拟器因一个 GPU 没有察觉的错误而停止，因此 CUDA 不保证任何结果。{ $fault }
compare-same-fault = 两台机器因同一原因停止。{ $fault }
compare-only-gpu-stopped = assert 或 trap 在 GPU 上终止了核函数，在模拟器上却没有。
compare-only-simulator-stopped = assert 或 trap 在模拟器上终止了核函数，在 GPU 上却没有。
compare-different-with-floats = { $difference }该核函数用 float 计算，这个差异可能是由微小的舍入差异放大而来的。
compare-value = { $place } 在模拟器上是 { $simulator }，在 GPU 上是 { $gpu }。
compare-written = { $values }它由{ $thread }在第 { $line } 行写入。
compare-printed = 模拟器打印的是“{ $simulator }”，而 GPU 打印的是“{ $gpu }”。
compare-print-count = 核函数在模拟器上调用了 { $simulator } 次 printf，在 GPU 上调用了 { $gpu } 次。
compare-unfinished = 模拟器还没完成这次启动，运行就结束了。
compare-bug = { $difference }由于第 { $line } 行有错误，CUDA 在这里不保证任何结果。{ $bug }

sweep-no-timestamps = 此 GPU 无法通过 WebGPU 为核函数计时。
sweep-no-launch = 程序没有运行到那次启动。
sweep-block-too-large = 此 GPU 最多能让 { $limit } 个线程一起运行。

cli-compare-adapter = GPU：{ $name }（{ $api }）
cli-compare-software-adapter = GPU：{ $name }（{ $api }），这是运行在 CPU 上的软件
cli-compare-no-launches = 程序没有启动任何核函数。
cli-compare-launch = { $launch }：{ $verdict }
cli-compare-launches = { $launch }，共 { $count } 次：{ $verdict }
cli-at-line = 第 { $line } 行：{ $reason }
cli-ran-on-simulator = { $kernel } 是在模拟器上而不是在 GPU 上运行的。{ $reason }
cli-no-shader = { $kernel } 没有着色器。{ $reason }
cli-no-kernels = 程序中没有核函数。
gpu-reduced-precision = { $kernel } 调用了 exp、sin 之类的双精度数学函数，GPU 只能算到约 7 位有效数字。模拟器会算出全部 16 位。
