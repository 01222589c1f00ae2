//! `new` and `delete`.

use lanelab_ir::{BinaryOp, Span};
use lanelab_message::message;
use lanelab_syntax::ast::{self, Operator};

use crate::check::Checker;
use crate::check::init::Source;
use crate::check::lifetime::Direction;
use crate::check::lookup::Want;
use crate::error::{Error, Result, fail};
use crate::model::hir::{Expr, ExprKind, Overloads, StmtKind};
use crate::model::*;

/// Where the memory comes from.
#[derive(Default)]
struct Allocator {
    /// Written `::new`, which ignores the class's own operator.
    is_global: bool,
    placement: Vec<Expr>,
}

impl<'a> Checker<'a> {
    pub(super) fn new_expression(&mut self, written: &'a ast::New, span: Span) -> Result<Expr> {
        let allocator = Allocator { is_global: written.is_global, placement: self.expr_list(&written.placement)? };
        let ty = self.initialized_type(&written.ty)?;
        let source = self.source(written.initializer.as_ref())?;
        let ty = if ty.has_auto() { self.deduce_from_source(ty, &source, span)? } else { ty };
        let (element, count) = match (&written.count, ty.as_array()) {
            (Some(count), _) => (ty, self.expr(count).and_then(|count| self.integer_operand(count))?.convert(Ty::SIZE)),
            (None, Some((element, Bound::Known(length)))) => (element, Expr::constant(Ty::SIZE, span, length)),
            (None, _) => return self.allocate_object(allocator, ty, source, span),
        };
        let mut effects = Vec::new();
        let count = self.remember(count, &mut effects);
        Ok(self.allocate_array(allocator, element, count, source, span)?.after(effects))
    }

    pub(in crate::check) fn new_object(&mut self, ty: Ty, source: Source, span: Span) -> Result<Expr> {
        self.allocate_object(Allocator { is_global: true, ..Allocator::default() }, ty, source, span)
    }

    pub(in crate::check) fn new_array(&mut self, element: Ty, count: Expr, source: Source, span: Span) -> Result<Expr> {
        self.allocate_array(Allocator { is_global: true, ..Allocator::default() }, element, count, source, span)
    }

    fn allocate_object(&mut self, allocator: Allocator, ty: Ty, source: Source, span: Span) -> Result<Expr> {
        let size = Expr::constant(Ty::SIZE, span, self.layout(ty, span)?.size);
        let mut effects = Vec::new();
        let block = self.allocate(allocator, Operator::New, ty, size)?;
        let pointer = self.remember(block.convert(ty.pointer()), &mut effects);
        effects.extend(self.initialize(ty, source, span)?.map(|value| pointer.clone().deref().initialize(value)));
        Ok(pointer.after(effects))
    }

    fn allocate_array(
        &mut self,
        allocator: Allocator,
        element: Ty,
        count: Expr,
        source: Source,
        span: Span,
    ) -> Result<Expr> {
        let number = |value| Expr::constant(Ty::SIZE, span, value);
        let stride = self.layout(element, span)?.size;
        let header = if allocator.placement.is_empty() { self.array_header(element) } else { 0 };
        let size = count.clone().binary(BinaryOp::Multiply, number(stride)).binary(BinaryOp::Add, number(header));
        let block = self.allocate(allocator, Operator::NewArray, element, size)?;
        let mut effects = Vec::new();
        let first = self.remember(block.element(number(header), 1).convert(element.pointer()), &mut effects);
        if header > 0 {
            effects.push(stored_count(&first).initialize(count.clone()));
        }
        let (listed, rest) = match source {
            Source::Nothing => (Vec::new(), Source::Nothing),
            Source::List(items) | Source::Copy(Expr { kind: ExprKind::Braces(items), .. }) => {
                (items, Source::Direct(Vec::new()))
            }
            Source::Direct(values) if values.is_empty() => (values, Source::Direct(Vec::new())),
            Source::Direct(_) | Source::Copy(_) => return fail(span, message!("array-needs-braces")),
        };
        let given = number(listed.len() as u64);
        let has_rest = count.as_constant().is_none_or(|count| count > listed.len() as u64);
        for (index, item) in listed.into_iter().enumerate() {
            let value = self.copy_init(element, item)?;
            effects.push(first.clone().element(number(index as u64), stride as i64).deref().initialize(value));
        }
        if has_rest {
            let (start, left) =
                (first.clone().element(given.clone(), stride as i64), count.binary(BinaryOp::Subtract, given));
            let fill = |this: &mut Self, place: Expr, _| {
                Ok(this.initialize(element, rest, span)?.map(|value| place.initialize(value)))
            };
            effects.extend(self.for_each_element(start, left, Direction::Forwards, fill)?);
        }
        Ok(first.after(effects))
    }

    /// The bytes before an array that hold its length, if `delete[]` will need that.
    fn array_header(&self, element: Ty) -> u64 {
        let align = self.model.layout(element).map_or(1, |layout| layout.align);
        if self.model.triviality(element).destroy { 0 } else { align.max(8).into() }
    }

    fn allocate(&mut self, allocator: Allocator, operator: Operator, ty: Ty, size: Expr) -> Result<Expr> {
        let span = size.span;
        let overloads = self.memory_operator(operator, Some(ty).filter(|_| !allocator.is_global))?;
        self.call_overloads(overloads, [size].into_iter().chain(allocator.placement).collect(), span)
    }

    /// The class's own `operator new` or `operator delete`, or else the global one.
    fn memory_operator(&self, operator: Operator, ty: Option<Ty>) -> Result<Overloads> {
        let name = Key::Operator(operator);
        let own = ty.and_then(|ty| ty.innermost().class()).map(|class| self.model.classes[class].scope);
        match own.into_iter().chain([GLOBAL_SCOPE]).find_map(|scope| self.lookup_member(scope, &name, Want::Anything)) {
            Some((Entity::Functions(set), _)) => {
                Ok(Overloads { name, set, explicit: None, object: None, is_qualified: true })
            }
            _ => Err(Error::Consequence),
        }
    }

    pub(super) fn delete(&mut self, operand: &'a ast::Expr, is_array: bool, span: Span) -> Result<Expr> {
        let pointer = self.expr(operand).and_then(|operand| self.scalar_operand(operand))?;
        let Some(ty) = pointer.ty.pointee() else {
            return fail(span, message!("not-a-pointer", ty = self.describe(pointer.ty)));
        };
        self.complete(ty.innermost(), span)?;
        let mut effects = Vec::new();
        let pointer = self.remember(pointer, &mut effects);
        let (operator, header, destroy) = if is_array {
            let count = stored_count(&pointer).load();
            let destroy = |this: &mut Self, element, _| this.destroy(element);
            let header = self.array_header(ty);
            let destroy = if header > 0 {
                self.for_each_element(pointer.clone(), count, Direction::Backwards, destroy)?
            } else {
                None
            };
            (Operator::DeleteArray, header, destroy)
        } else {
            (Operator::Delete, 0, ty.class().map(|_| self.call_destructor(pointer.clone().deref(), span)).transpose()?)
        };
        let block = pointer.clone().element(Expr::constant(Ty::SIZE, span, header), -1).convert(Ty::VOID.pointer());
        let release = self
            .memory_operator(operator, Some(ty))
            .and_then(|overloads| self.call_overloads(overloads, vec![block], span))?;
        let steps = destroy.into_iter().chain([release]).map(Expr::into_stmt).collect();
        let unless_null = StmtKind::If(pointer.convert(Ty::BOOL), steps, Vec::new()).at(span);
        Ok(Expr::value(Ty::VOID, span, ExprKind::Statements(vec![unless_null])).after(effects))
    }
}

fn stored_count(first: &Expr) -> Expr {
    first.clone().convert(Ty::SIZE.pointer()).element(Expr::constant(Ty::INT, first.span, 1), -8).deref()
}
