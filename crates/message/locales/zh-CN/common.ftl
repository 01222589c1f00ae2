unsupported = lanelab 不支持{ $feature }。这是 lanelab 的限制，不是你的程序有错。
