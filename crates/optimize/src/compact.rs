//! Drops the locals and slots that nothing names, since a frame pays for each.

use la_arena::{Arena, Idx};
use lanelab_ir::{ExprKind, Function};

use crate::visit::{self, index};

struct Renumbering<T> {
    old: Arena<T>,
    new: Arena<T>,
    numbers: Vec<Option<Idx<T>>>,
}

impl<T: Clone> Renumbering<T> {
    fn new(old: Arena<T>) -> Self {
        Self { numbers: vec![None; old.len()], old, new: Arena::new() }
    }

    fn keep(&mut self, id: &mut Idx<T>) {
        *id = *self.numbers[index(*id)].get_or_insert_with(|| self.new.alloc(self.old[*id].clone()));
    }
}

pub fn variables(function: &mut Function) {
    let mut locals = Renumbering::new(std::mem::take(&mut function.locals));
    let mut slots = Renumbering::new(std::mem::take(&mut function.slots));
    function.params.iter_mut().for_each(|param| locals.keep(param));
    visit::statements_mut(&mut function.body, &mut |stmt| {
        visit::assigned_mut(stmt).into_iter().for_each(|local| locals.keep(local));
        visit::rewrite_operands(stmt, &mut |expr| match &mut expr.kind {
            ExprKind::Local(local) => locals.keep(local),
            ExprKind::SlotAddress(slot) => slots.keep(slot),
            _ => {}
        });
    });
    (function.locals, function.slots) = (locals.new, slots.new);
}
