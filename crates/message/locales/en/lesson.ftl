lesson-predict = Predict
lesson-questions = Questions
lesson-task = Your task
lesson-run-and-check = Run and check
lesson-check = Check my answers
lesson-skip = Skip and run
lesson-hidden = The output and the pictures appear here once you have made your predictions, or skipped them.
lesson-predict-first = { $count ->
    [one] One question still has no prediction.
    *[other] { $count } questions still have no prediction.
    } A wrong guess teaches more than none. If you skip, the exercise is recorded as revealed.
lesson-not-compiled = The program does not compile, so nothing was marked. The errors are below the editor.
lesson-score = { $right } of { $total } right
lesson-takeaway = What to remember
lesson-mask-how = Click lanes (Shift for a run), or type the mask.

lesson-right = Right.
lesson-wrong = Not quite.
lesson-unanswered = Not answered.
lesson-noted = Saved. Your own words are not marked.
lesson-unavailable = Not marked in this run.
lesson-answer-is = The answer is { $answer }.
lesson-flagged-lanes = The ringed lanes are those where your mask differs.
lesson-goal-met = Met
lesson-goal-missed = Not met
lesson-goals-met = Every goal is met.
lesson-goals-missed = Not yet. Change the program and run it again.

lesson-hint = Hint { $number } of { $total }
lesson-hint-number = Hint { $number }
lesson-reveal = Show the solution
lesson-reveal-about = The exercise will be recorded as revealed, not passed. Your own answers and program stay as they are.
lesson-reveal-confirm = Show it
lesson-keep-trying = Keep trying
lesson-use-solution = Put it in the editor

lesson-name = Your name
lesson-name-about = In this set each student gets their own numbers, drawn from their name. Write it as you will hand it in. It stays in this browser.
lesson-start = Start
lesson-numbers-for = These are the numbers for { $name }.
lesson-change-name = Change the name

outline-title = Exercises
outline-beginning = New to CUDA? Start at exercise 1
outline-place = { $number } of { $total }
outline-minutes = { $minutes } min
outline-new = not started
outline-started = started
outline-revealed = revealed
outline-passed = passed
outline-previous = Previous
outline-next = Next: { $title }
outline-all-done = All done: { $total } of { $total }
