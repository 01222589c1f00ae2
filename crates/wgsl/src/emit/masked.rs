//! Statements with a collective in them, which every thread walks under a mask (see `library/masking.wgsl`).

use lanelab_ir::{Expr, Stmt, StmtKind};

use super::code::Code;
use super::function::FunctionWriter;
use crate::analysis::{Exit, early_exits, exits};

impl FunctionWriter<'_> {
    pub fn masked_function(&mut self) {
        let function = &self.routine.function;
        self.result = function.result.map(|ty| self.new_variable("result", ty));
        self.everyone_runs = true;
        self.rejoining(Exit::Return, &function.body, |this| this.masked_body(&function.body));
        if let Some(result) = &self.result {
            self.out.lines.line(format_args!("return {result};"));
        }
    }

    fn masked_body(&mut self, body: &[Stmt]) {
        let (program, rank) = (self.context.program, self.routine.rank);
        let is_collective = |stmt: &Stmt| program.effects(rank, stmt).collective;
        let stands_alone = |stmt: &Stmt| is_collective(stmt) || conditional_exit(stmt).is_some();
        self.in_scope(body, |this| {
            for stretch in body.chunk_by(|a, b| !stands_alone(a) && !stands_alone(b) && exits(a).is_empty()) {
                this.at(stretch[0].span);
                match (stretch, conditional_exit(&stretch[0])) {
                    (_, Some((condition, exit))) => {
                        let call = Code::call("skip_if", [this.expr(condition), this.rejoins[&exit].clone()]);
                        this.out.lines.line(format_args!("{call};"));
                    }
                    ([stmt], _) if is_collective(stmt) => this.masked_stmt(stmt),
                    _ => this.for_active_threads(stretch),
                }
            }
        });
    }

    fn for_active_threads(&mut self, stretch: &[Stmt]) {
        self.everyone_runs = false;
        self.out.lines.open("if is_active()");
        if early_exits(stretch).is_empty() {
            self.body(stretch);
        } else {
            self.breakable_block(None, stretch);
        }
        self.out.lines.close();
        self.everyone_runs = true;
    }

    /// Masked-off threads evaluate the operands too. That is harmless: they report nothing and assign nothing.
    fn masked_stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::If { condition, then, otherwise, .. } => self.masked_branch(condition, then, otherwise),
            StmtKind::Block { label, body } => self.rejoining(Exit::Break(*label), body, |this| this.masked_body(body)),
            StmtKind::Loop { label, body } => self.rejoining(Exit::Break(*label), body, |this| {
                let line = this.blame(stmt.span);
                this.out.lines.open(format_args!("while any_thread_active({line})"));
                this.loop_round(stmt, |this| this.masked_body(body));
                this.out.lines.close();
            }),
            _ => self.stmt(stmt),
        }
    }

    fn masked_branch(&mut self, condition: &Expr, then: &[Stmt], otherwise: &[Stmt]) {
        let (condition, place) = (self.expr(condition), self.out.new_place());
        self.out.lines.line(format_args!("begin_if({condition}, {place});"));
        self.masked_body(then);
        if !otherwise.is_empty() {
            self.out.lines.line(format_args!("begin_else({place});"));
            self.masked_body(otherwise);
        }
        self.out.lines.line(format_args!("rejoin({place});"));
    }

    /// Writes something that `body` is inside of, and after it brings back the threads that took `exit`.
    fn rejoining(&mut self, exit: Exit, body: &[Stmt], write: impl FnOnce(&mut Self)) {
        if body.iter().any(|stmt| exits(stmt).contains(&exit)) {
            self.rejoins.insert(exit, self.out.new_place());
        }
        write(self);
        if let Some(place) = self.rejoins.remove(&exit) {
            self.out.lines.line(format_args!("rejoin({place});"));
        }
    }
}

/// `if (condition) break;` or `if (condition) return;`
fn conditional_exit(stmt: &Stmt) -> Option<(&Expr, Exit)> {
    let StmtKind::If { condition, then, otherwise, .. } = &stmt.kind else { return None };
    match (then.as_slice(), otherwise.as_slice()) {
        ([Stmt { kind: StmtKind::Break(label), .. }], []) => Some((condition, Exit::Break(*label))),
        ([Stmt { kind: StmtKind::Return(None), .. }], []) => Some((condition, Exit::Return)),
        _ => None,
    }
}
