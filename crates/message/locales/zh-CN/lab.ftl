lab-no-files = 没有可以运行的程序。
lab-step-limit = 执行了 { $steps } 步（本次运行的上限）之后，程序仍在这里运行。这是不是一个死循环？
lab-unknown-architecture = 不存在 { $name } 这个架构。
