//! Where control can go from a statement, other than on to the next.

use std::collections::BTreeSet;

use lanelab_ir::{Label, Stmt, StmtKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Break(Label),
    Return,
}

pub fn exits(stmt: &Stmt) -> BTreeSet<Exit> {
    let mut found: BTreeSet<_> = stmt.children().flat_map(exits).collect();
    match stmt.kind {
        StmtKind::Break(label) => found.insert(Exit::Break(label)),
        StmtKind::Return(_) => found.insert(Exit::Return),
        StmtKind::Block { label, .. } | StmtKind::Loop { label, .. } => found.remove(&Exit::Break(label)),
        _ => false,
    };
    found
}

/// The exits that skip some of `body`. Any other is the last thing that it does.
pub fn early_exits(body: &[Stmt]) -> BTreeSet<Exit> {
    let Some((last, others)) = body.split_last() else { return BTreeSet::new() };
    let mut found = match &last.kind {
        StmtKind::If { then, otherwise, .. } => &early_exits(then) | &early_exits(otherwise),
        StmtKind::Block { label, body } => &early_exits(body) - &BTreeSet::from([Exit::Break(*label)]),
        StmtKind::Loop { .. } => exits(last),
        _ => BTreeSet::new(),
    };
    found.extend(others.iter().flat_map(exits));
    found
}
