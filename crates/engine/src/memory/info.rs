use lanelab_ir::{Address, DataType, Module, Space, Span, Variable};
use lanelab_message::{Message, message};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AllocationInfo {
    /// The first byte.
    pub base: Address,
    pub space: Space,
    pub size: u64,
    /// False once it is freed.
    pub live: bool,
    /// Whether [`Memory::allocate`](super::Memory::allocate) made it, rather than a declaration or a literal.
    pub dynamic: bool,
    /// The variable, if it is one.
    pub name: Option<String>,
    /// If the variable is an array of one dimension.
    pub element_size: Option<u64>,
    /// The declaration, or the call that allocated it.
    pub origin: Option<Span>,
}

impl AllocationInfo {
    pub(crate) fn declared(module: &Module, space: Space, number: u32, size: u64, variable: Option<&Variable>) -> Self {
        let is_array = |ty| matches!(module.data_types[ty], DataType::Array { .. });
        let element_size = variable.and_then(|variable| match module.data_types[variable.ty] {
            DataType::Array { element, stride, .. } if stride > 0 && !is_array(element) => Some(stride),
            _ => None,
        });
        Self {
            base: Address::new(space, number),
            space,
            size,
            live: true,
            dynamic: false,
            name: variable.map(|variable| variable.name.clone()),
            element_size,
            origin: variable.map(|variable| variable.span).filter(|&span| !module.sources.is_library(span)),
        }
    }

    /// The variable's name, or the kind of memory.
    pub fn description(&self) -> Message {
        match (&self.name, self.space) {
            (Some(name), _) => message!("memory-variable", name = name.as_str()),
            (None, Space::Host | Space::HostStack) => message!("memory-host"),
            (None, Space::Pinned) => message!("memory-pinned"),
            (None, Space::Managed) => message!("memory-managed"),
            (None, Space::Global | Space::Constant | Space::Shared | Space::Local | Space::Code) => {
                message!("memory-device")
            }
        }
    }
}
