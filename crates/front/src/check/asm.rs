//! Inline PTX. lanelab knows only the moves that read a special register.

use lanelab_ir::{Register, Span};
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
            let read = register_move(instruction)
                .and_then(|(output, register)| Some((written.outputs.get(output)?, register)));
            let Some((output, register)) = read else {
                return unsupported(span, message!("feature-ptx", instruction = instruction));
            };
            let target = self.expr(&output.value)?;
            let value = Expr::value(Ty::UNSIGNED, span, ExprKind::Register(register));
            moves.push(self.assignment(None, target, value, span)?);
        }
        Ok(Expr::nothing(span).after(moves))
    }
}

/// Reads `mov.u32 %0, %%smid` as output 0 and that register.
fn register_move(instruction: &str) -> Option<(usize, Register)> {
    let words: Vec<_> = instruction.split([' ', '\t', '\n', ',']).filter(|word| !word.is_empty()).collect();
    let ["mov.u32" | "mov.s32" | "mov.b32", output, source] = words[..] else { return None };
    let register = match source.strip_prefix("%%").or(source.strip_prefix('%'))? {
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
    Some((output.strip_prefix('%')?.parse().ok()?, register))
}
