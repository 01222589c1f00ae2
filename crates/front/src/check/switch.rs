//! `switch`, which becomes a row of tests that each go to a label in the body.

use lanelab_ir::{CompareOp, Span};
use lanelab_message::message;
use lanelab_syntax::ast;

use super::Checker;
use crate::error::{Error, Result, fail};
use crate::model::hir::{Expr, Label, StmtKind};
use crate::model::*;

pub(super) struct Switch {
    ty: Ty,
    /// `None` is `default`.
    cases: Vec<(Option<u64>, Label)>,
}

impl<'a> Checker<'a> {
    pub(super) fn switch_statement(
        &mut self,
        init: Option<&'a ast::Stmt>,
        value: &'a ast::Condition,
        body: &'a ast::Stmt,
        span: Span,
    ) -> Result<StmtKind> {
        let end = self.new_label();
        let stmts = self.scoped(span, |this, out| {
            this.statements(init.map(std::slice::from_ref).unwrap_or_default(), out);
            let value = this.tested_value(value, out)?;
            let value = this.scalar_operand(value)?;
            let value = if value.ty.is_enum() { value } else { this.integer_operand(value)? };
            let (at, mut effects) = (value.span, Vec::new());
            let value = this.remember(value, &mut effects);
            out.extend(effects.into_iter().map(Expr::into_stmt));

            let function = this.function()?;
            let outer =
                (function.break_to.replace(end), function.switch.replace(Switch { ty: value.ty, cases: Vec::new() }));
            let body = this.substatement(body);
            let function = this.function()?;
            let cases = function.switch.take().map(|switch| switch.cases).unwrap_or_default();
            (function.break_to, function.switch) = outer;

            let mut otherwise = StmtKind::Exit(end);
            for (case, label) in cases {
                let Some(bits) = case else {
                    otherwise = StmtKind::Goto(label);
                    continue;
                };
                let matches = value.clone().compare(CompareOp::Equal, Expr::constant(value.ty, at, bits));
                out.push(StmtKind::If(matches, vec![StmtKind::Goto(label).at(at)], Vec::new()).at(at));
            }
            out.push(otherwise.at(at));
            out.extend(body?);
            Ok(())
        })?;
        Ok(StmtKind::Block(Some(end), stmts))
    }

    pub(super) fn case_label(&mut self, value: Option<&'a ast::Expr>, span: Span) -> Result<Label> {
        let keyword = if value.is_some() { "case" } else { "default" };
        let outside = || Error::at(span, message!("misplaced-keyword", keyword = keyword));
        let ty = self.function()?.switch.as_ref().ok_or_else(outside)?.ty;
        let case = match value {
            Some(value) => {
                let value = self.expr(value)?;
                let ty = if self.model.is_scoped_enum(ty) { ty } else { ty.arithmetic().map_or(ty, Ty::from) };
                let value = self.copy_init(ty, value)?;
                Some(self.constant_bits(&value)?)
            }
            None => None,
        };
        let label = self.new_label();
        let cases = &mut self.function()?.switch.as_mut().ok_or_else(outside)?.cases;
        if cases.iter().any(|&(other, _)| other == case) {
            return fail(span, message!("duplicate-case"));
        }
        cases.push((case, label));
        Ok(label)
    }
}
