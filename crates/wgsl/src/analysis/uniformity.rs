//! Whether a kernel can do without masking.
//!
//! A browser accepts a barrier only where it can prove that all threads arrive together. This proof is weaker than
//! WGSL's own, so whatever passes here passes there.

use std::collections::BTreeSet;

use lanelab_ir::{Callee, Expr, ExprKind, FunctionId, Label, LocalId, Register, Stmt, StmtKind};

use super::{Exit, Program, assigned};

/// Whether every thread of a block comes to every barrier and warp function.
pub fn stays_converged(program: &Program<'_>) -> bool {
    let mut facts = Facts::default();
    loop {
        let before = facts.clone();
        for (&function, routine) in program.routines.iter().filter(|(_, routine)| routine.effects.collective) {
            let mut walk = Walk { program, function, facts: &mut facts, left: BTreeSet::new() };
            walk.body(&routine.function.body, true);
        }
        if facts.diverges || facts == before {
            return !facts.diverges;
        }
    }
}

#[derive(Clone, Default, PartialEq, Eq)]
struct Facts {
    varying: BTreeSet<(FunctionId, LocalId)>,
    /// Loops that some threads leave before others.
    uneven: BTreeSet<(FunctionId, Label)>,
    diverges: bool,
}

struct Walk<'a> {
    program: &'a Program<'a>,
    function: FunctionId,
    facts: &'a mut Facts,
    /// The exits that only some of the threads have taken.
    left: BTreeSet<Exit>,
}

impl Walk<'_> {
    fn body(&mut self, body: &[Stmt], together: bool) {
        for stmt in body {
            self.stmt(stmt, together && self.left.is_empty());
        }
    }

    fn stmt(&mut self, stmt: &Stmt, together: bool) {
        let collective = self.program.effects(self.program.routines[&self.function].rank, stmt).collective;
        self.facts.diverges |= collective && !together;
        match &stmt.kind {
            StmtKind::Assign { value, .. } if together && self.is_uniform(value) => return,
            StmtKind::Call { callee: Callee::Direct(callee), args, .. } => {
                for (&param, arg) in self.program.routines[callee].function.params.iter().zip(args) {
                    if !self.is_uniform(arg) {
                        self.facts.varying.insert((*callee, param));
                    }
                }
            }
            StmtKind::If { condition, then, otherwise, .. } => {
                let together = together && self.is_uniform(condition);
                self.body(then, together);
                self.body(otherwise, together);
            }
            StmtKind::Block { label, body } => {
                self.body(body, together);
                self.left.remove(&Exit::Break(*label));
            }
            StmtKind::Loop { label, body } => {
                // In a loop without a collective, each thread checks the bound for itself.
                self.body(body, together && collective && !self.facts.uneven.contains(&(self.function, *label)));
                if !self.left.is_empty() {
                    self.facts.uneven.insert((self.function, *label));
                }
                self.left.remove(&Exit::Break(*label));
            }
            StmtKind::Break(label) if !together => _ = self.left.insert(Exit::Break(*label)),
            StmtKind::Return(_) if !together => _ = self.left.insert(Exit::Return),
            _ => {}
        }
        self.facts.varying.extend(assigned(stmt).map(|local| (self.function, local)));
    }

    fn is_uniform(&self, expr: &Expr) -> bool {
        use Register::{BlockDimX, BlockDimY, BlockDimZ, BlockX, BlockY, BlockZ, GridDimX, GridDimY, GridDimZ};
        !expr.any(&mut |part| match part.kind {
            ExprKind::Local(local) => self.facts.varying.contains(&(self.function, local)),
            // The kernel has `blockIdx` as a parameter. Other functions read it from a variable, which WGSL distrusts.
            ExprKind::Register(BlockX | BlockY | BlockZ) => self.function != self.program.kernel,
            ExprKind::Register(BlockDimX | BlockDimY | BlockDimZ | GridDimX | GridDimY | GridDimZ) => false,
            ExprKind::Register(_) | ExprKind::Load(..) => true,
            _ => false,
        })
    }
}
