//! Temporaries, destruction, and loops over the elements of arrays.

use lanelab_ir::{BinaryOp, CompareOp};

use super::Checker;
use crate::error::Result;
use crate::model::hir::{Expr, ExprKind, StmtKind, Temporary};
use crate::model::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Forwards,
    Backwards,
}

impl Checker<'_> {
    /// Gives a prvalue a place in memory; anything else has one.
    pub(super) fn materialize(&mut self, value: Expr) -> Result<Expr> {
        if !value.is_prvalue() {
            return Ok(value);
        }
        let (ty, span) = (value.ty, value.span);
        self.layout(ty, span)?;
        let (variable, place) = self.hidden_variable(ty, span);
        let temporary = Temporary { variable, value, destroy: self.destroy(place)?, is_extended: false };
        Ok(Expr::place(ty, span, ExprKind::Temporary(temporary.into())).moved())
    }

    /// Makes the temporary that a reference or an `initializer_list` variable refers to live as long as it does.
    pub(super) fn extend_temporaries(&mut self, value: &mut Expr, variable: Ty, storage: Storage) {
        let is_list = self.list_element(value.ty).is_some();
        match &mut value.kind {
            ExprKind::AddressOf(object) if variable.is_reference() => {
                self.extend_temporaries(object, variable, storage)
            }
            // A cast to a reference.
            ExprKind::Deref(pointer) if matches!(pointer.kind, ExprKind::AddressOf(_)) => {
                self.extend_temporaries(pointer, variable, storage)
            }
            ExprKind::Member(object, _) | ExprKind::Sequence(_, object) => {
                self.extend_temporaries(object, variable, storage)
            }
            ExprKind::Temporary(temporary) => {
                temporary.is_extended = true;
                if let Storage::Static(_) = storage {
                    let hidden = &mut self.model.variables[temporary.variable];
                    (hidden.ty, hidden.storage) = (hidden.ty.unqualified(), storage);
                    (hidden.value, temporary.destroy) = (InitialValue::Image(Default::default()), None);
                }
                self.extend_temporaries(&mut temporary.value, Ty::VOID, storage);
            }
            ExprKind::Build(_, steps) if is_list => {
                if let Some(Expr { kind: ExprKind::Initialize(_, array), .. }) = steps.first_mut() {
                    self.extend_temporaries(array, Ty::CHAR.reference(ReferenceKind::Lvalue), storage);
                }
            }
            _ => {}
        }
    }

    /// The code that ends an object's life, if any is needed.
    pub(super) fn destroy(&mut self, object: Expr) -> Result<Option<Expr>> {
        self.for_each_destructor(object, &mut |this, destructor, object| {
            let span = object.span;
            this.call_directly(destructor, Some(object), Vec::new(), span)
        })
    }

    pub(super) fn destroy_at_exit(&mut self, object: Expr) -> Result<Option<Expr>> {
        self.for_each_destructor(object, &mut |this, destructor, object| {
            let span = object.span;
            let args =
                vec![this.destructor_pointer(Some(destructor), span), object.address().convert(Ty::VOID.pointer())];
            this.call_library("__lanelab_at_exit", args, span)
        })
    }

    /// A destructor as a `void (*)(void *)`; null for none.
    pub(super) fn destructor_pointer(&self, destructor: Option<FunctionId>, span: lanelab_ir::Span) -> Expr {
        let signature = Signature { result: Ty::VOID, params: vec![Ty::VOID.pointer()], is_variadic: false };
        let ty = Ty::from(TyKind::Function(signature.into()));
        match destructor {
            Some(destructor) => Expr::place(ty, span, ExprKind::Function(destructor)).address(),
            None => Expr::constant(ty.pointer(), span, 0),
        }
    }

    fn for_each_destructor(
        &mut self,
        object: Expr,
        act: &mut dyn FnMut(&mut Self, FunctionId, Expr) -> Result<Expr>,
    ) -> Result<Option<Expr>> {
        if self.model.triviality(object.ty).destroy {
            return Ok(None);
        }
        match object.ty.class().and_then(|class| self.model.classes[class].destructor) {
            Some(destructor) => act(self, destructor, object).map(Some),
            None => self.for_each_in_array(object, Direction::Backwards, |this, element, _| {
                this.for_each_destructor(element, act)
            }),
        }
    }

    pub(super) fn for_each_in_array(
        &mut self,
        array: Expr,
        direction: Direction,
        body: impl FnOnce(&mut Self, Expr, Expr) -> Result<Option<Expr>>,
    ) -> Result<Option<Expr>> {
        self.layout(array.ty, array.span)?;
        let Some((element, Bound::Known(length))) = array.ty.as_array() else { return Ok(None) };
        let count = Expr::constant(Ty::SIZE, array.span, length);
        self.for_each_element(array.address().with_type(element.pointer()), count, direction, body)
    }

    /// A loop whose body gets an element and its index. `first` and `count` are evaluated every time.
    pub(super) fn for_each_element(
        &mut self,
        first: Expr,
        count: Expr,
        direction: Direction,
        body: impl FnOnce(&mut Self, Expr, Expr) -> Result<Option<Expr>>,
    ) -> Result<Option<Expr>> {
        let span = first.span;
        let stride = self.layout(first.ty.pointee().unwrap_or(Ty::VOID), span)?.size;
        let number = |value| Expr::constant(Ty::SIZE, span, value);
        let (_, counter) = self.hidden_variable(Ty::SIZE, span);
        let next = counter.clone().load().binary(BinaryOp::Add, number(1));
        let index = match direction {
            Direction::Forwards => counter.clone().load(),
            Direction::Backwards => count.clone().binary(BinaryOp::Subtract, next.clone()),
        };
        let Some(body) = body(self, first.element(index.clone(), stride as i64).deref(), index)? else {
            return Ok(None);
        };
        let label = self.new_label();
        let is_done = counter.clone().load().compare(CompareOp::Equal, count);
        let round = vec![
            StmtKind::If(is_done, vec![StmtKind::Exit(label).at(span)], Vec::new()).at(span),
            body.into_stmt(),
            counter.clone().initialize(next).into_stmt(),
        ];
        let stmts = vec![counter.initialize(number(0)).into_stmt(), StmtKind::Loop(label, round).at(span)];
        Ok(Some(Expr::value(Ty::VOID, span, ExprKind::Statements(stmts))))
    }
}
