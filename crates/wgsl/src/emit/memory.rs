//! Loads, stores and atomics.

use lanelab_ir::{Access, AtomicOp, Expr, LocalId, Scalar, Span, Stmt};

use super::code::{Code, is_wide};
use super::function::FunctionWriter;
use crate::analysis::Spaces;
use crate::{LeftOpen, StopReason};

/// A copy of more pieces than this is a loop.
const UNROLLED_PIECES: u64 = 8;

impl FunctionWriter<'_> {
    pub fn load(&mut self, ty: Scalar, address: &Expr, access: Access) -> Code {
        self.out.follows_pointers |= ty == Scalar::Ptr;
        self.note_access(address, access);
        self.expr(address).through(accessor("load", self.spaces(address), ty))
    }

    pub fn store(&mut self, stmt: &Stmt, address: &Expr, value: &Expr, access: Access) {
        self.note_access(address, access);
        let store = self.storer(address, value.ty);
        let (address, value) = (self.expr(address), self.expr(value));
        if !self.context.program.effects(self.routine.rank, stmt).collective {
            return self.out.lines.line(format_args!("{};", Code::call(store, [address, value])));
        }
        let store = Code::call(store, [self.bind("place", address), self.bind("value", value)]);
        self.out.lines.line("wait_for_workgroup(); // Lanes stay in step around a volatile store.");
        self.out.lines.line(format_args!("if is_active() {{ {store}; }}"));
        self.out.lines.line("wait_for_workgroup();");
    }

    /// With no source, fills with zeros.
    pub fn copy(&mut self, to: &Expr, from: Option<&Expr>, size: u64, align: u32) {
        let ty = [Scalar::U32, Scalar::U16].into_iter().find(|ty| align >= ty.size()).unwrap_or(Scalar::U8);
        let (store, step) = (self.storer(to, ty), ty.size());
        let destination = self.stable_address("destination", to);
        let source = from.map(|from| (accessor("load", self.spaces(from), ty), self.stable_address("source", from)));
        let piece = |offset: Code| {
            let at = |base: &Code| Code::call("member_at", [base.clone(), offset.clone()]);
            let value = source.as_ref().map_or(Code::number(0), |(load, source)| at(source).through(load));
            format!("{};", Code::call(&store, [at(&destination), value]))
        };
        if size <= UNROLLED_PIECES * u64::from(step) {
            (0..size as u32).step_by(step as usize).for_each(|offset| self.out.lines.line(piece(Code::number(offset))));
        } else {
            let offset = self.names.fresh("offset");
            self.out.lines.open(format_args!("for (var {offset} = 0u; {offset} < {size}u; {offset} += {step}u)"));
            self.out.lines.line(piece(Code::atom(offset)));
            self.out.lines.close();
        }
    }

    fn stable_address(&mut self, name: &str, address: &Expr) -> Code {
        let code = self.expr(address);
        if address.operands().next().is_none() { code } else { self.bind(name, code) }
    }

    /// A store of part of a word has to leave the rest to other threads.
    fn storer(&mut self, address: &Expr, ty: Scalar) -> String {
        if ty.size() < 4 {
            self.make_atomic(self.spaces(address));
        }
        accessor("store", self.spaces(address), ty)
    }

    fn note_access(&mut self, address: &Expr, access: Access) {
        if access == Access::Volatile {
            self.make_atomic(self.spaces(address));
        }
    }

    fn make_atomic(&mut self, spaces: Spaces) {
        let visible = [Spaces::GLOBAL, Spaces::SHARED].into_iter().filter(|&space| spaces.intersects(space));
        visible.for_each(|space| self.out.atomic |= space);
    }

    pub fn atomic(&mut self, span: Span, op: AtomicOp, args: &[Expr], result: Option<LocalId>) {
        let [address, .., value] = args else { return self.stop(StopReason::Trap, span) };
        let is_plain_sum = op == AtomicOp::Add && result.is_none() && !value.ty.is_float();
        if is_wide(value.ty) && !is_plain_sum || value.ty.size() < 4 {
            return self.stop(StopReason::WideAtomic, span);
        }
        let commutes = !matches!(op, AtomicOp::Exchange | AtomicOp::CompareExchange) && !value.ty.is_float();
        if result.is_some() || !commutes {
            self.out.lines.line(format_args!("leave_open({});", LeftOpen::AtomicOrder.name()));
        }
        let spaces = self.spaces(address);
        if spaces == Spaces::SHARED || !spaces.intersects(Spaces::SHARED) {
            let space = if spaces == Spaces::SHARED { spaces } else { Spaces::GLOBAL };
            return self.atomic_in(space, span, op, args, result);
        }
        // Both sides assign the result, so neither may declare it.
        result.into_iter().for_each(|local| _ = self.local(local));
        let high_word = self.expr(address).field("y");
        self.out.lines.open(format_args!("if {high_word} == SHARED"));
        self.atomic_in(Spaces::SHARED, span, op, args, result);
        self.out.lines.otherwise();
        self.atomic_in(Spaces::GLOBAL, span, op, args, result);
        self.out.lines.close();
    }

    fn atomic_in(&mut self, space: Spaces, span: Span, op: AtomicOp, args: &[Expr], result: Option<LocalId>) {
        self.make_atomic(space);
        let (space, ty, line) = (space.name(), args[1].ty, self.blame(span));
        let (address, value) = (self.expr(&args[0]), self.expr(&args[1]));
        let bits = value.clone().into_bits(ty);
        let native = |function: &str| {
            let word = Code::atom(format!("&{space}_memory[{space}_word({address}, 4u)]"));
            Code::call(function, [word, bits.clone()])
        };
        let update = |operation: &str| {
            let operands = [address.clone(), Code::atom(operation), bits.clone(), line.clone()];
            Code::call(format_args!("atomic_update_{space}"), operands)
        };
        let call = match op {
            AtomicOp::Add if is_wide(ty) => Code::call(format_args!("atomic_add_64_{space}"), [address, value]),
            AtomicOp::Add if ty.is_float() && self.context.reads_float_sums => update("ADD_F32"),
            AtomicOp::Add if ty.is_float() => Code::call(format_args!("atomic_add_f32_{space}"), [address, value]),
            AtomicOp::Add => native("atomicAdd"),
            AtomicOp::Sub => native("atomicSub"),
            AtomicOp::Min if ty.is_signed() => update("MIN_I32"),
            AtomicOp::Max if ty.is_signed() => update("MAX_I32"),
            AtomicOp::Min => native("atomicMin"),
            AtomicOp::Max => native("atomicMax"),
            AtomicOp::And => native("atomicAnd"),
            AtomicOp::Or => native("atomicOr"),
            AtomicOp::Xor => native("atomicXor"),
            AtomicOp::Exchange => native("atomicExchange"),
            AtomicOp::Inc => update("INCREMENT"),
            AtomicOp::Dec => update("DECREMENT"),
            AtomicOp::CompareExchange => {
                let replacement = args.get(2).map(|value| self.expr(value).into_bits(ty));
                Code::call(format_args!("atomic_cas_{space}"), [address, bits].into_iter().chain(replacement))
            }
        };
        self.out.rounds |= ty.is_float();
        self.keep(result, call, Code::bits_as);
    }
}

fn accessor(verb: &str, spaces: Spaces, ty: Scalar) -> String {
    if is_wide(ty) { format!("{verb}_{}_64", spaces.name()) } else { format!("{verb}_{}_{ty}", spaces.name()) }
}
