//! Runs IR at compile time. Anything that is not a constant, from a call of `printf` to a read of a variable,
//! gives `None`.

use std::collections::BTreeSet;
use std::rc::Rc;

use la_arena::ArenaMap;
use lanelab_ir::{self as ir, Address, ExprKind, Scalar, Side, Space, StmtKind, eval};
use rustc_hash::FxHashMap;

use super::Checker;
use crate::lower::{Code, FloatRules, Purpose, Request, Subject, Symbols, lower};
use crate::model::{BodyState, Image, Relocation, Target, VariableId, hir};

const STEP_LIMIT: u32 = 1_000_000;
const SIZE_LIMIT: usize = 1 << 24;
/// What a call counts towards the checker's depth limit.
const CALL_COST: u32 = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Calls {
    Constexpr,
    /// Whatever has no effect outside the object: the constructor of a `__device__` variable, say.
    Any,
}

#[derive(Default)]
pub(super) struct Cache {
    symbols: Symbols,
    functions: FxHashMap<ir::FunctionId, Rc<ir::Function>>,
}

pub(super) struct Interpreter<'c, 'a> {
    checker: &'c mut Checker<'a>,
    calls: Calls,
    steps: u32,
    allocations: Vec<Allocation>,
}

#[derive(Default)]
struct Allocation {
    /// As far as they have been written.
    bytes: Vec<u8>,
    size: usize,
    /// Where pointers were stored.
    pointers: BTreeSet<usize>,
    /// `None` for a slot, which cannot outlive the evaluation.
    target: Option<Target>,
    is_readable: bool,
    is_writable: bool,
}

struct Frame {
    locals: ArenaMap<ir::LocalId, u64>,
    slots: ArenaMap<ir::SlotId, u64>,
}

enum Flow {
    Next,
    Break(ir::Label),
    Return(u64),
}

impl<'c, 'a> Interpreter<'c, 'a> {
    pub fn new(checker: &'c mut Checker<'a>, calls: Calls) -> Self {
        Self { checker, calls, steps: 0, allocations: Vec::new() }
    }

    pub fn scalar(mut self, value: &hir::Expr) -> Option<u64> {
        let thunk = self.lower(Subject::Expression(value))?;
        self.call(&thunk, &[])
    }

    pub fn image(mut self, variable: VariableId, value: &hir::Expr) -> Option<Image> {
        let thunk = self.lower(Subject::Expression(value))?;
        let size = usize::try_from(self.checker.model.layout(value.ty)?.size).ok()?;
        let target = Some(Target::Variable(variable));
        let address =
            self.allocate(Allocation { size, target, is_readable: true, is_writable: true, ..Allocation::default() });
        match thunk.result {
            Some(ty) => self.call(&thunk, &[]).and_then(|bits| self.store(address, ty, bits))?,
            None => drop(self.call(&thunk, &[address])?),
        }
        let Allocation { mut bytes, pointers, .. } =
            std::mem::take(&mut self.allocations[Address(address).allocation() as usize]);
        self.allocations[Address(address).allocation() as usize].target = Some(Target::Variable(variable));
        let mut relocations = Vec::new();
        for at in pointers {
            let stored = bytes.get_mut(at..at + 8)?;
            let pointer = Address(u64::from_le_bytes(stored.try_into().ok()?));
            if pointer.space().is_some() {
                stored.fill(0);
                relocations.push(Relocation { at, target: self.target_at(pointer)?, offset: pointer.offset().into() });
            }
        }
        Some(Image { bytes, pointers: relocations })
    }

    fn lower(&mut self, subject: Subject) -> Option<ir::Function> {
        let request = Request {
            model: &self.checker.model,
            sources: self.checker.sources,
            side: Side::Host,
            purpose: Purpose::Evaluate,
            floats: FloatRules::default(),
            cause: ir::Span::default(),
            exceptions: None,
        };
        lower(request, subject, &mut self.checker.constants.symbols).ok()
    }

    fn function(&mut self, id: ir::FunctionId) -> Option<Rc<ir::Function>> {
        let Target::Function(source) = self.target_at(Address::of_function(id))? else { return None };
        if self.calls == Calls::Constexpr && !self.checker.model.functions[source].is_constexpr {
            return None;
        }
        if let Some(known) = self.checker.constants.functions.get(&id) {
            return Some(known.clone());
        }
        self.checker.check_body(source);
        let BodyState::Checked(body, diagnostics) = &self.checker.model.functions[source].body else { return None };
        let body = (!diagnostics.iter().any(ir::Diagnostic::is_error)).then(|| body.clone())?;
        let function = Rc::new(self.lower(Subject::Function(source, &body))?);
        self.checker.constants.functions.insert(id, function.clone());
        Some(function)
    }

    fn call(&mut self, function: &ir::Function, args: &[u64]) -> Option<u64> {
        let mut slot = |slot: &ir::Slot| {
            let size = usize::try_from(slot.size).unwrap_or(usize::MAX);
            self.allocate(Allocation { size, is_readable: true, is_writable: true, ..Allocation::default() })
        };
        let slots = function.slots.iter().map(|(id, declared)| (id, slot(declared))).collect();
        let mut frame = Frame { locals: function.params.iter().copied().zip(args.iter().copied()).collect(), slots };
        self.checker.depth += CALL_COST;
        let flow = if self.checker.depth > super::DEPTH_LIMIT { None } else { self.run(&function.body, &mut frame) };
        self.checker.depth -= CALL_COST;
        Some(if let Flow::Return(bits) = flow? { bits } else { 0 })
    }

    fn run(&mut self, body: &[ir::Stmt], frame: &mut Frame) -> Option<Flow> {
        self.steps = Some(self.steps + 1 + body.len() as u32).filter(|&steps| steps < STEP_LIMIT)?;
        for stmt in body {
            match self.statement(&stmt.kind, frame)? {
                Flow::Next => {}
                flow => return Some(flow),
            }
        }
        Some(Flow::Next)
    }

    fn statement(&mut self, stmt: &StmtKind, frame: &mut Frame) -> Option<Flow> {
        match stmt {
            StmtKind::Assign { local, value } => drop(frame.locals.insert(*local, self.value(value, frame)?)),
            StmtKind::Store { address, value, .. } => {
                let (address, bits) = (self.value(address, frame)?, self.value(value, frame)?);
                self.store(address, value.ty, bits)?;
            }
            StmtKind::Copy { to, from, size, .. } => {
                let (to, from) = (self.value(to, frame)?, self.value(from, frame)?);
                self.copy(to, from, usize::try_from(*size).ok()?)?;
            }
            StmtKind::Zero { to, size, .. } => {
                self.value(to, frame).and_then(|to| self.zero(to, usize::try_from(*size).ok()?))?
            }
            StmtKind::Call { callee, args, result } => {
                let function = match callee {
                    ir::Callee::Direct(function) => *function,
                    ir::Callee::Indirect(pointer) => {
                        let address = Some(Address(self.value(pointer, frame)?))
                            .filter(|address| address.space() == Some(Space::Code))?;
                        ir::FunctionId::from_raw(address.allocation().into())
                    }
                    ir::Callee::Builtin(_) => return None,
                };
                let args = self.values(args, frame)?;
                let bits = self.function(function).and_then(|function| self.call(&function, &args))?;
                frame.locals.extend(result.map(|local| (local, bits)));
            }
            StmtKind::If { condition, then, otherwise, .. } => {
                let holds = self.value(condition, frame)? != 0;
                return self.run(if holds { then } else { otherwise }, frame);
            }
            StmtKind::Block { label, body } | StmtKind::Loop { label, body } => loop {
                match self.run(body, frame)? {
                    Flow::Next if matches!(stmt, StmtKind::Loop { .. }) => {}
                    Flow::Break(left) if left == *label => break,
                    flow => return Some(flow),
                }
            },
            StmtKind::Break(label) => return Some(Flow::Break(*label)),
            StmtKind::Return(value) => {
                return value.as_ref().map_or(Some(0), |value| self.value(value, frame)).map(Flow::Return);
            }
            StmtKind::Launch(_) => return None,
        }
        Some(Flow::Next)
    }

    fn values(&mut self, values: &[ir::Expr], frame: &Frame) -> Option<Vec<u64>> {
        values.iter().map(|value| self.value(value, frame)).collect()
    }

    fn value(&mut self, value: &ir::Expr, frame: &Frame) -> Option<u64> {
        let ty = value.ty;
        Some(match &value.kind {
            ExprKind::Const(bits) => *bits,
            ExprKind::Local(local) => *frame.locals.get(*local)?,
            ExprKind::SlotAddress(slot) => *frame.slots.get(*slot)?,
            ExprKind::GlobalAddress(global) => {
                let ((_, target), _) =
                    self.checker.constants.symbols.globals.get_index(global.into_raw().into_u32() as usize)?;
                self.address_of(target.clone())?
            }
            ExprKind::FunctionAddress(function) => Address::of_function(*function).0,
            ExprKind::Register(_) => return None,
            ExprKind::Load(address, _) => self.value(address, frame).and_then(|address| self.load(address, ty))?,
            ExprKind::Element { base, index, stride } => {
                let steps = index.ty.integer(self.value(index, frame)?) as i64;
                self.value(base, frame)?.wrapping_add_signed(steps.wrapping_mul(*stride))
            }
            ExprKind::Member { base, offset } => self.value(base, frame)?.wrapping_add(*offset),
            ExprKind::Unary(op, a) => eval::unary(*op, ty, self.value(a, frame)?),
            ExprKind::Binary(op, a, b) => eval::binary(*op, ty, self.value(a, frame)?, self.value(b, frame)?)?,
            ExprKind::Compare(op, a, b) => {
                eval::compare(*op, a.ty, self.value(a, frame)?, self.value(b, frame)?).into()
            }
            ExprKind::Convert(a) => {
                let bits = self.value(a, frame)?;
                // Where something will be is not known yet, only that it is somewhere.
                let exposes_address = a.ty == Scalar::Ptr && ty != Scalar::Bool && Address(bits).space().is_some();
                (!exposes_address).then(|| eval::convert(a.ty, ty, bits))?
            }
            ExprKind::Select { condition, then, otherwise } => {
                let holds = self.value(condition, frame)? != 0;
                self.value(if holds { then } else { otherwise }, frame)?
            }
            ExprKind::Intrinsic(op, args) => eval::intrinsic(*op, args.first()?.ty, ty, &self.values(args, frame)?),
        })
    }
}

/// Memory.
impl Interpreter<'_, '_> {
    fn allocate(&mut self, allocation: Allocation) -> u64 {
        self.allocations.push(allocation);
        Address::new(Space::Host, self.allocations.len() as u32 - 1).0
    }

    fn target_at(&self, address: Address) -> Option<Target> {
        let index = address.allocation() as usize;
        match (address.space()?, self.checker.constants.symbols.functions.get_index(index)) {
            (Space::Code, Some((Code::Function(_, function), _))) => Some(Target::Function(*function)),
            _ => self.allocations.get(index)?.target.clone(),
        }
    }

    fn address_of(&mut self, target: Target) -> Option<u64> {
        if let Target::Function(function) = target {
            return Some(
                Address::of_function(
                    self.checker.constants.symbols.code(Code::Function(Side::Host, function), ir::Span::default()),
                )
                .0,
            );
        }
        if let Some(known) = self.allocations.iter().position(|allocation| allocation.target.as_ref() == Some(&target))
        {
            return Some(Address::new(Space::Host, known as u32).0);
        }
        let (image, size) = match &target {
            Target::String(text) => (Some(Rc::new(Image { bytes: text.to_vec(), pointers: Vec::new() })), text.len()),
            Target::Variable(id) => {
                let variable = &self.checker.model.variables[*id];
                let size = self.checker.model.layout(variable.ty).map_or(0, |layout| layout.size as usize);
                (variable.constant_image().cloned(), size)
            }
            Target::VirtualTable(_) | Target::Function(_) => (None, 0),
        };
        let bytes = image.as_ref().map(|image| image.bytes.clone()).unwrap_or_default();
        let index = self.allocations.len();
        let address = self.allocate(Allocation {
            bytes,
            size,
            target: Some(target),
            is_readable: image.is_some(),
            is_writable: true,
            ..Allocation::default()
        });
        for Relocation { at, target, offset } in image.iter().flat_map(|image| &image.pointers) {
            let pointer = self.address_of(target.clone())?.wrapping_add_signed(*offset);
            self.store(address + *at as u64, Scalar::Ptr, pointer)?;
        }
        self.allocations[index].is_writable = false;
        Some(address)
    }

    fn locate(&mut self, address: u64, size: usize) -> Option<(&mut Allocation, std::ops::Range<usize>)> {
        let address = Some(Address(address)).filter(|address| address.space() == Some(Space::Host))?;
        let allocation = self.allocations.get_mut(address.allocation() as usize)?;
        let start = usize::try_from(address.offset()).ok()?;
        let end = start.checked_add(size).filter(|&end| end <= allocation.size)?;
        Some((allocation, start..end))
    }

    /// What was never written reads as zero.
    fn read(&mut self, address: u64, size: usize) -> Option<(Vec<u8>, Vec<usize>)> {
        let (allocation, range) =
            self.locate(address, size).filter(|(allocation, _)| allocation.is_readable && size <= SIZE_LIMIT)?;
        let pointers = allocation.pointers.range(range.clone()).map(|at| at - range.start).collect();
        Some((range.map(|at| allocation.bytes.get(at).copied().unwrap_or(0)).collect(), pointers))
    }

    fn write(&mut self, address: u64, bytes: &[u8], pointers: &[usize]) -> Option<()> {
        self.zero(address, bytes.len())?;
        let (allocation, range) = self.locate(address, bytes.len()).filter(|(_, range)| range.end <= SIZE_LIMIT)?;
        allocation.pointers.extend(pointers.iter().map(|at| range.start + at));
        allocation.bytes.resize(allocation.bytes.len().max(range.end), 0);
        allocation.bytes[range].copy_from_slice(bytes);
        Some(())
    }

    fn zero(&mut self, address: u64, size: usize) -> Option<()> {
        let (allocation, range) = self.locate(address, size).filter(|(allocation, _)| allocation.is_writable)?;
        allocation.pointers.extract_if(range.clone(), |_| true).for_each(drop);
        allocation.bytes.iter_mut().take(range.end).skip(range.start).for_each(|byte| *byte = 0);
        Some(())
    }

    fn load(&mut self, address: u64, ty: Scalar) -> Option<u64> {
        let (bytes, _) = self.read(address, ty.size() as usize)?;
        Some(Image { bytes, pointers: Vec::new() }.bits())
    }

    fn store(&mut self, address: u64, ty: Scalar, bits: u64) -> Option<()> {
        self.write(address, &bits.to_le_bytes()[..ty.size() as usize], if ty == Scalar::Ptr { &[0] } else { &[] })
    }

    fn copy(&mut self, to: u64, from: u64, size: usize) -> Option<()> {
        let (bytes, pointers) = self.read(from, size)?;
        self.write(to, &bytes, &pointers)
    }
}
