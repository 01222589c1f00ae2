lab-no-files = There is no program to run.
lab-step-limit = The program was still running here after { $steps } steps, the limit for this run. Is this loop endless?
lab-unknown-architecture = There is no architecture { $name }.
