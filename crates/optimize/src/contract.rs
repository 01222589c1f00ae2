//! `nvcc --fmad=true`.

use lanelab_ir::{BinaryOp, Expr, ExprKind, Intrinsic, Module, Side, UnaryOp};

use crate::visit::{self, take};

/// Rounds `a * b + c` once in device code, where one expression has both operations. Unlike the other passes,
/// this changes results.
pub fn fuse_multiply_add(module: &mut Module) {
    for function in module.functions.values_mut().filter(|function| function.kind.side() == Side::Device) {
        visit::statements_mut(&mut function.body, &mut |stmt| visit::rewrite_operands(stmt, &mut fuse));
    }
}

fn fuse(expr: &mut Expr) {
    let ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract), left, right) = &mut expr.kind else { return };
    let of_right = |term: Expr| match op {
        BinaryOp::Subtract => Expr::new(term.ty, term.span, ExprKind::Unary(UnaryOp::Negate, term.into())),
        _ => term,
    };
    let args = match (&mut left.kind, &mut right.kind) {
        _ if !expr.ty.is_float() => return,
        (ExprKind::Binary(BinaryOp::Multiply, a, b), _) => vec![take(a), take(b), of_right(take(right))],
        (_, ExprKind::Binary(BinaryOp::Multiply, a, b)) => vec![of_right(take(a)), take(b), take(left)],
        _ => return,
    };
    expr.kind = ExprKind::Intrinsic(Intrinsic::Fma, args);
}
