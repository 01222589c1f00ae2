//! Runs a program again to record one warp for the debugger.

mod recorder;
mod variables;

use lanelab_engine::Tuning;
use lanelab_protocol::Project;
use lanelab_protocol::trace::{Target, Trace};
use lanelab_sim::{Event, Machine};

use self::recorder::Recorder;

/// Instructions between two looks at whether the trace is complete.
const SLICE: u64 = 100_000;

/// The steps of one warp. The run goes no further than they do.
pub fn trace(project: &Project, target: Target) -> Trace {
    let Some(program) = crate::compile(project).program else { return Trace::default() };
    let code = lanelab_engine::Program::new(program.module.clone(), Tuning::AsWritten);
    let Ok(mut machine) = Machine::of_program(code, program.config.clone()) else { return Trace::default() };
    machine.provide_input(program.input.as_bytes());
    let mut recorder = Recorder::new(&program.module, target);
    while !recorder.is_complete() {
        match machine.run(&mut { SLICE }, Some(&mut recorder)) {
            Event::InputNeeded => machine.provide_input(&[]),
            Event::LaunchFinished(report) if report.launch.index == target.launch => break,
            Event::Exited(_) | Event::Fault { .. } => break,
            _ => {}
        }
    }
    recorder.finish()
}
