//! What the machines provide, and headers declare.
//!
//! A header binds a function to a row by name: `__device__ int atomicAdd(int *, int) __BUILTIN("atomic.add");`.
//! Calls of it become that row, with the declared parameter and result types, so one row serves every overload.

use std::str::FromStr;

use strum::{Display, EnumIter, EnumString};

use crate::HostCall;

/// An operation with a side effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    /// `atomic.*`
    Atomic(AtomicOp),
    /// `warp.*`
    Warp(WarpOp),
    /// `barrier.*`
    Barrier(BarrierOp),
    /// `device.*`
    Device(DeviceCall),
    /// `host.*`
    Host(HostCall),
}

impl FromStr for Builtin {
    type Err = strum::ParseError;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name.split_once('.') {
            Some(("atomic", row)) => row.parse().map(Self::Atomic),
            Some(("warp", row)) => row.parse().map(Self::Warp),
            Some(("barrier", row)) => row.parse().map(Self::Barrier),
            Some(("device", row)) => row.parse().map(Self::Device),
            Some(("host", row)) => row.parse().map(Self::Host),
            _ => Err(strum::ParseError::VariantNotFound),
        }
    }
}

/// `(address, value: T) -> T`, the old value. `CompareExchange` takes `(address, expected, value)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum AtomicOp {
    Add,
    Sub,
    Min,
    Max,
    And,
    Or,
    Xor,
    Inc,
    Dec,
    Exchange,
    CompareExchange,
}

/// All but `ActiveMask` take the `U32` mask of the lanes that meet as their first argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum WarpOp {
    /// `() -> U32`
    ActiveMask,
    /// `(mask)`
    Sync,
    /// `(mask, predicate: I32) -> U32`; the next three give an `I32`.
    Ballot,
    Any,
    All,
    Uniform,
    /// `(mask, value: T, lane or distance, width: I32) -> T`, as are the next three.
    Shuffle,
    ShuffleUp,
    ShuffleDown,
    ShuffleXor,
    /// `(mask, value: T) -> U32`, as is the next, which gives the mask or 0.
    MatchAny,
    MatchAll,
    /// `(mask, value: T) -> T`, as are the rest.
    ReduceAdd,
    ReduceMin,
    ReduceMax,
    ReduceAnd,
    ReduceOr,
    ReduceXor,
}

/// `__syncthreads()`, and its `(predicate: I32) -> I32` forms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum BarrierOp {
    Sync,
    Count,
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum DeviceCall {
    /// `(format, promoted values…) -> I32`
    Printf,
    /// `(condition: Ptr, file: Ptr, line: U32, function: Ptr)`; does not return.
    AssertFail,
    /// `()`; does not return.
    Trap,
    /// `(size: U64) -> Ptr`
    Malloc,
    /// `(Ptr)`
    Free,
    /// `()`, as are the next two.
    FenceBlock,
    FenceDevice,
    FenceSystem,
    /// `() -> I64`
    Clock,
    /// `(nanoseconds: U32)`
    Sleep,
}

/// A special register of the running thread. `threadIdx.x` is `ThreadX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter, EnumString)]
#[strum(serialize_all = "snake_case", prefix = "register.")]
pub enum Register {
    ThreadX,
    ThreadY,
    ThreadZ,
    BlockX,
    BlockY,
    BlockZ,
    BlockDimX,
    BlockDimY,
    BlockDimZ,
    GridDimX,
    GridDimY,
    GridDimZ,
    Lane,
    /// The warp's slot on its SM, which is not `threadIdx.x / 32`.
    Warp,
    Sm,
    SmCount,
}

/// `math.*`: a pure function, on either side. Operands have the result's type unless a row says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Intrinsic {
    /// The same bits as another type of the same size.
    Bitcast,
    /// Integers or floats, as are the next two. A NaN loses to a number.
    Min,
    Max,
    Abs,

    /// Any 32- or 64-bit integer to `I32`, as are the next two.
    PopCount,
    LeadingZeros,
    /// `__ffs`: from 1, and 0 for no bit.
    FirstSet,
    ReverseBits,
    /// The upper half of the double-width product.
    MultiplyHigh,

    // The rest take `F32` or `F64`.
    Floor,
    Ceil,
    Trunc,
    /// Halves away from zero.
    Round,
    /// Halves to even.
    Rint,
    CopySign,
    Fma,
    Fmod,
    Remainder,
    Sqrt,
    Rsqrt,
    Cbrt,
    Hypot,
    Exp,
    Exp2,
    Exp10,
    Expm1,
    Log,
    Log2,
    Log10,
    Log1p,
    Pow,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Atan2,
    Sinh,
    Cosh,
    Tanh,
    Asinh,
    Acosh,
    Atanh,
    Erf,
    Erfc,
    Tgamma,
    Lgamma,

    // `__sinf` and its kin: `F32` only, with the hardware's reduced accuracy.
    FastSin,
    FastCos,
    FastTan,
    FastExp,
    FastExp10,
    FastLog,
    FastLog2,
    FastLog10,
    FastPow,
    FastDivide,
}
