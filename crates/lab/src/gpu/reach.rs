//! Which allocations a launch can touch.

use std::collections::BTreeSet;

use lanelab_gpu::Allocation;
use lanelab_ir::{Address, Space};
use lanelab_sim::Machine;
use lanelab_wgsl::Shader;

/// Copies what the arguments and the kernel's globals lead to. Like a conservative garbage collector, it takes any
/// eight bytes that look like a pointer for one.
pub fn reachable(machine: &Machine, shader: &Shader, arguments: &[u64]) -> Vec<Allocation> {
    let globals = shader.globals.iter().map(|&global| machine.module().global_address(global));
    let mut pointers: Vec<_> = arguments.iter().map(|&bits| Address(bits)).chain(globals).collect();
    let (mut seen, mut found) = (BTreeSet::new(), Vec::new());
    while !pointers.is_empty() {
        for pointer in std::mem::take(&mut pointers) {
            let is_new = is_for_device(pointer) && seen.insert(pointer.0 >> 32);
            let Some(allocation) = is_new.then(|| copy(machine, pointer)).flatten() else { continue };
            if shader.follows_pointers {
                let words = allocation.bytes.as_chunks().0.iter().map(|&word| Address(u64::from_le_bytes(word)));
                pointers
                    .extend(words.filter(|&word| is_for_device(word) && machine.memory().allocation(word).is_some()));
            }
            found.push(allocation);
        }
    }
    found
}

fn is_for_device(pointer: Address) -> bool {
    matches!(pointer.space(), Some(Space::Global | Space::Managed | Space::Pinned | Space::Constant))
}

/// `None` if it has been freed, or never was.
fn copy(machine: &Machine, pointer: Address) -> Option<Allocation> {
    let allocation = machine.memory().allocation(pointer).filter(|allocation| allocation.live)?;
    Some(Allocation {
        base: allocation.base,
        bytes: machine.memory().read_bytes(allocation.base, allocation.size).ok()?,
    })
}
