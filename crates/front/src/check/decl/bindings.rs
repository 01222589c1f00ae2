//! Structured bindings: `auto [a, b] = value;`

use lanelab_ir::Span;
use lanelab_message::message;
use lanelab_syntax::ast::{self, Symbol};

use crate::check::Checker;
use crate::check::init::Source;
use crate::check::lookup::Want;
use crate::error::{Result, fail};
use crate::model::hir::{Expr, Overloads, Stmt};
use crate::model::*;

impl<'a> Checker<'a> {
    pub(in crate::check) fn declare_bindings(
        &mut self,
        written: &'a ast::Bindings,
        source: Source,
        span: Span,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let ty = match (self.resolve_type(&written.ty)?, &source) {
            // Here alone an array is copied whole.
            (ty, Source::Copy(value)) if !ty.is_reference() && value.ty.as_array().is_some() => {
                value.ty.qualified(ty.cv)
            }
            (ty, _) => ty,
        };
        let source = match source {
            Source::Copy(array) if ty.as_array().is_some() => Source::Copy(array.load()),
            other => other,
        };
        let whole = self.new_variable(Symbol::default(), ty, span);
        self.start_local(whole, source, span, out)?;
        let whole = self.variable_place(whole, span).followed();
        let parts = self.decompose(whole.clone(), written.names.len(), out)?;
        if parts.len() != written.names.len() {
            return fail(span, message!("wrong-binding-count", ty = self.describe(whole.ty), count = parts.len()));
        }
        for (name, part) in written.names.iter().zip(parts) {
            let entity = Entity::Place(part.into(), self.current_function());
            self.define_name(self.here.scope, (&name.text).into(), entity, name.span)?;
        }
        Ok(())
    }

    fn decompose(&mut self, whole: Expr, wanted: usize, out: &mut Vec<Stmt>) -> Result<Vec<Expr>> {
        let span = whole.span;
        if let Some((element, Bound::Known(length))) = whole.ty.as_array() {
            let stride = self.layout(element, span)?.size;
            return Ok((0..length.min(wanted as u64 + 1))
                .map(|index| whole.clone().member(element, index * stride))
                .collect());
        }
        let Some(class) = self.complete(whole.ty, span)? else { return Ok(Vec::new()) };
        let Some(length) = self.tuple_size(class, span) else {
            let fields = self.model.classes[class].fields.clone();
            return Ok(fields.iter().map(|field| self.field_of(whole.clone(), field)).collect());
        };
        let get = |index| {
            let explicit = Some(vec![Arg::Value(Ty::SIZE, index)]);
            let get = Overloads { name: "get".into(), set: Vec::new(), explicit, object: None, is_qualified: false };
            let part = self.call_overloads(get, vec![whole.clone()], span)?;
            let reference = self.new_variable(Symbol::default(), Ty::AUTO.reference(ReferenceKind::Rvalue), span);
            self.start_local(reference, Source::Copy(part), span, out)?;
            Ok(self.variable_place(reference, span).followed())
        };
        (0..length.min(wanted as u64 + 1)).map(get).collect()
    }

    /// `std::tuple_size<class>::value`, if there is one.
    fn tuple_size(&mut self, class: ClassId, span: Span) -> Option<u64> {
        let template = self.as_template(&self.library(&["std", "tuple_size"], span).ok()?)?;
        let Entity::Type(size) = self.apply_template(template, vec![Arg::Type(class.into())], span).ok()? else {
            return None;
        };
        let size = self.complete(size, span).ok()??;
        let (value, _) = self.lookup_member(self.model.classes[size].scope, &"value".into(), Want::Anything)?;
        let value = self.entity_expr(value, span).ok()?;
        self.constant_bits(&value).ok()
    }
}
