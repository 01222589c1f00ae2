//! Which bytes have been written, and how kernels and copies have used each allocation.

use std::ops::Range;

use lanelab_engine::{AccessKind, WarpAccess};
use lanelab_ir::{Address, Span};
use rustc_hash::FxHashMap;

/// One bit for each byte, as far as the last that is set.
#[derive(Clone, Debug, Default)]
pub struct Bytes(Vec<u64>);

impl Bytes {
    /// The words that a range covers, each with its bits in the range.
    fn pieces(range: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
        (range.start / 64..range.end.div_ceil(64)).map(move |word| {
            let from = |offset: usize| u64::MAX.unbounded_shl(offset.saturating_sub(64 * word).min(64) as u32);
            (word, from(range.start) & !from(range.end))
        })
    }

    #[inline]
    pub fn set(&mut self, range: Range<usize>) {
        if self.0.len() < range.end.div_ceil(64) {
            self.0.resize(range.end.div_ceil(64), 0);
        }
        Self::pieces(range).for_each(|(word, bits)| self.0[word] |= bits);
    }

    #[inline]
    pub fn any(&self, range: Range<usize>) -> bool {
        Self::pieces(range).any(|(word, bits)| self.0.get(word).is_some_and(|word| word & bits != 0))
    }

    #[inline]
    fn all(&self, range: Range<usize>) -> bool {
        Self::pieces(range).all(|(word, bits)| self.0.get(word).is_some_and(|word| word & bits == bits))
    }

    /// Where the unwritten end of a range starts.
    pub fn written_until(&self, range: Range<usize>) -> usize {
        let written = Self::pieces(range.clone()).filter_map(|(word, bits)| {
            let bits = self.0.get(word)? & bits;
            (bits != 0).then(|| 64 * word + 64 - bits.leading_zeros() as usize)
        });
        written.last().unwrap_or(range.start)
    }
}

/// The copies and fills in one direction.
#[derive(Clone, Copy, Debug, Default)]
pub enum Copies {
    #[default]
    None,
    /// All were of the allocation's first `size` bytes.
    Prefix {
        span: Span,
        size: u64,
    },
    Various,
}

impl Copies {
    pub fn add(&mut self, span: Span, start: Address, size: u64) {
        *self = match *self {
            Self::None if start.offset() == 0 => Self::Prefix { span, size },
            Self::Prefix { size: before, .. } if start.offset() == 0 && before == size => *self,
            _ => Self::Various,
        };
    }
}

#[derive(Clone, Debug, Default)]
pub struct Usage {
    pub written: Bytes,
    /// The size of kernels' latest access, and how far any has reached.
    pub element: u64,
    pub reach: u64,
    pub uploads: Copies,
    pub downloads: Copies,
}

/// By the address of each allocation's first byte.
#[derive(Clone, Debug, Default)]
pub struct Usages(pub FxHashMap<Address, Usage>);

pub fn base_of(address: Address) -> Address {
    address.plus(-i64::from(address.offset()))
}

pub fn range_of(address: Address, size: u64) -> Option<Range<usize>> {
    let start = usize::try_from(address.offset()).ok()?;
    Some(start..start.checked_add(usize::try_from(size).ok()?)?)
}

impl Usages {
    pub fn of(&mut self, address: Address) -> &mut Usage {
        self.0.entry(base_of(address)).or_default()
    }

    /// Settles an access to a short range that is all written already, or that it writes all of.
    fn access_at_once(&mut self, access: &WarpAccess) -> Option<()> {
        const LONGEST_RANGE: usize = 2048;
        let ((lowest, highest), size) = (access.extent?, u64::from(access.size));
        let range = range_of(lowest, highest.0 - lowest.0 + size).filter(|range| range.len() <= LONGEST_RANGE)?;
        let usage = self.of(lowest);
        (usage.element, usage.reach) = (size, usage.reach.max(range.end as u64));
        if usage.written.all(range.clone()) {
            return Some(());
        }
        let in_a_row = || access.each().zip(0..).all(|((_, address), place)| address.0 == lowest.0 + place * size);
        (access.kind == AccessKind::Write && in_a_row()).then(|| usage.written.set(range))
    }

    /// Returns the first lane that reads only bytes that were never written.
    pub fn access(&mut self, access: &WarpAccess) -> Option<(u32, Address)> {
        if self.access_at_once(access).is_some() {
            return None;
        }
        // A struct is copied whole, whichever members are in use.
        let needs_value = access.kind != AccessKind::Write && (access.ty.is_some() || access.size > 4);
        let (mut lanes, mut culprit) = (access.each().peekable(), None);
        while let Some(&(_, first)) = lanes.peek() {
            let usage = self.of(first);
            usage.element = access.size.into();
            while let Some((lane, address)) = lanes.next_if(|(_, address)| (address.0 ^ first.0) >> 32 == 0) {
                let Some(range) = range_of(address, usage.element) else { continue };
                usage.reach = usage.reach.max(range.end as u64);
                if needs_value && culprit.is_none() && !usage.written.any(range.clone()) {
                    culprit = Some((lane, address));
                }
                if access.kind != AccessKind::Read {
                    usage.written.set(range);
                }
            }
        }
        culprit
    }
}
