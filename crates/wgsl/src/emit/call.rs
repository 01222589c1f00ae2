//! Calls of functions and of the device's services.

use lanelab_ir::{Builtin, Callee, DeviceCall, Expr, LocalId, Scalar, Stmt};

use super::code::{Code, is_wide};
use super::expr::convert;
use super::function::FunctionWriter;
use crate::analysis::Spaces;
use crate::{PrintStatement, StopReason};

impl FunctionWriter<'_> {
    pub fn call(&mut self, stmt: &Stmt, callee: &Callee, args: &[Expr], result: Option<LocalId>) {
        let result = result.filter(|&local| self.is_read(local));
        match callee {
            Callee::Direct(_) => self.call_function(stmt, args, result),
            Callee::Builtin(Builtin::Atomic(op)) => self.atomic(stmt.span, *op, args, result),
            Callee::Builtin(Builtin::Warp(op)) => self.warp_function(stmt.span, *op, args, result),
            Callee::Builtin(Builtin::Barrier(op)) => self.barrier(stmt.span, *op, args, result),
            Callee::Builtin(Builtin::Device(call)) => self.device_call(stmt, *call, args, result),
            // Neither is left in device code by now.
            Callee::Builtin(Builtin::Host(_)) | Callee::Indirect(_) => self.stop(StopReason::Trap, stmt.span),
        }
    }

    /// Makes a call, and gives `result` what `adapt` makes of its value.
    pub fn keep(&mut self, result: Option<LocalId>, call: Code, adapt: impl FnOnce(Code, Scalar) -> Code) {
        match result {
            Some(local) => self.assign(local, adapt(call, self.routine.function.locals[local].ty)),
            None => self.out.lines.line(format_args!("{call};")),
        }
    }

    fn call_function(&mut self, stmt: &Stmt, args: &[Expr], result: Option<LocalId>) {
        let Some(key) = self.context.pointers.called(self.routine, self.instance, stmt) else {
            return self.stop(StopReason::Recursion, stmt.span);
        };
        self.mark_print_place(stmt);
        let call = Code::call(&self.context.function_names[&key], self.exprs(args));
        self.keep(result, call, |value, _| value);
    }

    fn device_call(&mut self, stmt: &Stmt, call: DeviceCall, args: &[Expr], result: Option<LocalId>) {
        match call {
            DeviceCall::Printf => self.printf(stmt, args, result),
            DeviceCall::AssertFail => self.stop(StopReason::Assert, stmt.span),
            DeviceCall::Trap => self.stop(StopReason::Trap, stmt.span),
            DeviceCall::Malloc | DeviceCall::Free => self.stop(StopReason::DeviceHeap, stmt.span),
            DeviceCall::Clock => {
                self.keep(result, Code::atom("read_clock()"), |ticks, ty| convert(ticks, Scalar::I64, ty));
            }
            DeviceCall::FenceBlock | DeviceCall::FenceDevice | DeviceCall::FenceSystem => {
                self.out.atomic |= Spaces::GLOBAL;
                self.out.lines.line("// WGSL has no fence, so every global access of this kernel is atomic.");
            }
            DeviceCall::Sleep => {}
        }
    }

    fn printf(&mut self, stmt: &Stmt, args: &[Expr], result: Option<LocalId>) {
        self.mark_print_place(stmt);
        let statement = [self.out.prints.len(), args.len()].map(|count| Code::number(count as u32));
        self.out.prints.push(PrintStatement { span: stmt.span, types: args.iter().map(|arg| arg.ty).collect() });
        self.out.lines.line(format_args!("{};", Code::call("begin_printf", statement)));
        for arg in args {
            let bits = self.expr(arg).into_bits(arg.ty);
            if self.spaces(arg).intersects(Spaces::SHARED | Spaces::LOCAL) {
                self.out.lines.open(format_args!("if {0} == SHARED || {0} == LOCAL", bits.clone().field("y")));
                self.stop(StopReason::PrivateString, stmt.span);
                self.out.lines.close();
            }
            let function = if is_wide(arg.ty) { "print_value" } else { "print_word" };
            self.out.lines.line(format_args!("{};", bits.through(function)));
        }
        if let Some(local) = result {
            self.assign(local, Code::literal(Scalar::I32, args.len().saturating_sub(1) as u64));
        }
    }

    /// Writes one round of a loop.
    pub fn loop_round(&mut self, stmt: &Stmt, write: impl FnOnce(&mut Self)) {
        let levels = u32::from(self.mark_print_place(stmt));
        self.print_level -= levels;
        write(self);
        self.print_level += levels;
    }

    /// If `stmt` can print, records that the thread has come to it (see `library/print.wgsl`).
    fn mark_print_place(&mut self, stmt: &Stmt) -> bool {
        let prints = self.context.program.effects(self.routine.rank, stmt).print_levels > 0;
        if prints {
            let place = self.out.new_place();
            self.out.lines.line(format_args!("reach_place({}u, {place});", self.print_level - 1));
        }
        prints
    }
}
