//! Deducing a class template's arguments from an initializer: `std::pair both{1, 2.5}`.

use lanelab_ir::Span;
use lanelab_message::message;
use lanelab_syntax::ast::{self, DeclKind};

use crate::check::Checker;
use crate::check::init::Source;
use crate::check::lookup::Want;
use crate::check::overload::Arguments;
use crate::error::{Error, Result, fail, unsupported};
use crate::model::hir::{Expr, ExprKind};
use crate::model::*;

impl<'a> Checker<'a> {
    /// The type of something that has an initializer. A class template's bare name is then a kind of `auto`.
    pub(in crate::check) fn initialized_type(&mut self, written: &'a ast::Type) -> Result<Ty> {
        self.resolve_type(written).or_else(|error| match &written.kind {
            ast::TypeKind::Named(name) if let Some(ty) = self.class_placeholder(name) => {
                Ok(ty.qualified(written.qualifiers.into()))
            }
            _ => Err(error),
        })
    }

    pub(in crate::check) fn class_placeholder(&mut self, name: &'a ast::Name) -> Option<Ty> {
        let Entity::Template(template) = self.resolve_name(name, Want::Anything).ok()?.entity else { return None };
        let is_class = matches!(self.model.templates[template].subject, Subject::Class(_));
        is_class.then(|| TyKind::Param(ParamId::InstanceOf(template)).into())
    }

    pub(in crate::check) fn deduce_class(&mut self, template: TemplateId, source: &Source, span: Span) -> Result<Ty> {
        let (values, is_list) = match source {
            Source::Nothing => (&[][..], false),
            Source::List(items) | Source::Copy(Expr { kind: ExprKind::Braces(items), .. }) => (&items[..], true),
            Source::Copy(value) => (std::slice::from_ref(value), false),
            Source::Direct(values) => (&values[..], false),
        };
        if let [only] = values
            && self.as_template(&Entity::Type(only.ty)) == Some(template)
        {
            return Ok(only.ty.unqualified());
        }
        let guides = [self.written_guides(template), self.constructor_guides(template)];
        let list = [Expr::value(Ty::UNTYPED, span, ExprKind::Braces(values.to_vec()))];
        let as_list = guides.iter().filter(|_| is_list).map(|set| (set, &list[..], true));
        for (set, values, needs_list) in as_list.chain(guides.iter().map(|set| (set, values, false))) {
            let mut candidates = self.candidates(set, &Arguments::new(values, span));
            candidates.retain(|candidate| !needs_list || self.takes_list(Callable::Function(candidate.function)));
            let Ok(best) = self.best(candidates) else { continue };
            return match &self.model.functions[best.function] {
                Function { name: Key::Constructor, instance: Some(instance), .. } => {
                    self.class_instance(template, flatten(&instance.args), span)
                }
                guide => Ok(guide.signature.result),
            };
        }
        if values.is_empty() {
            return self.class_instance(template, Vec::new(), span);
        }
        let is_constructor_template = |member: &ast::Decl| match &member.kind {
            DeclKind::Template(_, inner) => as_constructor(inner).is_some(),
            _ => false,
        };
        if self.written_members(template).iter().any(is_constructor_template) {
            return unsupported(span, message!("feature-deduced-class"));
        }
        fail(span, message!("missing-template-arguments", name = self.model.templates[template].name.to_string()))
    }

    fn written_guides(&self, template: TemplateId) -> Vec<Callable> {
        let Template { home, name, .. } = &self.model.templates[template];
        self.declared_overloads(*home, &Key::Plain(ast::guide_name(&name.to_string())))
    }

    /// Each constructor that is not a template itself, as a function template with the class's parameters.
    fn constructor_guides(&mut self, template: TemplateId) -> Vec<Callable> {
        let Template { params, scope, .. } = self.model.templates[template];
        let constructors = self.written_members(template).iter().filter_map(as_constructor);
        let guide = |written: &'a ast::Function| {
            let guide = self.new_template(Key::Constructor, written.name.span, params, Subject::Function(written));
            let (home, defaults) =
                (self.model.enclosing_namespace(scope), self.model.templates[template].defaults.clone());
            let new = &mut self.model.templates[guide];
            (new.home, new.scope, new.defaults) = (home, scope, defaults);
            Callable::Template(guide)
        };
        constructors.map(guide).collect()
    }

    fn written_members(&self, template: TemplateId) -> &'a [ast::Decl] {
        match self.model.templates[template].subject {
            Subject::Class(class) => class.members.as_deref().unwrap_or_default(),
            _ => &[],
        }
    }

    pub(super) fn class_instance(&mut self, template: TemplateId, args: Vec<Arg>, span: Span) -> Result<Ty> {
        match self.apply_template(template, args, span)? {
            Entity::Type(ty) => Ok(ty),
            _ => Err(Error::Consequence),
        }
    }
}

fn as_constructor(member: &ast::Decl) -> Option<&ast::Function> {
    match &member.kind {
        DeclKind::Function(function) if function.is_constructor => Some(function),
        _ => None,
    }
}
