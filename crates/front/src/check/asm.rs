//! Inline PTX. lanelab knows only the moves that read a special register.

use lanelab_ir::{BinaryOp, Register, Span, UnaryOp};
use lanelab_message::message;
use lanelab_syntax::ast;

use super::Checker;
use crate::error::{Result, unsupported};
use crate::model::Ty;
use crate::model::hir::{Expr, ExprKind};

impl<'a> Checker<'a> {
    pub(super) fn inline_ptx(&mut self, written: &'a ast::Asm, span: Span) -> Result<Expr> {
        let instructions = written.template.split(';').map(|text| text.trim_matches([' ', '\t', '\n', '{', '}']));
        let mut moves = Vec::new();
        for instruction in instructions.filter(|instruction| !instruction.is_empty()) {
            let refusal = || unsupported(span, message!("feature-ptx", instruction = instruction));
            let Some((output, source)) = register_move(instruction) else { return refusal() };
            let value = match source {
                "clock" | "clock64" => Some(self.call_library(source, Vec::new(), span)?),
                _ => special_register(source, span),
            };
            let (Some(output), Some(value)) = (written.outputs.get(output), value) else { return refusal() };
            let target = self.expr(&output.value)?;
            moves.push(self.assignment(None, target, value, span)?);
        }
        Ok(Expr::nothing(span).after(moves))
    }
}

/// Reads `mov.u32 %0, %%smid` as output 0 and `smid`.
fn register_move(instruction: &str) -> Option<(usize, &str)> {
    let words: Vec<_> = instruction.split([' ', '\t', '\n', ',']).filter(|word| !word.is_empty()).collect();
    let ["mov.u32" | "mov.s32" | "mov.b32" | "mov.u64" | "mov.s64", output, source] = words[..] else { return None };
    Some((output.strip_prefix('%')?.parse().ok()?, source.strip_prefix("%%").or(source.strip_prefix('%'))?))
}

fn special_register(name: &str, span: Span) -> Option<Expr> {
    let read = |register| Expr::value(Ty::UNSIGNED, span, ExprKind::Register(register));
    let number = |bits| Expr::constant(Ty::UNSIGNED, span, bits);
    let from_lane = |bits: u32| number(bits.into()).binary(BinaryOp::ShiftLeft, read(Register::Lane));
    let register = match name {
        "lanemask_eq" => return Some(from_lane(1)),
        "lanemask_ge" => return Some(from_lane(!0)),
        "lanemask_gt" => return Some(from_lane(!1)),
        "lanemask_lt" => return Some(from_lane(!0).unary(UnaryOp::Not)),
        "lanemask_le" => return Some(from_lane(!1).unary(UnaryOp::Not)),
        "laneid" => Register::Lane,
        "warpid" => Register::Warp,
        "smid" => Register::Sm,
        "nsmid" => Register::SmCount,
        "tid.x" => Register::ThreadX,
        "tid.y" => Register::ThreadY,
        "tid.z" => Register::ThreadZ,
        "ntid.x" => Register::BlockDimX,
        "ntid.y" => Register::BlockDimY,
        "ntid.z" => Register::BlockDimZ,
        "ctaid.x" => Register::BlockX,
        "ctaid.y" => Register::BlockY,
        "ctaid.z" => Register::BlockZ,
        "nctaid.x" => Register::GridDimX,
        "nctaid.y" => Register::GridDimY,
        "nctaid.z" => Register::GridDimZ,
        _ => return None,
    };
    Some(read(register))
}
