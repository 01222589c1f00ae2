//! The language of `printf`.

use super::{Cursor, Length, float};

/// A wider field is cut to this, so that a wild width cannot use up memory.
const WIDEST: u32 = 1 << 20;

pub enum Piece<'a> {
    Text(&'a [u8]),
    Conversion(Conversion<'a>),
}

/// A width or a precision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    Written(u32),
    /// `*`, or `*2$`.
    Argument(Option<u32>),
}

#[derive(Clone, Copy, Debug)]
pub struct Conversion<'a> {
    /// From its `%` to its letter.
    pub spelling: &'a [u8],
    /// `%2$d`
    pub position: Option<u32>,
    flags: &'a [u8],
    pub width: Option<Count>,
    pub precision: Option<Count>,
    pub length: Length,
    letter: u8,
}

/// What a conversion takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Integer,
    Float,
    Pointer,
    Text,
    /// `%n`
    Tally,
}

/// A conversion's width and precision, once any arguments for them are known.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// Negative to pad on the right.
    width: i32,
    pub precision: Option<u32>,
}

pub fn pieces(format: &[u8]) -> impl Iterator<Item = Piece<'_>> {
    let mut cursor = Cursor::new(format);
    std::iter::from_fn(move || {
        let start = cursor.at;
        cursor.peek()?;
        if !cursor.eat(b'%') {
            return Some(Piece::Text(cursor.eat_while(|byte| byte != b'%')));
        }
        let position = position(&mut cursor);
        let flags = cursor.eat_while(|byte| b"-+ #0'".contains(&byte));
        let width = count(&mut cursor);
        let precision = cursor.eat(b'.').then(|| count(&mut cursor).unwrap_or(Count::Written(0)));
        let length = cursor.length();
        let letter = cursor.next();
        let spelling = &format[start..cursor.at];
        Some(match letter {
            Some(b'%') => Piece::Text(b"%"),
            Some(letter) if b"diouxXcbBeEfFgGaApsn".contains(&letter) => {
                Piece::Conversion(Conversion { spelling, position, flags, width, precision, length, letter })
            }
            Some(_) => Piece::Text(spelling),
            None => Piece::Text(b""),
        })
    })
}

fn position(cursor: &mut Cursor) -> Option<u32> {
    cursor.attempt(|cursor| cursor.count().filter(|&position| position > 0 && cursor.eat(b'$')))
}

fn count(cursor: &mut Cursor) -> Option<Count> {
    if cursor.eat(b'*') { Some(Count::Argument(position(cursor))) } else { cursor.count().map(Count::Written) }
}

impl Conversion<'_> {
    pub fn operand(&self) -> Operand {
        match self.letter.to_ascii_lowercase() {
            b'e' | b'f' | b'g' | b'a' => Operand::Float,
            b'p' => Operand::Pointer,
            b's' => Operand::Text,
            b'n' => Operand::Tally,
            _ => Operand::Integer,
        }
    }

    /// `argument` gives the `int` for a star.
    pub fn field<E>(&self, mut argument: impl FnMut(Option<u32>) -> Result<i32, E>) -> Result<Field, E> {
        let mut resolve = |count| match count {
            None => Ok(None),
            Some(Count::Written(count)) => Ok(Some(count.min(WIDEST) as i32)),
            Some(Count::Argument(at)) => argument(at).map(|count| Some(count.clamp(-(WIDEST as i32), WIDEST as i32))),
        };
        let width = resolve(self.width)?.unwrap_or(0);
        let precision = resolve(self.precision)?.and_then(|precision| u32::try_from(precision).ok());
        Ok(Field { width: if self.has(b'-') { -width.abs() } else { width }, precision })
    }

    /// For `%s`; `None` is a null pointer.
    pub fn write_text(&self, field: Field, text: Option<&[u8]>, out: &mut Vec<u8>) {
        let limit = field.precision.map_or(usize::MAX, |precision| precision as usize);
        let text = text.unwrap_or(if limit < "(null)".len() { b"" } else { b"(null)" });
        field.pad("", &text[..text.len().min(limit)], false, out);
    }

    /// For an integer, a pointer, or the bits of a double.
    pub fn write_number(&self, field: Field, bits: u64, out: &mut Vec<u8>) {
        let (prefix, digits, may_fill) = match self.letter {
            b'c' => return field.pad("", &[bits as u8], false, out),
            b'p' if bits == 0 => return field.pad("", b"(nil)", false, out),
            _ if self.operand() == Operand::Float => self.float(f64::from_bits(bits), field.precision),
            _ => self.integer(bits, field.precision),
        };
        let cased = |text: String| if self.letter.is_ascii_uppercase() { text.to_ascii_uppercase() } else { text };
        field.pad(&cased(prefix), cased(digits).as_bytes(), may_fill && self.has(b'0'), out);
    }

    /// The sign and base, the digits, and whether zeros may go between them; as for the next.
    fn integer(&self, bits: u64, precision: Option<u32>) -> (String, String, bool) {
        let spare = if self.letter == b'p' { 0 } else { 64 - 8 * self.length.bytes() };
        let (signed, unsigned) = ((bits << spare) as i64 >> spare, bits << spare >> spare);
        let base = |prefix: &str| if self.has(b'#') && unsigned != 0 { prefix.to_owned() } else { String::new() };
        let (prefix, digits) = match self.letter {
            b'd' | b'i' => (self.sign(signed < 0), signed.unsigned_abs().to_string()),
            b'x' | b'X' => (base("0x"), format!("{unsigned:x}")),
            b'b' | b'B' => (base("0b"), format!("{unsigned:b}")),
            b'p' => (self.sign(false) + "0x", format!("{unsigned:x}")),
            b'o' => (String::new(), format!("{unsigned:o}")),
            _ => (String::new(), unsigned.to_string()),
        };
        let digits = digits.trim_start_matches('0');
        let zeros = (precision.unwrap_or(1) as usize).saturating_sub(digits.len());
        let zeros = zeros.max(usize::from(self.letter == b'o' && self.has(b'#')));
        (prefix, "0".repeat(zeros) + digits, precision.is_none())
    }

    fn float(&self, value: f64, precision: Option<u32>) -> (String, String, bool) {
        let (sign, size, point) = (self.sign(value.is_sign_negative()), value.abs(), self.has(b'#'));
        let precision = precision.map(|precision| precision as usize);
        let digits = match self.letter.to_ascii_lowercase() {
            _ if value.is_nan() => "nan".to_owned(),
            _ if value.is_infinite() => "inf".to_owned(),
            b'a' => return (sign + "0x", float::hexadecimal(size, precision, point), true),
            b'e' => float::scientific(size, precision.unwrap_or(6), point),
            b'g' => float::general(size, precision.unwrap_or(6), point),
            _ => float::fixed(size, precision.unwrap_or(6), point),
        };
        (sign, digits, value.is_finite())
    }

    fn sign(&self, negative: bool) -> String {
        let sign = if negative { Some(b'-') } else { [b'+', b' '].into_iter().find(|&flag| self.has(flag)) };
        sign.map(char::from).into_iter().collect()
    }

    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }
}

impl Field {
    fn pad(self, prefix: &str, body: &[u8], with_zeros: bool, out: &mut Vec<u8>) {
        let room = (self.width.unsigned_abs() as usize).saturating_sub(prefix.len() + body.len());
        let (before, zeros, after) = match (self.width < 0, with_zeros) {
            (true, _) => (0, 0, room),
            (false, true) => (0, room, 0),
            (false, false) => (room, 0, 0),
        };
        out.resize(out.len() + before, b' ');
        out.extend(prefix.bytes());
        out.resize(out.len() + zeros, b'0');
        out.extend(body);
        out.resize(out.len() + after, b' ');
    }
}
