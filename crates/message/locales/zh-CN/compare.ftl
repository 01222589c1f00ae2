verdict-identical = 完全一致
verdict-close = 接近
verdict-unspecified = CUDA 未规定
verdict-skipped = 已跳过
verdict-different = 不一致
