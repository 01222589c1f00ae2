//! Barriers and warp functions.

use lanelab_ir::{BarrierOp, Expr, LocalId, Scalar, Span, WarpOp};

use super::code::{Code, is_wide};
use super::function::FunctionWriter;

impl FunctionWriter<'_> {
    pub fn barrier(&mut self, span: Span, op: BarrierOp, args: &[Expr], result: Option<LocalId>) {
        let line = self.blame(span);
        let call = match args {
            [vote] => Code::call(format_args!("syncthreads_{op}"), [self.converted(vote, Scalar::Bool), line]),
            _ if self.context.masks => line.through("masked_syncthreads"),
            _ => Code::atom("syncthreads()"),
        };
        self.keep(result, call, |count, _| count);
    }

    pub fn warp_function(&mut self, span: Span, op: WarpOp, args: &[Expr], result: Option<LocalId>) {
        let call = match args.split_first() {
            None => Code::atom("activemask()"),
            Some((mask, rest)) => {
                let (mask, line) = (self.converted(mask, Scalar::U32), self.blame(span));
                let (function, operands) = self.warp_operands(op, rest);
                Code::call(function, [mask].into_iter().chain(operands).chain([line]))
            }
        };
        self.keep(result, call, Code::bits_as);
    }

    /// The library's function, and what it takes between the mask and the line.
    fn warp_operands(&mut self, op: WarpOp, args: &[Expr]) -> (String, Vec<Code>) {
        let Some((value, rest)) = args.split_first() else { return ("syncwarp".to_owned(), Vec::new()) };
        let signed = |if_signed, if_not| if value.ty.is_signed() { if_signed } else { if_not };
        let (function, detail) = match op {
            WarpOp::ActiveMask | WarpOp::Sync | WarpOp::Ballot => return self.vote("ballot_sync", value),
            WarpOp::Any => return self.vote("any_sync", value),
            WarpOp::All => return self.vote("all_sync", value),
            WarpOp::Uniform => return self.vote("uni_sync", value),
            WarpOp::Shuffle => ("shfl_sync", Some("lane_at")),
            WarpOp::ShuffleUp => ("shfl_sync", Some("lane_up")),
            WarpOp::ShuffleDown => ("shfl_sync", Some("lane_down")),
            WarpOp::ShuffleXor => ("shfl_sync", Some("lane_xor")),
            WarpOp::MatchAny => ("match_any_sync", None),
            WarpOp::MatchAll => ("match_all_sync", None),
            WarpOp::ReduceAdd => ("reduce_sync", Some("ADD")),
            WarpOp::ReduceMin => ("reduce_sync", Some(signed("MIN_I32", "MIN_U32"))),
            WarpOp::ReduceMax => ("reduce_sync", Some(signed("MAX_I32", "MAX_U32"))),
            WarpOp::ReduceAnd => ("reduce_sync", Some("AND")),
            WarpOp::ReduceOr => ("reduce_sync", Some("OR")),
            WarpOp::ReduceXor => ("reduce_sync", Some("XOR")),
        };
        let mut operands = vec![self.expr(value).into_bits(value.ty)];
        operands.extend(detail.map(|detail| match rest {
            [] => Code::atom(detail),
            _ => Code::call(detail, rest.iter().map(|arg| self.converted(arg, Scalar::U32))),
        }));
        (format!("{function}{}", if is_wide(value.ty) { "_64" } else { "" }), operands)
    }

    fn vote(&mut self, function: &str, predicate: &Expr) -> (String, Vec<Code>) {
        (function.to_owned(), vec![self.converted(predicate, Scalar::Bool)])
    }
}
