//! The binary operators, which `#if` and the parser share.

use crate::ast::BinaryOp;

/// Higher binds tighter.
pub(crate) type Precedence = u8;

/// That of `||`, the loosest operator above `?:`.
pub(crate) const LOOSEST: Precedence = 1;

pub(crate) fn binary(text: &str) -> Option<(BinaryOp, Precedence)> {
    Some(match text {
        "," => (BinaryOp::Comma, 0),
        "||" => (BinaryOp::Or, LOOSEST),
        "&&" => (BinaryOp::And, 2),
        "|" => (BinaryOp::BitOr, 3),
        "^" => (BinaryOp::BitXor, 4),
        "&" => (BinaryOp::BitAnd, 5),
        "==" => (BinaryOp::Equal, 6),
        "!=" => (BinaryOp::NotEqual, 6),
        "<" => (BinaryOp::Less, 7),
        "<=" => (BinaryOp::LessEqual, 7),
        ">" => (BinaryOp::Greater, 7),
        ">=" => (BinaryOp::GreaterEqual, 7),
        "<<" => (BinaryOp::ShiftLeft, 8),
        ">>" => (BinaryOp::ShiftRight, 8),
        "+" => (BinaryOp::Add, 9),
        "-" => (BinaryOp::Subtract, 9),
        "*" => (BinaryOp::Multiply, 10),
        "/" => (BinaryOp::Divide, 10),
        "%" => (BinaryOp::Remainder, 10),
        _ => return None,
    })
}

/// The `+` of `+=`.
pub(crate) fn compound_assignment(text: &str) -> Option<BinaryOp> {
    match text.strip_suffix('=')? {
        "<" | ">" => None,
        operator => binary(operator).map(|(op, _)| op),
    }
}
