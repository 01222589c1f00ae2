//! Random kernels with barriers and collectives must give one result on the optimised engine, on the unoptimised one
//! with another schedule, and on the GPU; and the checker must find nothing in them.
//!
//! `LANELAB_RANDOM_PROGRAMS` sets how many there are.

mod generator;

use std::sync::Arc;

use lanelab_engine::Tuning;
use lanelab_lab::{Run, Step, compile};
use lanelab_protocol::gpu::Verdict;
use lanelab_protocol::{Ending, Project};
use lanelab_sim::{Config, Machine};

use self::generator::Generator;

fn programs() -> impl Iterator<Item = (u64, String)> {
    let count = std::env::var("LANELAB_RANDOM_PROGRAMS").map_or(20, |count| count.parse().unwrap());
    (0..count).map(|seed| (seed, Generator::new(seed).program()))
}

fn output(run: &mut Run) -> Result<String, String> {
    while !matches!(run.step(), Step::Ended(_)) {}
    let report = run.report();
    let is_clean = report.ending == Ending::Exited { status: 0 } && report.diagnostics.is_empty();
    if is_clean { Ok(report.output.stdout()) } else { Err(format!("{:?} {:?}", report.ending, report.diagnostics)) }
}

#[test]
fn both_engines_agree_and_the_checker_is_quiet() {
    for (seed, source) in programs() {
        let compiled = compile(&Project::new(&source));
        let program = compiled.program.unwrap_or_else(|| panic!("seed {seed}: {:?}\n{source}", compiled.diagnostics));
        let mut optimised = Run::new(&program).unwrap();
        let (mut checked, mut as_written) = (optimised.clone().checking(), optimised.clone());
        let bytecode = lanelab_engine::Program::new(Arc::new(optimised.machine().module().clone()), Tuning::AsWritten);
        *as_written.machine_mut() = Machine::of_program(bytecode, Config { seed, ..Config::default() }).unwrap();

        let expected = output(&mut optimised).unwrap_or_else(|fault| panic!("seed {seed}: {fault}\n{source}"));
        for run in [&mut as_written, &mut checked] {
            assert_eq!(output(run).as_ref(), Ok(&expected), "seed {seed}\n{source}");
        }
        assert_eq!(checked.inspection().findings, [], "seed {seed}\n{source}");
    }
}

#[test]
fn the_gpu_agrees() {
    for (seed, source) in programs() {
        let Some(launches) = crate::gpu::compare_with(&source, |_, _| {}) else { return };
        assert_eq!(launches[0].verdict, Verdict::Identical, "seed {seed}: {}\n{source}", launches[0].reason);
    }
}
