fn read_$space(word: u32) -> u32 {
    return atomicLoad(&$space_memory[word]);
}

fn write_$space(word: u32, value: u32) {
    atomicStore(&$space_memory[word], value);
}

// Other threads may be writing the other bytes of the word.
fn write_bits_$space(word: u32, mask: u32, bits: u32) {
    atomicAnd(&$space_memory[word], ~mask | bits);
    atomicOr(&$space_memory[word], bits);
}

// WGSL's compare-exchange may fail for no reason; CUDA's may not.
fn atomic_cas_$space(p: Ptr, expected: u32, value: u32) -> u32 {
    let word = $space_word(p, 4u);
    var old = expected;
    var done = false;
    while !done {
        let attempt = atomicCompareExchangeWeak(&$space_memory[word], expected, value);
        old = attempt.old_value;
        done = attempt.exchanged || old != expected;
    }
    return old;
}

// An atomic operation that WGSL lacks.
fn atomic_update_$space(p: Ptr, operation: u32, value: u32, line: u32) -> u32 {
    let word = $space_word(p, 4u);
    var old = atomicLoad(&$space_memory[word]);
    for (var attempts = 0u; attempts < 16384u; attempts++) {
        let updated = combine_words(operation, old, value);
        if updated == old {
            return old;
        }
        let attempt = atomicCompareExchangeWeak(&$space_memory[word], old, updated);
        if attempt.exchanged {
            return old;
        }
        if attempts % 64u == 63u && !may_continue(line) {
            return old;
        }
        old = attempt.old_value;
    }
    stop_launch(STOP_CONTENTION, line);
    return old;
}

// A float atomicAdd whose result nobody reads. Taking the sum out and putting it back lets
// any number of threads make progress at once, where compare-exchange lets one.
fn atomic_add_f32_$space(p: Ptr, value: f32) {
    let word = $space_word(p, 4u);
    var carried = bitcast<u32>(value);
    while carried != 0u {
        let sum = bitcast<f32>(atomicExchange(&$space_memory[word], 0u)) + bitcast<f32>(carried);
        carried = atomicExchange(&$space_memory[word], bitcast<u32>(sum));
    }
}

// A 64-bit atomicAdd whose result nobody reads: whoever overflows the low word carries.
fn atomic_add_64_$space(p: Ptr, value: U64) {
    let word = $space_word(p, 8u);
    let low = atomicAdd(&$space_memory[word], value.x);
    atomicAdd(&$space_memory[word + 1u], value.y + u32(low + value.x < low));
}
