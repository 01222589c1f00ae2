//! Which functions an exception can come out of.

use lanelab_ir::{self as ir, Side};

use super::Linker;
use crate::lower::{Code, Exceptions};

impl Linker<'_> {
    /// `None` if the program never catches anything.
    pub(super) fn find_exceptions(&self) -> Option<Exceptions> {
        if !self.symbols.has_handlers || self.symbols.thrown.is_empty() {
            return None;
        }
        let host_function = |index: usize| match self.symbols.functions.get_index(index)? {
            (&Code::Function(Side::Host, function), _) => Some(function),
            _ => None,
        };
        // Starting from the last answer keeps the answers growing, so that they settle.
        let mut can_throw = self.symbols.throwing.clone();
        can_throw.extend(self.exceptions.iter().flat_map(|known| &known.can_throw));
        loop {
            let throws = |callee: &ir::Callee| match callee {
                ir::Callee::Direct(id) => {
                    host_function(id.into_raw().into_u32() as usize).is_some_and(|id| can_throw.contains(&id))
                }
                ir::Callee::Indirect(_) => true,
                ir::Callee::Builtin(_) => false,
            };
            let lowered = self
                .functions
                .iter()
                .enumerate()
                .filter_map(|(index, function)| Some((host_function(index)?, function.as_ref()?)));
            let more: Vec<_> = lowered
                .filter(|(id, function)| !can_throw.contains(id) && calls_any(function, throws))
                .map(|(id, _)| id)
                .collect();
            if more.is_empty() {
                return Some(Exceptions { can_throw, thrown: self.symbols.thrown.iter().copied().collect() });
            }
            can_throw.extend(more);
        }
    }
}

fn calls_any(function: &ir::Function, test: impl Fn(&ir::Callee) -> bool) -> bool {
    let mut found = false;
    for stmt in &function.body {
        stmt.walk(&mut |stmt| found |= matches!(&stmt.kind, ir::StmtKind::Call { callee, .. } if test(callee)));
    }
    found
}
