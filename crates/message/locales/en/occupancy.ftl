occupancy-title = Occupancy
occupancy-intro = An SM takes blocks until one of five things runs out. Occupancy is the share of its warp slots that those blocks fill. More warps hide more waiting, but 100% is not the goal: measure.
occupancy-kernel = Your kernel
occupancy-block-size = Threads per block
occupancy-thread-registers = Registers per thread
occupancy-block-shared = Shared memory per block, in bytes
occupancy-where-from = nvcc --resource-usage prints a kernel's registers and static shared memory.
occupancy-limits = The five limits
occupancy-resource = Resource
occupancy-needs-opt-in = For more than 48 KiB a block, the kernel must opt in with cudaFuncSetAttribute.
occupancy-rounding = “A block takes” includes the hardware's rounding{ $reserved ->
        [0] {""}
       *[other] , and { $reserved } bytes of shared memory that the system adds
    }. Each warp scheduler has its own share of the registers, so fewer blocks may fit than division suggests.
occupancy-by-block-size = By threads per block
occupancy-by-registers = By registers per thread
occupancy-by-shared = By shared memory per block, in KiB
occupancy-chart = { $title }: occupancy lies between { $least }% and { $most }%.
occupancy-legend = Each curve shows occupancy as one input changes and the other two stay. The dot is your kernel. Block sizes go in whole warps.
