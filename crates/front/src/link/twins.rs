//! Finding the host pass's kernels and device variables in the device pass.

use lanelab_ir::{Side, Space, Span};
use rustc_hash::FxHashMap;

use crate::lower::Twins;
use crate::model::*;

pub(super) fn pair_up(host: &Model, device: &Model) -> Twins {
    let on_device: FxHashMap<_, _> = shared_names(device).collect();
    let twin = |(name, target)| Some((target, on_device.get(&name)?.clone()));
    Twins { targets: shared_names(host).filter_map(twin).collect() }
}

/// What both passes would call each thing. A lambda's name holds its place in the source.
fn shared_names<'m>(model: &'m Model) -> impl Iterator<Item = ((String, Option<Span>), Target)> + 'm {
    let functions =
        model.functions.iter_enumerated().filter(|(_, function)| function.space.only_side() == Some(Side::Device));
    let functions = functions.map(|(id, _)| ((model.function_heading(id), None), Target::Function(id)));
    let variables = model
        .variables
        .iter_enumerated()
        .filter(|(_, variable)| matches!(variable.storage, Storage::Static(space) if space != Space::Host));
    functions.chain(variables.map(|(id, variable)| {
        let name = format!("{} {}", model.type_name(variable.ty), model.qualify(Some(variable.home), &variable.name));
        ((name, Some(variable.span)), Target::Variable(id))
    }))
}
