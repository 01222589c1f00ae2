//! Times each program in `tests/bench` in lanelab and as scalar C, and checks that both give the same result.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::shell::Shell;

/// The fastest of this many runs counts.
const TRIES: usize = 3;
/// The C build is so quick that it is timed over this many rounds.
const ROUNDS_OF_C: u32 = 10;
const HOST_LOOP: &str = "host-loop";

/// Nanoseconds for each unit of work.
struct Times {
    c: f64,
    plain: f64,
    checked: f64,
    profiled: f64,
}

pub fn run(shell: &Shell, lanelab: Option<&str>) -> Result<()> {
    let built = format!("target/release/lanelab{EXE_SUFFIX}");
    if lanelab.is_none() {
        shell.run("cargo", &["build", "--release", "--package", "lanelab-cli", "--target-dir", "target"])?;
    }
    fs::create_dir_all(shell.root.join("target/bench"))?;
    let mut sources: Vec<_> =
        fs::read_dir(shell.root.join("tests/bench"))?.flatten().map(|entry| entry.path()).collect();
    sources.retain(|path| path.extension().is_some_and(|extension| extension == "cu"));
    sources.sort();

    println!("| program | C, ns | lanelab, ns | against C | `check` against `run` | `profile` against `run` |");
    println!("|---|--:|--:|--:|--:|--:|");
    let mut kernels = Vec::new();
    for source in &sources {
        let name = source.file_stem().unwrap_or_default().to_string_lossy();
        let times = measure(shell, lanelab.unwrap_or(&built), source).with_context(|| format!("in {name}"))?;
        print_row(&name, &times);
        kernels.extend((name != HOST_LOOP).then_some(times));
    }
    let mean = |time: fn(&Times) -> f64| kernels.iter().map(time).product::<f64>().powf(1.0 / kernels.len() as f64);
    let times = Times {
        c: mean(|t| t.c),
        plain: mean(|t| t.plain),
        checked: mean(|t| t.checked),
        profiled: mean(|t| t.profiled),
    };
    print_row("kernels, geometric mean", &times);
    Ok(())
}

fn print_row(name: &str, &Times { c, plain, checked, profiled }: &Times) {
    println!(
        "| {name} | {c:.2} | {plain:.2} | {:.1}× | {:.1}× | {:.1}× |",
        plain / c,
        checked / plain,
        profiled / plain
    );
}

fn measure(shell: &Shell, lanelab: &str, source: &Path) -> Result<Times> {
    let (source, native) = (&*source.to_string_lossy(), &format!("target/bench/scalar{EXE_SUFFIX}"));
    let flags = ["-x", "c", "-O2", "-fno-tree-vectorize", "-ffp-contract=off", source, "-o", native];
    ensure!(shell.command("cc", &flags)?.status()?.success(), "cc failed");
    let expected = shell.read(native, &["1"]).context("the C build failed to run")?;
    let units: f64 = expected.split(' ').next().unwrap_or_default().parse()?;

    // A run of no rounds takes all the time that is not the work: starting, compiling and setting up.
    let per_unit = |program: &str, arguments: &[&str], rounds: u32| -> Result<f64> {
        let (idle, _) = time(shell, program, &[arguments, &["0"]].concat())?;
        let (busy, output) = time(shell, program, &[arguments, &[rounds.to_string().as_str()]].concat())?;
        ensure!(
            rounds != 1 || output.lines().next() == Some(expected.as_str()),
            "`{arguments:?}` gave {output}, not {expected}"
        );
        Ok((busy - idle) * 1e9 / units / f64::from(rounds))
    };
    let simulated = |command| per_unit(lanelab, &[command, source, "--"], 1);
    let c = per_unit(native, &[], ROUNDS_OF_C)?;
    Ok(Times { c, plain: simulated("run")?, checked: simulated("check")?, profiled: simulated("profile")? })
}

/// Seconds, and what the program printed.
fn time(shell: &Shell, program: &str, arguments: &[&str]) -> Result<(f64, String)> {
    let (mut fastest, mut output) = (f64::INFINITY, String::new());
    for _ in 0..TRIES {
        let start = Instant::now();
        output =
            shell.read(program, arguments).with_context(|| format!("`{program} {}` failed", arguments.join(" ")))?;
        fastest = fastest.min(start.elapsed().as_secs_f64());
    }
    Ok((fastest, output))
}
