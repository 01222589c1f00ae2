//! Choosing among overloaded functions.

use std::cmp::Ordering;

use lanelab_ir::Span;
use lanelab_message::message;

use super::Checker;
use super::conversion::{Conversion, Rank, Standard, Users};
use super::init::Explicitness;
use crate::error::{Error, Result};
use crate::model::hir::{Expr, Overloads};
use crate::model::*;

/// How many candidates an error lists.
const LISTED: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Arguments<'e> {
    pub object: Option<&'e Expr>,
    pub values: &'e [Expr],
    /// Written template arguments, which rule out plain functions.
    pub explicit: Option<&'e [Arg]>,
    pub users: Users,
    pub span: Span,
}

impl<'e> Arguments<'e> {
    pub fn new(values: &'e [Expr], span: Span) -> Self {
        Self { object: None, values, explicit: None, users: Users::Allowed, span }
    }
}

/// A function that could take the arguments.
pub(super) struct Candidate {
    pub function: FunctionId,
    /// The object's first, if there is one.
    pub conversions: Vec<Conversion>,
    /// From a conversion function's result to the wanted type.
    pub result: Option<Standard>,
}

pub(super) enum NoBest {
    NoneViable,
    Ambiguous(Vec<Callable>),
}

impl Checker<'_> {
    pub(super) fn candidate(&mut self, callable: Callable, arguments: &Arguments) -> Option<Candidate> {
        let Arguments { object, values, explicit, users, span } = *arguments;
        let id = match callable {
            Callable::Function(function) if explicit.is_none() => function,
            Callable::Function(_) => return None,
            Callable::Template(template) => {
                self.deduce_call(template, explicit.unwrap_or_default(), values, span).ok()?
            }
        };
        let function = &self.model.functions[id];
        let Signature { params, is_variadic, .. } = &function.signature;
        if values.len() < function.required_arguments() || values.len() > params.len() && !is_variadic {
            return None;
        }
        let role = function.role;
        let mut conversions = Vec::with_capacity(values.len() + 1);
        if let Some(object) = object {
            conversions.push(self.object_conversion(object, role)?);
        }
        for (index, value) in values.iter().enumerate() {
            conversions.push(match self.model.functions[id].signature.params.get(index) {
                Some(&param) => self.conversion(value, param, users)?,
                None => Conversion::of(Rank::Ellipsis),
            });
        }
        Some(Candidate { function: id, conversions, result: None })
    }

    fn object_conversion(&mut self, object: &Expr, role: Role) -> Option<Conversion> {
        let Role::Method { class, cv, reference } = role else { return Some(Conversion::of(Rank::Exact)) };
        let takes_it = reference.is_none_or(|kind| match kind {
            ReferenceKind::Lvalue => object.is_lvalue() || cv == Cv::CONST,
            ReferenceKind::Rvalue => !object.is_lvalue(),
        });
        // A method that a using-declaration brought in ranks as the derived class's own.
        self.relation(object.ty, class.into())?;
        let binding = object.ty.unqualified().qualified(cv).reference(reference.unwrap_or(ReferenceKind::Lvalue));
        let mut conversion = Conversion::of(Rank::Exact);
        conversion.binding = Some(binding);
        (takes_it && cv.contains(object.ty.cv)).then_some(conversion)
    }

    pub(super) fn candidates(&mut self, set: &[Callable], arguments: &Arguments) -> Vec<Candidate> {
        set.iter().filter_map(|&callable| self.candidate(callable, arguments)).collect()
    }

    pub(super) fn constructor_candidates(
        &mut self,
        class: ClassId,
        arguments: &Arguments,
        explicitness: Explicitness,
    ) -> Vec<Candidate> {
        let mut candidates = self.candidates(&self.model.classes[class].constructors.clone(), arguments);
        candidates.retain_mut(|candidate| {
            self.model.functions[candidate.function].role == Role::Constructor(class)
                || self.inherited_constructor(class, candidate.function).map(|own| candidate.function = own).is_some()
        });
        if explicitness == Explicitness::Implicit {
            candidates.retain(|candidate| !self.model.functions[candidate.function].is_explicit());
        }
        candidates
    }

    pub(super) fn best(&mut self, mut candidates: Vec<Candidate>) -> std::result::Result<Candidate, NoBest> {
        let indices = 0..candidates.len();
        let champion = indices
            .clone()
            .reduce(|best, next| if self.is_better(&candidates[next], &candidates[best]) { next } else { best });
        let champion = champion.ok_or(NoBest::NoneViable)?;
        let is_rival = |&other: &usize| other == champion || !self.is_better(&candidates[champion], &candidates[other]);
        let tied: Vec<_> =
            indices.filter(is_rival).map(|index| Callable::Function(candidates[index].function)).collect();
        if tied.len() > 1 { Err(NoBest::Ambiguous(tied)) } else { Ok(candidates.swap_remove(champion)) }
    }

    fn is_better(&mut self, a: &Candidate, b: &Candidate) -> bool {
        let orders: Vec<_> = a.conversions.iter().zip(&b.conversions).map(|(a, b)| a.compare(b)).collect();
        if orders.iter().any(|order| order.is_ne()) {
            return !orders.contains(&Ordering::Greater);
        }
        if let (Some(a), Some(b)) = (a.result, b.result)
            && a != b
        {
            return a < b;
        }
        let (first, second) = (&self.model.functions[a.function], &self.model.functions[b.function]);
        let template = |function: &Function| function.instance.as_ref().map(|instance| instance.template);
        match (template(first), template(second)) {
            (None, Some(_)) => return true,
            (Some(_), None) => return false,
            (Some(own), Some(other)) if self.is_more_specialized(own, other, Some(a.conversions.len())) => return true,
            (Some(own), Some(other)) if self.is_more_specialized(other, own, Some(a.conversions.len())) => {
                return false;
            }
            _ => {}
        }
        let (first, second) = (&self.model.functions[a.function], &self.model.functions[b.function]);
        if let (Some(derived), Some(base)) = (self.model.class_of(first.home), self.model.class_of(second.home)) {
            let is_inherited = |function: &Function| matches!(function.definition, Definition::Forwards(_));
            return derived != base && self.model.base_path(derived, base).is_some()
                || is_inherited(second) && !is_inherited(first);
        }
        // Our headers show more names than nvcc's, which must not make a program's own function ambiguous.
        self.sources.is_library(second.span) && !self.sources.is_library(first.span)
    }

    pub(super) fn choose(
        &mut self,
        name: impl FnOnce(&Self) -> String,
        set: &[Callable],
        candidates: Vec<Candidate>,
        arguments: &Arguments,
    ) -> Result<FunctionId> {
        match self.best(candidates) {
            Ok(best) => Ok(best.function),
            Err(failure) => Err(self.explain(failure, &name(self), set, arguments)),
        }
    }

    pub(super) fn explain(&mut self, failure: NoBest, name: &str, set: &[Callable], arguments: &Arguments) -> Error {
        let types = self.model.type_list(arguments.values.iter().map(|value| value.ty));
        let (message, listed) = match &failure {
            NoBest::Ambiguous(tied) => (message!("ambiguous-call", name = name, types = types), &tied[..]),
            NoBest::NoneViable => match self.only_mismatch(name, set, arguments) {
                Some(error) => return error,
                None => (message!("no-matching-function", name = name, types = types), set),
            },
        };
        listed.iter().take(LISTED).fold(Error::at(arguments.span, message), |error, &callable| {
            let span = Some(self.callable_span(callable)).filter(|&span| !self.sources.is_library(span));
            let heading = match callable {
                Callable::Function(function) => self.model.function_heading(function),
                Callable::Template(template) => format!("{}<…>(…)", self.model.templates[template].name),
            };
            error.with_note(span, message!("candidate", heading = heading))
        })
    }

    /// With one function to blame, says just what does not fit it.
    fn only_mismatch(&mut self, name: &str, set: &[Callable], arguments: &Arguments) -> Option<Error> {
        let &[Callable::Function(id)] = set else { return None };
        let function = &self.model.functions[id];
        let (params, required, role) =
            (function.signature.params.clone(), function.required_arguments(), function.role);
        let given = arguments.values.len();
        if given < required || given > params.len() && !function.signature.is_variadic {
            let expected = if given < required { required } else { params.len() };
            let error =
                Error::at(arguments.span, message!("argument-count", name = name, expected = expected, given = given));
            return Some(error.with_note(None, message!("candidate", heading = self.model.function_heading(id))));
        }
        if let Some(object) = arguments.object.filter(|object| self.object_conversion(object, role).is_none()) {
            return Some(Error::at(
                arguments.span,
                message!("method-needs-mutable", name = name, ty = self.describe(object.ty)),
            ));
        }
        let mut pairs = arguments.values.iter().zip(params).enumerate();
        let (index, (value, param)) =
            pairs.find(|(_, (value, param))| self.conversion(value, *param, Users::Allowed).is_none())?;
        Some(
            self.cannot_convert(value, param).with_note(None, message!("in-argument", number = index + 1, name = name)),
        )
    }

    /// The member of an overload set that has this function type.
    pub(super) fn select_function(&mut self, overloads: &Overloads, wanted: Ty, span: Span) -> Option<FunctionId> {
        let params = &wanted.signature()?.params;
        let explicit = overloads.explicit.as_deref();
        let functions = overloads.set.iter().filter_map(|&callable| match callable {
            Callable::Function(function) => explicit.is_none().then_some(function),
            Callable::Template(template) => {
                self.instance_with_params(template, explicit.unwrap_or_default(), params, span)
            }
        });
        let mut functions: Vec<_> = functions.collect();
        functions.retain(|&function| {
            self.result_type(function, span).is_ok() && self.model.functions[function].ty() == wanted
        });
        let candidates = functions.into_iter().map(|function| Candidate {
            function,
            conversions: vec![Conversion::of(Rank::Exact); params.len()],
            result: None,
        });
        self.best(candidates.collect()).ok().map(|best| best.function)
    }
}
