use std::rc::Rc;

use internment::Intern;
use lanelab_ir::Span;
use lanelab_syntax::ast;
use rustc_hash::FxHashMap;

use super::{Bound, ClassId, Entity, FunctionId, Horizon, Key, Model, ScopeId, TemplateId, Ty, TyKind};

/// A template is its syntax tree. An instance checks that tree again in a scope that binds the parameters.
pub struct Template<'a> {
    pub name: Key,
    pub span: Span,
    /// Where it is a member.
    pub home: ScopeId,
    /// Where its text stands.
    pub scope: ScopeId,
    pub horizon: Horizon,
    pub params: &'a [ast::TemplateParam],
    /// By parameter; an earlier declaration can have given them.
    pub defaults: Vec<Option<&'a ast::TemplateArg>>,
    pub subject: Subject<'a>,
    /// An earlier declaration of a function template, which has its specifiers and default arguments.
    pub prototype: Option<&'a ast::Function>,
    pub instances: FxHashMap<Vec<Arg>, Entity>,
    pub partial_specializations: Vec<TemplateId>,
    /// `template <class T> void Box<T>::open() {…}`
    pub outside_members: Vec<TemplateId>,
    /// For such a member: the classes that have it already.
    pub applied_to: Vec<ClassId>,
    /// What deduction matches against: parameter types, or a specialization's arguments.
    pub pattern: Option<Rc<[Arg]>>,
}

#[derive(Clone, Copy, Debug)]
pub enum Subject<'a> {
    Class(&'a ast::Class),
    Alias(&'a ast::Type),
    Variable(&'a ast::Variable),
    Function(&'a ast::Function),
    /// The call operator of a lambda with `auto` parameters, each of which is a template parameter.
    Lambda(&'a ast::Lambda),
    /// A member of a class template, defined outside it, and the class's arguments as written there.
    Member(&'a ast::Decl, &'a [ast::TemplateArg]),
}

#[derive(Clone, Debug)]
pub struct Instance {
    pub template: TemplateId,
    /// One for each parameter.
    pub args: Vec<Arg>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ParamId {
    Auto,
    DecltypeAuto,
    /// A class template whose arguments an initializer has yet to give.
    InstanceOf(TemplateId),
    Of(TemplateId, u32),
}

/// A template argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arg {
    Type(Ty),
    Value(Ty, u64),
    Function(FunctionId),
    Template(TemplateId),
    Pack(Intern<Vec<Arg>>),

    // The rest occur only in patterns.
    /// A parameter that is not a type.
    Param(ParamId),
    Expansion(Intern<Arg>),
    Opaque,
}

/// The arguments with every pack spread out.
pub fn flatten(args: &[Arg]) -> Vec<Arg> {
    let spread = |arg: &Arg| if let Arg::Pack(items) = arg { items.to_vec() } else { vec![*arg] };
    args.iter().flat_map(spread).collect()
}

/// What a pattern leaves open.
#[derive(Default)]
pub struct Openings {
    pub deducible: Vec<ParamId>,
    pub is_opaque: bool,
}

impl Model<'_> {
    pub fn openings(&self, arg: Arg) -> Openings {
        let mut openings = Openings::default();
        self.collect_openings(arg, &mut openings);
        openings
    }

    pub fn is_dependent(&self, arg: Arg) -> bool {
        let openings = self.openings(arg);
        openings.is_opaque || !openings.deducible.is_empty()
    }

    fn collect_openings(&self, arg: Arg, found: &mut Openings) {
        let inner = match arg {
            Arg::Value(..) | Arg::Function(_) | Arg::Template(_) => return,
            Arg::Opaque => {
                found.is_opaque = true;
                return;
            }
            Arg::Param(param) => return found.deducible.push(param),
            Arg::Expansion(pattern) => vec![*pattern],
            Arg::Pack(items) => items.to_vec(),
            Arg::Type(ty) => match ty.kind {
                TyKind::Opaque => vec![Arg::Opaque],
                TyKind::Param(param) => vec![Arg::Param(param)],
                TyKind::ParamInstance(param, args) => vec![Arg::Param(param), Arg::Pack(args)],
                TyKind::Member(class, member) => vec![Arg::Type(*class), Arg::Type(*member)],
                TyKind::Array(element, Bound::Param(param)) => vec![Arg::Type(*element), Arg::Param(param)],
                TyKind::Pointer(inner)
                | TyKind::Reference(_, inner)
                | TyKind::Array(inner, _)
                | TyKind::Expansion(inner) => return self.collect_openings(Arg::Type(*inner), found),
                TyKind::Function(signature) => {
                    signature.params.iter().chain([&signature.result]).copied().map(Arg::Type).collect()
                }
                TyKind::Class(class) => match &self.classes[class] {
                    super::Class { instance: Some(instance), scope, .. } if self.scopes[*scope].is_pattern => {
                        instance.args.clone()
                    }
                    _ => return,
                },
                _ => return,
            },
        };
        inner.into_iter().for_each(|arg| self.collect_openings(arg, found));
    }
}
