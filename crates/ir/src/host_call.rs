use strum::{Display, EnumIter, EnumString};

/// `host.*`: a libc or CUDA runtime call, with the parameters that its header declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum HostCall {
    Printf,
    Malloc,
    Free,
}
