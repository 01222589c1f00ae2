//! Keeps the source's names wherever WGSL allows them.

use std::collections::BTreeSet;

/// WGSL's keywords and reserved words, and the built-ins and fixed names that generated code mentions.
const RESERVED: &str = include_str!("reserved.txt");

#[derive(Clone, Debug)]
pub struct Names {
    taken: BTreeSet<String>,
}

impl Names {
    pub fn new<'a>(taken: impl Iterator<Item = &'a str>) -> Self {
        Self { taken: taken.chain(RESERVED.split_whitespace()).map(str::to_owned).collect() }
    }

    /// A name like `wanted` that nothing else has.
    pub fn fresh(&mut self, wanted: &str) -> String {
        let words: Vec<_> =
            wanted.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let mut stem = words.join("_");
        stem.truncate(48);
        if !stem.starts_with(|c: char| c.is_ascii_alphabetic()) {
            stem.insert(0, 'v');
        }
        let mut name = stem.clone();
        for number in 2.. {
            if self.taken.insert(name.clone()) {
                break;
            }
            name = format!("{stem}_{number}");
        }
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_legal_and_distinct() {
        let mut names = Names::new(["add_64"].into_iter());
        let given =
            ["tile", "tile", "active", "add_64", "reduce<64, int>", "__x", "面积"].map(|name| names.fresh(name));
        assert_eq!(given, ["tile", "tile_2", "active_2", "add_64_2", "reduce_64_int", "x", "v"]);
    }
}
