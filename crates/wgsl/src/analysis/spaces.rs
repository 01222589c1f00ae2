//! Which memory each pointer can lead into. A function is written once for each combination that it is called with.

use std::collections::BTreeMap;
use std::ops::{BitOr, BitOrAssign};

use lanelab_ir::{Callee, Expr, ExprKind, FunctionId, LocalId, Scalar, Space, Stmt, StmtKind};

use super::{Program, Routine, constant, each_expr, each_stmt};

/// A set of WGSL's three kinds of memory. Everything that the host can see is `GLOBAL`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spaces(u8);

impl Spaces {
    pub const NONE: Self = Self(0);
    pub const GLOBAL: Self = Self(1);
    pub const SHARED: Self = Self(2);
    pub const LOCAL: Self = Self(4);
    pub const EACH: [Self; 3] = [Self::GLOBAL, Self::SHARED, Self::LOCAL];

    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// As in the names of the library's functions. A null pointer goes through the table of allocations, and fails.
    pub fn name(self) -> &'static str {
        match self {
            Self::NONE | Self::GLOBAL => "global",
            Self::SHARED => "shared",
            Self::LOCAL => "local",
            _ => "any",
        }
    }
}

impl BitOr for Spaces {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Spaces {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

/// A function, and the spaces of its arguments.
pub type InstanceKey = (FunctionId, Vec<Spaces>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Instance {
    locals: BTreeMap<LocalId, Spaces>,
    result: Spaces,
}

pub struct Pointers<'p> {
    program: &'p Program<'p>,
    instances: BTreeMap<InstanceKey, Instance>,
    /// The spaces of the pointers that are ever stored or turned into integers.
    escaped: Spaces,
}

impl<'p> Pointers<'p> {
    pub fn new(program: &'p Program<'p>) -> Self {
        let mut pointers = Self { program, instances: BTreeMap::new(), escaped: Spaces::GLOBAL };
        loop {
            let escaped = pointers.escaped;
            pointers.analyse(&pointers.kernel());
            if escaped == pointers.escaped {
                return pointers;
            }
            pointers.instances.clear();
        }
    }

    pub fn kernel(&self) -> InstanceKey {
        (self.program.kernel, vec![Spaces::GLOBAL; self.program.entry().function.params.len()])
    }

    pub fn instance(&self, key: &InstanceKey) -> &Instance {
        &self.instances[key]
    }

    /// The instances that the kernel needs, itself first.
    pub fn reachable(&self) -> Vec<InstanceKey> {
        let mut keys = vec![self.kernel()];
        let mut next = 0;
        while let Some(key) = keys.get(next) {
            let (routine, instance) = (&self.program.routines[&key.0], self.instance(key));
            each_stmt(&routine.function.body, &mut |stmt| {
                let new = self.called(routine, instance, stmt).filter(|key| !keys.contains(key));
                keys.extend(new);
            });
            next += 1;
        }
        keys
    }

    /// What a statement calls, unless that would recurse.
    pub fn called(&self, caller: &Routine, instance: &Instance, stmt: &Stmt) -> Option<InstanceKey> {
        let StmtKind::Call { callee: Callee::Direct(callee), args, .. } = &stmt.kind else { return None };
        self.program.callee(caller.rank, *callee)?;
        Some((*callee, args.iter().map(|arg| self.of(instance, arg)).collect()))
    }

    pub fn of(&self, instance: &Instance, expr: &Expr) -> Spaces {
        match &expr.kind {
            _ if expr.ty != Scalar::Ptr || constant(expr) == Some(0) => Spaces::NONE,
            ExprKind::Local(local) => instance.locals.get(local).copied().unwrap_or_default(),
            ExprKind::SlotAddress(_) => Spaces::LOCAL,
            ExprKind::GlobalAddress(id) if self.program.module.globals[*id].space == Space::Shared => Spaces::SHARED,
            ExprKind::GlobalAddress(_) | ExprKind::FunctionAddress(_) | ExprKind::Const(_) => Spaces::GLOBAL,
            ExprKind::Element { base, .. } | ExprKind::Member { base, .. } => self.of(instance, base),
            ExprKind::Convert(from) if from.ty == Scalar::Ptr => self.of(instance, from),
            ExprKind::Select { then, otherwise, .. } => self.of(instance, then) | self.of(instance, otherwise),
            _ => self.escaped,
        }
    }

    fn analyse(&mut self, key: &InstanceKey) -> Spaces {
        if let Some(known) = self.instances.get(key) {
            return known.result;
        }
        let routine = &self.program.routines[&key.0];
        let locals = routine.function.params.iter().copied().zip(key.1.iter().copied()).collect();
        let mut instance = Instance { locals, result: Spaces::NONE };
        loop {
            let before = instance.clone();
            each_stmt(&routine.function.body, &mut |stmt| self.flow(routine, &mut instance, stmt));
            if instance == before {
                break;
            }
        }
        each_expr(&routine.function.body, &mut |expr| {
            let is_cast = matches!(expr.kind, ExprKind::Convert(_) | ExprKind::Intrinsic(..));
            if is_cast && matches!(expr.ty, Scalar::I64 | Scalar::U64) {
                expr.operands().for_each(|operand| self.escape(&instance, operand));
            }
        });
        self.instances.entry(key.clone()).or_insert(instance).result
    }

    fn escape(&mut self, instance: &Instance, value: &Expr) {
        self.escaped |= self.of(instance, value);
    }

    fn flow(&mut self, routine: &Routine, instance: &mut Instance, stmt: &Stmt) {
        let (local, spaces) = match &stmt.kind {
            StmtKind::Assign { local, value } => (Some(*local), self.of(instance, value)),
            StmtKind::Call { args, result, .. } => match self.called(routine, instance, stmt) {
                Some(key) => (*result, self.analyse(&key)),
                None => (*result, args.iter().fold(self.escaped, |spaces, arg| spaces | self.of(instance, arg))),
            },
            StmtKind::Store { value, .. } => return self.escape(instance, value),
            StmtKind::Return(Some(value)) => return instance.result |= self.of(instance, value),
            _ => return,
        };
        if let Some(local) = local {
            *instance.locals.entry(local).or_default() |= spaces;
        }
    }
}
