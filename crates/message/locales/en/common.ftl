unsupported = lanelab does not support { $feature }. This is a limit of lanelab, not a fault in your program.
