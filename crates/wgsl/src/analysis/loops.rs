//! Recovers C's `for` and `while` from the IR's one kind of loop.

use lanelab_ir::{Callee, Expr, Label, LocalId, Stmt, StmtKind};

use super::walk::evaluate;
use super::{constant, each_stmt, mentions};

/// A loop with more rounds than this checks the bound in each, even if their number is known.
const MOST_COUNTED_ROUNDS: u32 = 64;

pub struct LoopParts<'a> {
    /// A test at the top, and the value on which the loop ends.
    pub test: Option<(&'a Expr, bool)>,
    pub body: &'a [Stmt],
    /// An assignment at the bottom, of a local that the test reads.
    pub step: Option<(LocalId, &'a Expr)>,
}

impl<'a> LoopParts<'a> {
    pub fn new(label: Label, body: &'a [Stmt]) -> Self {
        let whole = Self { test: None, body, step: None };
        let [first @ Stmt { kind: StmtKind::If { condition, then, otherwise, .. }, .. }, rest @ ..] = body else {
            return whole;
        };
        let test = match (then.as_slice(), otherwise.as_slice()) {
            ([only], []) | ([], [only]) if only.kind == StmtKind::Break(label) => Some((condition, !then.is_empty())),
            _ => return whole,
        };
        match rest {
            [body @ .., Stmt { kind: StmtKind::Assign { local, value }, .. }]
                if mentions(std::slice::from_ref(first)).contains_key(local) =>
            {
                Self { test, body, step: Some((*local, value)) }
            }
            _ => Self { test, body: rest, step: None },
        }
    }

    /// How many rounds it makes at most, for a short innermost loop whose counter starts at a constant.
    /// Such a loop needs no check inside, which lets a driver unroll it.
    pub fn counted_rounds(&self, start: &Expr) -> Option<u32> {
        let ((condition, ends_on), (counter, next)) = (self.test?, self.step?);
        let mut is_simple = mentions(self.body).get(&counter).is_none_or(|mentions| mentions.writes == 0);
        each_stmt(self.body, &mut |stmt| {
            is_simple &= !matches!(stmt.kind, StmtKind::Loop { .. } | StmtKind::Call { callee: Callee::Direct(_), .. });
        });
        let mut value = constant(start).filter(|_| is_simple && !start.ty.is_float())?;
        for rounds in 0..=MOST_COUNTED_ROUNDS {
            if (evaluate(condition, Some((counter, value)))? != 0) == ends_on {
                return Some(rounds);
            }
            value = evaluate(next, Some((counter, value)))?;
        }
        None
    }
}
