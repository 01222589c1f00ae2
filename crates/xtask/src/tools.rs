//! Finds the build tools, and installs those that are missing or of the wrong version.
//!
//! Everything comes from a package registry (rustup, crates.io, npm, conda-forge), so a closed network with mirrors
//! of those is enough.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::shell::Shell;

pub const WASM: &str = "wasm32-unknown-unknown";
const TRUNK: &str = "0.21.14";
/// Older ones reject features that Rust now turns on for wasm.
const OLDEST_BINARYEN: u32 = 120;
const OLDEST_NODE: u32 = 20;

/// A way to install a tool into a folder of its own.
enum Source<'a> {
    /// A prebuilt package, if `micromamba` is there.
    Conda(&'a str),
    Npm(&'a str),
    /// The arguments of `cargo install`.
    Cargo(&'a [&'a str]),
}

pub fn for_the_page(shell: &mut Shell) -> Result<()> {
    npm_packages(shell)?;
    wasm_target(shell)?;

    let wanted = numbers(TRUNK);
    let sources = [Source::Conda(&format!("trunk={TRUNK}")), Source::Cargo(&["trunk", "--locked", "--version", TRUNK])];
    tool(shell, "trunk", TRUNK, |found| found.starts_with(&wanted[..2]) && found >= &wanted[..], &sources)?;

    let sources = [Source::Conda(&format!("binaryen>={OLDEST_BINARYEN}")), Source::Npm("binaryen")];
    tool(shell, "wasm-opt", &format!("{OLDEST_BINARYEN}+"), |found| found >= &[OLDEST_BINARYEN][..], &sources)?;

    let lock = fs::read_to_string(shell.root.join("Cargo.lock")).context("cannot read Cargo.lock")?;
    let version = locked_version(&lock, "wasm-bindgen").context("Cargo.lock has no wasm-bindgen")?;
    // Optimising this tool takes minutes and saves seconds.
    let unoptimised = ["--debug", "--config", "profile.dev.debug=false"];
    let arguments = [&["wasm-bindgen-cli", "--bin", "wasm-bindgen", "--version", version][..], &unoptimised].concat();
    tool(shell, "wasm-bindgen", version, |found| found == numbers(version), &[Source::Cargo(&arguments)])
}

pub fn wasm_target(shell: &Shell) -> Result<()> {
    let library = shell.read("rustc", &["--print", "target-libdir", "--target", WASM]);
    if library.is_some_and(|folder| Path::new(&folder).exists()) {
        return Ok(());
    }
    announce(&format!("Rust's {WASM} target"));
    shell.run("rustup", &["target", "add", WASM]).with_context(|| {
        format!("install Rust's standard library for {WASM} as you installed Rust (conda-forge: rust-std-{WASM})")
    })
}

/// Makes sure that `cargo <subcommand>` works.
pub fn rust_component(shell: &Shell, subcommand: &str, component: &str) -> Result<()> {
    if shell.read("cargo", &[subcommand, "--version"]).is_some() {
        return Ok(());
    }
    announce(component);
    shell.run("rustup", &["component", "add", component])
}

pub fn npm_packages(shell: &Shell) -> Result<()> {
    let node = version(shell, "node").unwrap_or_default();
    ensure!(node >= vec![OLDEST_NODE], "lanelab's page is built with Node.js {OLDEST_NODE} or later; install it first");
    let changed = |file: &str| fs::metadata(shell.root.join(file)).and_then(|file| file.modified()).ok();
    if changed("node_modules/.package-lock.json") > changed("package-lock.json") {
        return Ok(());
    }
    announce("the npm packages");
    shell.run("npm", &["ci", "--no-audit", "--no-fund"])
}

pub fn announce(what: &str) {
    eprintln!("Installing {what}");
}

/// Puts a suitable `program` on the shell's `PATH`: the user's own, a cached one, or a new one.
fn tool(
    shell: &mut Shell,
    program: &str,
    label: &str,
    suits: impl Fn(&[u32]) -> bool,
    sources: &[Source],
) -> Result<()> {
    let is_ready = |shell: &Shell| version(shell, program).is_some_and(|found| suits(&found));
    if is_ready(shell) {
        return Ok(());
    }
    let home = shell.cache.join(format!("{program}-{}", label.trim_end_matches('+')));
    // Where cargo, conda (on Unix, then on Windows) and npm put programs.
    for folder in ["bin", "Library/bin", "node_modules/.bin"] {
        shell.prefer(home.join(folder));
    }
    for source in sources {
        if is_ready(shell) || matches!(source, Source::Conda(_)) && shell.find("micromamba").is_none() {
            continue;
        }
        announce(&format!("{program} {label} into {}", home.display()));
        if let Err(error) = install(shell, source, &home) {
            eprintln!("warning: {error:#}");
        }
    }
    if !is_ready(shell) {
        bail!("could not install {program} {label}; put it on PATH and try again");
    }
    Ok(())
}

fn install(shell: &Shell, source: &Source, home: &Path) -> Result<()> {
    if home.exists() {
        fs::remove_dir_all(home).with_context(|| format!("cannot clear {}", home.display()))?;
    }
    fs::create_dir_all(&shell.cache).with_context(|| format!("cannot create {}", shell.cache.display()))?;
    let home = home.to_str().context("the cache's path is not Unicode; set LANELAB_CACHE to one that is")?;
    match *source {
        Source::Conda(package) => {
            shell.run("micromamba", &["create", "--yes", "--quiet", "--prefix", home, "-c", "conda-forge", package])
        }
        Source::Npm(package) => shell.run("npm", &["install", "--no-audit", "--no-fund", "--prefix", home, package]),
        Source::Cargo(arguments) => shell.run("cargo", &[&["install", "--root", home], arguments].concat()),
    }
}

fn version(shell: &Shell, program: &str) -> Option<Vec<u32>> {
    Some(numbers(&shell.read(program, &["--version"])?))
}

/// The first version number in a text.
fn numbers(text: &str) -> Vec<u32> {
    let mut candidates = text.split(|next: char| !next.is_ascii_digit() && next != '.');
    let version = candidates.find(|candidate| candidate.starts_with(|first: char| first.is_ascii_digit()));
    version.into_iter().flat_map(|version| version.split('.')).map_while(|number| number.parse().ok()).collect()
}

fn locked_version<'a>(lock: &'a str, package: &str) -> Option<&'a str> {
    let name = format!("name = \"{package}\"");
    lock.lines().skip_while(|line| *line != name).nth(1)?.strip_prefix("version = \"")?.strip_suffix('"')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_version_that_each_tool_prints() {
        assert_eq!(numbers("trunk 0.21.14"), [0, 21, 14]);
        assert_eq!(numbers("wasm-opt version 121 (version_121)"), [121]);
        assert_eq!(numbers("v20.20.2"), [20, 20, 2]);
        assert_eq!(numbers("no version."), []);
    }

    #[test]
    fn reads_a_version_from_a_lock_file() {
        let lock =
            "name = \"wasm-bindgen-futures\"\nversion = \"0.4.1\"\r\nname = \"wasm-bindgen\"\r\nversion = \"0.2.130\"";
        assert_eq!(locked_version(lock, "wasm-bindgen"), Some("0.2.130"));
        assert_eq!(locked_version(lock, "wasm"), None);
    }
}
