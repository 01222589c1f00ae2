//! Running one of a program's launches on the GPU.

use std::collections::HashMap;
use std::rc::Rc;

use lanelab_engine::{Memory, Print, PrintArgument, ThreadId, Value};
use lanelab_gpu::{Allocation, Gpu, Outcome};
use lanelab_ir::{Address, FunctionId, Module, Scalar};
use lanelab_message::{Message, message};
use lanelab_protocol::gpu::AdapterReport;
use lanelab_sim::{Launch, LaunchOutcome, Machine};
use lanelab_wgsl::{BlockShape, Printed, Refusal, Shader, Stop};

use super::reach::reachable;
use crate::Run;

/// Longer than any string that a kernel means to print.
const LONGEST_STRING: u64 = 1 << 16;

/// Why a launch is left to the simulator.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skip {
    pub reason: Message,
    /// In the main file.
    pub line: Option<u32>,
}

impl From<Message> for Skip {
    fn from(reason: Message) -> Self {
        Self { reason, line: None }
    }
}

impl From<Refusal> for Skip {
    fn from(Refusal { reason, line }: Refusal) -> Self {
        Self { reason, line }
    }
}

impl From<Stop> for Skip {
    fn from(stop: Stop) -> Self {
        Self { reason: stop.reason.message(), line: stop.line }
    }
}

impl From<lanelab_gpu::Error> for Skip {
    fn from(error: lanelab_gpu::Error) -> Self {
        error.message().into()
    }
}

/// A GPU, and the shaders of one program.
pub struct Runner {
    pub(super) gpu: Gpu,
    shaders: HashMap<(FunctionId, BlockShape), Result<Rc<Shader>, Skip>>,
}

/// What the GPU made of a launch. The machine is as it was.
pub(super) struct Attempt {
    pub shader: Rc<Shader>,
    pub before: Vec<Allocation>,
    pub outcome: Outcome,
    pub prints: Vec<Print>,
}

impl Runner {
    /// Fails with the reason why there is no GPU.
    pub async fn open() -> Result<Self, Message> {
        Ok(Self { gpu: super::open().await?, shaders: HashMap::new() })
    }

    pub fn adapter(&self) -> &AdapterReport {
        self.gpu.report()
    }

    /// Runs the launch that `run` has just announced. After a failure nothing has changed, and `run` simulates it.
    /// After a success there may be a warning about its precision.
    pub async fn take_over(&mut self, run: &mut Run, launch: &Launch) -> Result<Option<Message>, Skip> {
        let Attempt { shader, before, outcome, prints } = self.attempt(run.machine(), launch).await?;
        if let Some(stop) = outcome.stop {
            return Err(stop.into());
        }
        let mut memory = run.machine().memory().clone();
        for (after, _) in outcome.memory.iter().zip(&before).filter(|(after, before)| after != before) {
            memory.write(after.base, &after.bytes).map_err(|access| access.message())?;
        }
        *run.machine_mut().memory_mut() = memory;
        let nanoseconds = outcome.nanoseconds.first().map_or(0, |&time| time as u64);
        run.machine_mut().finish_launch(LaunchOutcome { prints, fault: None, nanoseconds });
        Ok(shader.reduces_doubles.then(|| message!("gpu-reduced-precision", kernel = shader.listing.kernel.as_str())))
    }

    pub(super) async fn attempt(&mut self, machine: &Machine, launch: &Launch) -> Result<Attempt, Skip> {
        let shader = self.shader(machine.module(), launch.kernel, shape(launch))?;
        let before = reachable(machine, &shader, &launch.args);
        let outcome = self.gpu.run(job(&shader, launch, &before)).await?;
        let prints = outcome.prints.iter().map(|printed| print(machine.memory(), launch, printed)).collect();
        Ok(Attempt { shader, before, outcome, prints })
    }

    pub(super) fn shader(
        &mut self,
        module: &Module,
        kernel: FunctionId,
        shape: BlockShape,
    ) -> Result<Rc<Shader>, Skip> {
        let translate = || Ok(Rc::new(lanelab_wgsl::translate(module, kernel, shape, &self.gpu.target())?));
        self.shaders.entry((kernel, shape)).or_insert_with(translate).clone()
    }
}

pub(super) fn shape(launch: &Launch) -> BlockShape {
    BlockShape { threads: launch.block.into(), dynamic_shared_bytes: launch.shared_bytes as u32 }
}

pub(super) fn job<'a>(shader: &'a Shader, launch: &'a Launch, memory: &'a [Allocation]) -> lanelab_gpu::Launch<'a> {
    lanelab_gpu::Launch {
        shader,
        grid: launch.grid.into(),
        block: launch.block.into(),
        arguments: &launch.args,
        memory,
    }
}

/// The record that the simulator would have made.
fn print(memory: &Memory, launch: &Launch, printed: &Printed) -> Print {
    let argument = |&(ty, bits): &(Scalar, u64)| {
        let text = (ty == Scalar::Ptr).then(|| memory.read_string(Address(bits), LONGEST_STRING).ok()).flatten();
        PrintArgument { value: Value { ty, bits }, text }
    };
    let mut args = printed.values.iter().map(argument);
    Print {
        format: args.next().and_then(|format| format.text).unwrap_or_default(),
        args: args.collect(),
        thread: ThreadId { block: printed.block, thread: launch.block.position(printed.thread.into()).into() },
        span: printed.span,
    }
}
