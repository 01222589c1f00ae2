occupancy-title = 占用率
occupancy-intro = SM 会不断接收线程块，直到五种资源中有一种用完。占用率就是这些线程块占了多大比例的线程束位置。线程束越多，越能掩盖等待，但 100% 并不是目标：要实际测量。
occupancy-kernel = 你的核函数
occupancy-block-size = 每个线程块的线程数
occupancy-thread-registers = 每个线程的寄存器数
occupancy-block-shared = 每个线程块的共享内存（字节）
occupancy-where-from = nvcc --resource-usage 会打印核函数的寄存器数和静态共享内存。
occupancy-limits = 五个上限
occupancy-resource = 资源
occupancy-needs-opt-in = 每个线程块要用超过 48 KiB，必须先用 cudaFuncSetAttribute 为核函数申请。
occupancy-rounding = “每个线程块占用”已包含硬件的取整{ $reserved ->
        [0] {""}
       *[other] ，以及系统额外占用的 { $reserved } 字节共享内存
    }。每个线程束调度器各有一份寄存器，所以实际能容纳的线程块可能比直接相除的结果少。
occupancy-by-block-size = 随线程块大小变化
occupancy-by-registers = 随每线程寄存器数变化
occupancy-by-shared = 随每块共享内存（KiB）变化
occupancy-chart = { $title }：占用率介于 { $least }% 和 { $most }% 之间。
occupancy-legend = 每条曲线表示只改变一个输入、其余两个不变时的占用率。圆点是你的核函数。线程块大小按整线程束取值。
