//! Operators: the user's overload if there is one, or else the built-in meaning.

use lanelab_ir::{Span, UnaryOp};
use lanelab_message::message;
use lanelab_syntax::ast::{self, BinaryOp, Operator};

use crate::check::Checker;
use crate::check::conversion::Rank;
use crate::check::lookup::{Want, merge_overloads};
use crate::check::overload::{Arguments, Candidate, NoBest};
use crate::error::{Error, Result, fail, unsupported};
use crate::model::hir::{Expr, ExprKind};
use crate::model::*;

/// A call of an overloaded operator, or the operands back.
pub(super) type Overloaded = std::result::Result<Expr, Vec<Expr>>;

impl Checker<'_> {
    pub(super) fn overloaded(&mut self, operator: Operator, mut operands: Vec<Expr>, span: Span) -> Result<Overloaded> {
        if !operands.iter().any(|operand| operand.ty.class().is_some() || operand.ty.is_enum()) {
            return Ok(Err(operands));
        }
        let candidates = self.operator_candidates(operator, &operands, span)?;
        let function = match self.best(candidates) {
            Ok(best) => best.function,
            Err(NoBest::NoneViable) => return Ok(Err(operands)),
            Err(tie) => {
                return Err(self.explain(
                    tie,
                    &Key::Operator(operator).to_string(),
                    &[],
                    &Arguments::new(&operands, span),
                ));
            }
        };
        let object = (self.model.functions[function].role != Role::Free).then(|| operands.remove(0));
        let mut call = self.call_function(function, object, operands, span)?;
        if matches!(operator, Operator::Binary(BinaryOp::ShiftLeft | BinaryOp::ShiftRight)) {
            evaluate_in_order(&mut call);
        }
        Ok(Ok(call))
    }

    fn operator_candidates(&mut self, operator: Operator, operands: &[Expr], span: Span) -> Result<Vec<Candidate>> {
        let key = Key::Operator(operator);
        // Its members, and the friends that it defines, exist only once a class is complete.
        for class in operands.iter().filter_map(|operand| operand.ty.class()) {
            self.complete_class(class)?;
        }
        let mut candidates = Vec::new();
        if let Some(class) = operands[0].ty.class()
            && let Some((Entity::Functions(members), _)) =
                self.lookup_member(self.model.classes[class].scope, &key, Want::Anything)
        {
            candidates = self
                .candidates(&members, &Arguments { object: operands.first(), ..Arguments::new(&operands[1..], span) });
        }
        let mut free = self.argument_dependent(&key, operands.iter().map(|operand| operand.ty));
        if let Some(Entity::Functions(visible)) = self.lookup_outside_classes(&key) {
            merge_overloads(&mut free, &visible);
        }
        candidates.extend(self.candidates(&free, &Arguments::new(operands, span)));
        // An overload that fits only by converting every object loses to the built-in operator, if that can apply.
        if !matches!(operator, Operator::Assign) && operands.iter().all(|operand| self.can_be_scalar(operand.ty)) {
            let objects = |candidate: &Candidate| {
                let pairs = candidate.conversions.iter().zip(operands);
                pairs
                    .filter(|(_, operand)| operand.ty.class().is_some() || operand.ty.is_enum())
                    .any(|(conversion, _)| conversion.rank < Rank::User)
            };
            candidates.retain(objects);
        }
        Ok(candidates)
    }

    fn lookup_outside_classes(&mut self, key: &Key) -> Option<Entity> {
        match self.lookup(key, Want::Anything)? {
            Entity::Functions(set) if set.iter().any(|&found| self.model.class_of(self.home_of(found)).is_some()) => {
                self.in_scope(self.model.enclosing_namespace(self.here.scope), |this| this.lookup(key, Want::Anything))
            }
            entity => Some(entity),
        }
    }

    fn can_be_scalar(&mut self, ty: Ty) -> bool {
        ty.class().is_none() || !self.scalar_conversions(ty).is_empty()
    }

    pub(in crate::check) fn unary(&mut self, op: ast::UnaryOp, operand: Expr, span: Span) -> Result<Expr> {
        use ast::UnaryOp::*;
        let operator = match op {
            Plus => Operator::Binary(BinaryOp::Add),
            Minus => Operator::Binary(BinaryOp::Subtract),
            Dereference => Operator::Binary(BinaryOp::Multiply),
            AddressOf => Operator::Binary(BinaryOp::BitAnd),
            Not => Operator::Not,
            Complement => Operator::Complement,
            PreIncrement | PostIncrement => Operator::Increment,
            PreDecrement | PostDecrement => Operator::Decrement,
        };
        let marker = matches!(op, PostIncrement | PostDecrement).then(|| Expr::constant(Ty::INT, span, 0));
        let operand = match self.overloaded(operator, [operand].into_iter().chain(marker).collect(), span)? {
            Ok(call) => return Ok(call),
            Err(mut operands) => operands.swap_remove(0),
        };
        match op {
            Dereference => self.dereference(operand, span),
            AddressOf => self.address_of(operand, span),
            Not => Ok(self.truth(operand)?.unary(UnaryOp::Not)),
            Complement => Ok(self.integer_operand(operand)?.unary(UnaryOp::Not)),
            PreIncrement | PreDecrement if self.is_library_iterator(&operand) => {
                self.offset_pointer(operand, Expr::constant(Ty::INT, span, 1), if op == PreIncrement { 1 } else { -1 })
            }
            PreIncrement | PreDecrement | PostIncrement | PostDecrement => self.increment(op, operand, span),
            Plus | Minus => {
                let value = self.scalar_operand(operand)?;
                match self.number_type(value.ty).map(promoted) {
                    Some(number) if op == Minus => Ok(value.convert(number.into()).unary(UnaryOp::Negate)),
                    Some(number) => Ok(value.convert(number.into())),
                    None if op == Plus && value.ty.pointee().is_some() => Ok(value),
                    None => Err(self.bad_operands(operator, &[value.ty], span)),
                }
            }
        }
    }

    pub(super) fn dereference(&mut self, operand: Expr, span: Span) -> Result<Expr> {
        let pointer = self.scalar_operand(operand)?;
        match pointer.ty.pointee() {
            Some(pointee) if !pointee.is_void() => Ok(Expr { span, ..pointer.deref() }),
            Some(_) => fail(span, message!("void-pointer-use")),
            None => fail(span, message!("not-a-pointer", ty = self.describe(pointer.ty))),
        }
    }

    fn is_method(&self, callable: Callable) -> bool {
        matches!(callable, Callable::Function(id) if self.model.functions[id].role != Role::Free)
    }

    fn address_of(&mut self, operand: Expr, span: Span) -> Result<Expr> {
        match operand.kind {
            ExprKind::Overloads(ref overloads) if overloads.set.iter().any(|&callable| self.is_method(callable)) => {
                unsupported(span, message!("feature-member-pointers"))
            }
            // Which function is meant can depend on where the address goes.
            ExprKind::Overloads(_) => Ok(self.settled(operand.clone()).map_or(operand, Expr::address)),
            ExprKind::Bits(..) => fail(span, message!("no-address")),
            _ if operand.is_lvalue() => Ok(operand.address()),
            _ => fail(span, message!("no-address")),
        }
    }

    pub(in crate::check) fn binary(&mut self, op: BinaryOp, left: Expr, right: Expr, span: Span) -> Result<Expr> {
        let (left, right) = match self.overloaded(Operator::Binary(op), vec![left, right], span)? {
            Ok(call) => return Ok(call),
            Err(operands) => pair(operands)?,
        };
        let fixed = |value: bool| Expr::constant(Ty::BOOL, span, value.into());
        match op {
            BinaryOp::Comma => Ok(self.settled(right)?.after(vec![self.discard(left)?])),
            BinaryOp::And => Ok(self.truth(left)?.choose(self.truth(right)?, fixed(false))),
            BinaryOp::Or => Ok(self.truth(left)?.choose(fixed(true), self.truth(right)?)),
            _ => self.arithmetic(op, left, right, span),
        }
    }

    pub(super) fn index(&mut self, base: Expr, index: Expr, span: Span) -> Result<Expr> {
        let (base, index) = match self.overloaded(Operator::Index, vec![base, index], span)? {
            Ok(call) => return Ok(call),
            Err(operands) => pair(operands)?,
        };
        let (base, index) = (self.scalar_operand(base)?, self.scalar_operand(index)?);
        let (pointer, index) = if index.ty.pointee().is_some() { (index, base) } else { (base, index) };
        if pointer.ty.pointee().is_none() {
            return fail(pointer.span, message!("not-indexable", ty = self.describe(pointer.ty)));
        }
        let element = self.offset_pointer(pointer, index, 1)?;
        self.dereference(element, span)
    }

    pub(super) fn bad_operands(&self, operator: Operator, types: &[Ty], span: Span) -> Error {
        let types = self.model.type_list(types.iter().copied());
        Error::at(span, message!("bad-operands", operator = operator_spelling(operator), types = types))
    }
}

pub(super) fn pair(operands: Vec<Expr>) -> Result<(Expr, Expr)> {
    <[Expr; 2]>::try_from(operands).map(Into::into).map_err(|_| Error::Consequence)
}

fn evaluate_in_order(call: &mut Expr) {
    match &mut call.kind {
        ExprKind::Call(call) => call.ordered = call.args.len(),
        ExprKind::Deref(pointer) => evaluate_in_order(pointer),
        _ => {}
    }
}
