//! How the source sees the bytes of an allocation.

use std::fmt::Write;

use lanelab_ir::{Address, DataType, DataTypeId, GlobalId, Module, Scalar};
use lanelab_sim::{Launch, Machine};

/// An allocation as a variable, or as the array that a parameter points into.
pub struct Layout<'a> {
    module: &'a Module,
    pub name: String,
    /// `None` if nothing says; then it is shown as words.
    element: Option<DataTypeId>,
    /// Where the parameter points. `None` for a variable.
    origin: Option<i64>,
    size: u64,
}

/// One scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub offset: u64,
    pub ty: Scalar,
}

impl<'a> Layout<'a> {
    pub fn new(machine: &'a Machine, launch: &Launch, base: Address, size: u64) -> Self {
        let (module, info) = (machine.module(), machine.memory().allocation(base));
        let kernel = &module.functions[launch.kernel];
        let parameter = kernel.params.iter().zip(&launch.args).find_map(|(&param, &bits)| {
            let variable = kernel.locals[param].variable.as_ref().filter(|_| bits >> 32 == base.0 >> 32)?;
            let DataType::Pointer(element) = module.data_types[variable.ty] else { return None };
            Some((variable.name.clone(), element, Some(Address(bits).offset().into())))
        });
        let global = || {
            info.as_ref().filter(|info| !info.dynamic)?;
            let variable = module.globals[GlobalId::from_raw(base.allocation().into())].variable.as_ref()?;
            Some((variable.name.clone(), Some(variable.ty), None))
        };
        let unnamed = || {
            let line = info.as_ref().and_then(|info| info.origin).map_or(0, |span| module.sources.line(span));
            (format!("malloc@{line}"), None, Some(0))
        };
        let (name, element, origin) = global().or(parameter).unwrap_or_else(unnamed);
        Self { module, name, element, origin, size }
    }

    /// The scalar that a byte is part of; `None` for padding. If a store says that it is a float, that counts.
    pub fn cell(&self, offset: u64, stored: Option<Cell>) -> Option<Cell> {
        let trusted = stored.filter(|cell| cell.ty.is_float() || self.element.is_none());
        let cell = trusted.or_else(|| self.find(offset, &mut |_| {}))?;
        let fits = cell.offset + u64::from(cell.ty.size()) <= self.size;
        Some(if fits { cell } else { Cell { offset, ty: Scalar::U8 } })
    }

    /// Every scalar from a byte on.
    pub fn cells(&self, mut offset: u64) -> impl Iterator<Item = Cell> {
        std::iter::from_fn(move || {
            let cell = (offset..self.size).find_map(|offset| self.cell(offset, None))?;
            offset = cell.offset + u64::from(cell.ty.size());
            Some(cell)
        })
    }

    /// As the source would write it: `table[37].lane`.
    pub fn place(&self, offset: u64) -> String {
        let mut place = self.name.clone();
        self.find(offset, &mut |step| _ = place.write_fmt(step));
        place
    }

    pub fn scalar_count(&self) -> u64 {
        self.size / self.stride() * self.element.map_or(1, |ty| self.scalars_in(ty))
    }

    /// The first byte of the element that a byte is in.
    pub fn element_start(&self, offset: u64) -> u64 {
        offset.saturating_sub((offset as i64 - self.origin.unwrap_or(0)).rem_euclid(self.stride() as i64) as u64)
    }

    fn stride(&self) -> u64 {
        self.element.map_or(4, |ty| self.size_of(ty)).max(1)
    }

    fn find(&self, offset: u64, step: &mut dyn FnMut(std::fmt::Arguments<'_>)) -> Option<Cell> {
        let (relative, stride) = (offset as i64 - self.origin.unwrap_or(0), self.stride() as i64);
        if self.origin.is_some() {
            step(format_args!("[{}]", relative.div_euclid(stride)));
        }
        let (mut within, mut next) = (relative.rem_euclid(stride) as u64, self.element);
        let ty = loop {
            match next.map(|ty| &self.module.data_types[ty]) {
                None => break Scalar::U32,
                Some(DataType::Scalar(ty)) => break *ty,
                Some(DataType::Pointer(_) | DataType::Reference(_)) => break Scalar::Ptr,
                Some(DataType::Array { element, stride, .. }) => {
                    step(format_args!("[{}]", within.checked_div(*stride)?));
                    (within, next) = (within % stride, Some(*element));
                }
                Some(DataType::Record { fields, .. }) => {
                    let holds = |start: u64, ty| (start..start + self.size_of(ty)).contains(&within);
                    let field = fields.iter().find(|field| holds(field.offset, field.ty))?;
                    step(format_args!(".{}", field.name));
                    (within, next) = (within - field.offset, Some(field.ty));
                }
            }
        };
        Some(offset.checked_sub(within).map_or(Cell { offset, ty: Scalar::U8 }, |offset| Cell { offset, ty }))
    }

    fn size_of(&self, ty: DataTypeId) -> u64 {
        match &self.module.data_types[ty] {
            DataType::Scalar(ty) => ty.size().into(),
            DataType::Pointer(_) | DataType::Reference(_) => Scalar::Ptr.size().into(),
            DataType::Array { stride, length, .. } => stride * length.unwrap_or(1),
            DataType::Record { size, .. } => *size,
        }
    }

    fn scalars_in(&self, ty: DataTypeId) -> u64 {
        match &self.module.data_types[ty] {
            DataType::Array { element, length, .. } => self.scalars_in(*element) * length.unwrap_or(1),
            DataType::Record { fields, .. } => fields.iter().map(|field| self.scalars_in(field.ty)).sum(),
            _ => 1,
        }
    }
}
