//! glibc's `rand`, and randomness that comes from the run's seed.

const WORDS: usize = 31;
const LAG: usize = 3;

#[derive(Clone, Debug)]
pub struct Random {
    /// An additive feedback generator.
    words: [u32; WORDS],
    at: usize,
    entropy: u64,
}

impl Random {
    pub fn new(seed: u64) -> Self {
        let mut random = Self { words: [0; WORDS], at: 0, entropy: seed };
        random.srand(1);
        random
    }

    pub fn srand(&mut self, seed: u32) {
        let mut word = i64::from(seed.max(1) as i32);
        for slot in &mut self.words {
            *slot = word as u32;
            word = (word * 16807).rem_euclid(i32::MAX.into());
        }
        self.at = 0;
        for _ in 0..10 * WORDS {
            self.rand();
        }
    }

    pub fn rand(&mut self) -> u32 {
        let ahead = (self.at + LAG) % WORDS;
        self.words[ahead] = self.words[ahead].wrapping_add(self.words[self.at]);
        self.at = (self.at + 1) % WORDS;
        self.words[ahead] >> 1
    }

    pub fn entropy(&mut self) -> u64 {
        self.entropy = mix(self.entropy);
        self.entropy
    }
}

/// One step of SplitMix64.
pub fn mix(state: u64) -> u64 {
    let state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let state = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let state = (state ^ state >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    state ^ state >> 31
}
