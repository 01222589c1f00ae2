fn read_$space(word: u32) -> u32 {
    return $space_memory[word];
}

fn write_$space(word: u32, value: u32) {
    $space_memory[word] = value;
}

fn write_bits_$space(word: u32, mask: u32, bits: u32) {
    $space_memory[word] = ($space_memory[word] & ~mask) | bits;
}
