//! The language of `scanf`.

use lanelab_ir::{Scalar, eval};

use super::{Cursor, Length, is_space, parse};

#[derive(Debug, Default)]
pub struct Scanned {
    /// The bytes to store through each pointer argument in turn.
    pub stores: Vec<Vec<u8>>,
    /// What `scanf` returns.
    pub count: i32,
}

enum Failure {
    InputEnded,
    Mismatch,
}

pub fn scan(input: &mut Cursor, format: &[u8]) -> Scanned {
    let (mut format, mut scanned) = (Cursor::new(format), Scanned::default());
    while let Some(byte) = format.next() {
        let step = match byte {
            b'%' => conversion(input, &mut format, &mut scanned),
            _ if is_space(byte) => {
                input.skip_space();
                Ok(())
            }
            _ => literal(input, byte),
        };
        match step {
            Ok(()) => {}
            Err(Failure::InputEnded) if scanned.count == 0 => return Scanned { count: -1, ..scanned },
            Err(_) => break,
        }
    }
    scanned
}

fn literal(input: &mut Cursor, wanted: u8) -> Result<(), Failure> {
    input.peek().ok_or(Failure::InputEnded)?;
    input.eat(wanted).then_some(()).ok_or(Failure::Mismatch)
}

fn conversion(input: &mut Cursor, format: &mut Cursor, scanned: &mut Scanned) -> Result<(), Failure> {
    let discard = format.eat(b'*');
    let (width, length) = (format.count().filter(|&width| width > 0), format.length());
    let letter = format.next().ok_or(Failure::Mismatch)?;
    if !b"c[n".contains(&letter) {
        input.skip_space();
    }
    let bytes = match letter {
        b'%' => return literal(input, b'%'),
        b'n' => (input.at as u64).to_le_bytes()[..length.bytes()].to_vec(),
        _ => {
            input.peek().ok_or(Failure::InputEnded)?;
            let width = width.map_or(if letter == b'c' { 1 } else { usize::MAX }, |width| width as usize);
            let rest = &input.text[input.at..];
            let mut field = Cursor::new(&rest[..width.min(rest.len())]);
            let bytes = read_field(&mut field, letter, length, format);
            input.at += field.at;
            input.wanted_more |= field.wanted_more && width > rest.len();
            bytes.ok_or(Failure::Mismatch)?
        }
    };
    if !discard {
        scanned.stores.push(bytes);
        scanned.count += i32::from(letter != b'n');
    }
    Ok(())
}

fn read_field(field: &mut Cursor, letter: u8, length: Length, format: &mut Cursor) -> Option<Vec<u8>> {
    let terminated = |text: &[u8]| (!text.is_empty()).then(|| [text, b"\0"].concat());
    let mut integer = |base, size: usize| {
        let parsed = parse::integer(field, base, matches!(letter, b'd' | b'i'))?;
        Some(parsed.value.to_le_bytes()[..size].to_vec())
    };
    match letter.to_ascii_lowercase() {
        b'd' | b'u' => integer(10, length.bytes()),
        b'i' => integer(0, length.bytes()),
        b'o' => integer(8, length.bytes()),
        b'x' => integer(16, length.bytes()),
        b'p' => integer(16, 8),
        b'e' | b'f' | b'g' | b'a' => {
            let ty = if length.bytes() == 8 { Scalar::F64 } else { Scalar::F32 };
            Some(eval::float_bits(ty, parse::float(field, ty)?.value).to_le_bytes()[..ty.size() as usize].to_vec())
        }
        b'c' => Some(field.eat_while(|_| true).to_vec()),
        b's' => terminated(field.eat_while(|byte| !is_space(byte))),
        b'[' => {
            let set = byte_set(format)?;
            terminated(field.eat_while(|byte| set[usize::from(byte)]))
        }
        _ => None,
    }
}

/// What follows `%[`.
fn byte_set(format: &mut Cursor) -> Option<[bool; 256]> {
    let negated = format.eat(b'^');
    let mut set = [negated; 256];
    loop {
        let first = format.next()?;
        let last = format.attempt(|format| format.eat(b'-').then(|| format.eat_if(|last| last != b']'))?);
        (first..=last.unwrap_or(first)).for_each(|byte| set[usize::from(byte)] = !negated);
        if format.eat(b']') {
            return Some(set);
        }
    }
}
