//! Frames: entering and leaving device functions.

use lanelab_ir::{Address, FunctionId, FunctionKind, Span};

use super::execute::Outcome;
use super::local::{MOST_FRAMES, MOST_SLOTS, slot_address};
use super::registers::{ALL_LANES, Destination, Registers, first_lane, lanes_where};
use super::{Path, State, Warp};
use crate::FaultKind;
use crate::code::{CallSite, Code, Reg};
use crate::grid::Context;

/// CUDA's limit for a thread.
const MOST_LOCAL_BYTES: u64 = 512 << 10;
/// The least that a call takes of it.
const CALL_BYTES: u64 = 64;

/// One call, made by the lanes of one path together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    pub function: FunctionId,
    /// Those that have not returned.
    pub lanes: u32,
    /// Where they go on. `None` for the kernel.
    pub caller: Option<Path>,
    /// The user's span that led here.
    pub call: Span,
    /// Of this frame and its callers.
    pub local_bytes: u64,
    pub registers: Registers,
}

impl Frame {
    /// Lanes that have returned need nothing kept, so only other paths make a write partial.
    pub fn writable(&self, lanes: u32) -> u32 {
        if lanes == self.lanes { ALL_LANES } else { lanes }
    }
}

impl Warp {
    /// Makes a frame and a path at its start. The caller passes the arguments.
    pub(super) fn enter(&mut self, cx: &Context, code: &Code, lanes: u32, caller: Option<Path>) -> Outcome<usize> {
        let call = caller.map_or(cx.setup.request.span, |caller| self.span_before(cx.program, &caller));
        let outer_bytes = caller.map_or(0, |caller| self.frames[caller.frame].local_bytes + CALL_BYTES);
        let (function, local_bytes) = (code.function, outer_bytes + code.slot_bytes);
        let index = self.free_frames.pop().unwrap_or(self.frames.len());
        if local_bytes > MOST_LOCAL_BYTES || code.slots.len() > MOST_SLOTS || index >= MOST_FRAMES {
            return Err(cx.setup.fault(FaultKind::StackOverflow, call, self.id, first_lane(lanes)));
        }
        if let Some(old) = self.frames.get_mut(index) {
            (old.function, old.lanes, old.caller, old.call, old.local_bytes) =
                (function, lanes, caller, call, local_bytes);
        } else {
            self.frames.push(Frame { function, lanes, caller, call, local_bytes, registers: Registers::default() });
            self.locals.push(Default::default());
        }
        self.locals[index].reset(code);
        let registers = &mut self.frames[index].registers;
        registers.reset(code);
        for (number, slot) in code.slots.iter().enumerate() {
            registers.set_uniform(Destination::whole(slot.reg), slot_address(index, number).0);
        }
        for &(reg, special) in &code.specials {
            cx.read_special(special, self.id.warp, registers, Destination::whole(reg));
        }
        let depth = caller.map_or(0, |caller| caller.depth + 1);
        self.paths.push(Path { depth, frame: index, pc: 0, lanes, state: State::Ready });
        Ok(index)
    }

    pub(super) fn call(&mut self, cx: &Context, path: Path, callee: &Code, site: &CallSite) -> Outcome {
        let frame = self.enter(cx, callee, path.lanes, Some(path))?;
        let [inner, outer] = self.two_frames(frame, path.frame);
        for (&param, arg) in callee.params.iter().zip(&site.args) {
            inner.registers.import(Destination::whole(param), &outer.registers, arg.reg);
        }
        Ok(())
    }

    /// Lanes with different pointers make different calls.
    pub(super) fn call_through(&mut self, cx: &Context, path: Path, pointer: Reg, site: &CallSite) -> Outcome {
        let pointers = self.frames[path.frame].registers.all_lanes(pointer);
        let mut remaining = path.lanes;
        while remaining != 0 {
            let lane = first_lane(remaining);
            let Some(callee) = cx.program.callee(Address(pointers[lane]), FunctionKind::Device, site.args.len()) else {
                return Err(cx.setup.fault(FaultKind::BadCall, self.span_before(cx.program, &path), self.id, lane));
            };
            let lanes = remaining & lanes_where(|other| pointers[other] == pointers[lane]);
            self.call(cx, Path { lanes, ..path }, callee, site)?;
            remaining &= !lanes;
        }
        Ok(())
    }

    pub(super) fn leave(&mut self, cx: &mut Context, path: Path, value: Option<Reg>) {
        let frame = &mut self.frames[path.frame];
        frame.lanes &= !path.lanes;
        if frame.lanes == 0 {
            self.free_frames.push(path.frame);
        }
        let Some(caller) = frame.caller else {
            // A kernel's last statement may be a `return` too.
            let early = path.pc as usize + 1 < cx.program.code(frame.function).ops.len();
            cx.tell(|observer| observer.exited(self.id, path.lanes, early));
            self.live &= !path.lanes;
            return self.finish_collectives(cx);
        };
        if let (Some(value), Some(reg)) = (value, self.site_before(cx.program, &caller).result) {
            let [inner, outer] = self.two_frames(path.frame, caller.frame);
            outer.registers.import(Destination { reg, lanes: outer.writable(path.lanes) }, &inner.registers, value);
        }
        self.add(Path { lanes: path.lanes, ..caller });
    }

    fn two_frames(&mut self, inner: usize, outer: usize) -> [&mut Frame; 2] {
        self.frames.get_disjoint_mut([inner, outer]).expect("a frame is not its own caller")
    }
}
