//! Reading numbers and masks as people type them.

use std::collections::BTreeMap;
use std::fmt;

use lanelab_message::{Message, message};

/// What the learner typed or picked, by field name. It is kept as typed and read when it is marked.
pub type Answers = BTreeMap<String, String>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Number(i64),
    /// Bit 0 is lane 0.
    Mask(u32),
}

impl Value {
    pub fn as_number(self) -> i64 {
        match self {
            Self::Number(number) => number,
            Self::Mask(mask) => mask.into(),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Mask(mask) => write!(f, "{mask:#010x}"),
        }
    }
}

/// An answer that could be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    pub value: Value,
    /// How it was read, if it could have meant something else.
    pub note: Option<Message>,
}

/// Reads `1024`, `1,024`, `１０２４`, `0x400`, `1024.0` or `50%`.
pub fn read_number(typed: &str) -> Result<Reading, Message> {
    let text = normalise(typed);
    let unreadable = || message!("answer-not-a-number", typed = typed.trim());
    let (sign, digits) = text.strip_prefix('-').map_or((1, text.trim_start_matches('+')), |digits| (-1, digits));
    let (radix, digits) = match with_prefix(digits) {
        Some(prefixed) => prefixed,
        None => (10, whole_part(digits.trim_end_matches('%')).ok_or_else(unreadable)?),
    };
    if !digits.split(',').skip(1).all(|group| group.len() == 3) {
        return Err(unreadable());
    }
    let number = sign * magnitude(&digits.replace(',', ""), radix).ok_or_else(unreadable)?;
    let plain = radix == 10 && !typed.trim().contains(char::is_whitespace) && !text.contains('.');
    Ok(Reading { value: Value::Number(number), note: (!plain).then(|| message!("answer-read-as", value = number)) })
}

/// Reads `0xFF`, `ff`, `0x000000ffu`, `0b1111_1111`, `255` or 32 bare bits.
pub fn read_mask(typed: &str) -> Result<Reading, Message> {
    let text = normalise(typed).replace(',', "");
    let prefixed = with_prefix(&text).or_else(|| text.strip_suffix('h').map(|digits| (16, digits)));
    let (radix, digits) = prefixed.unwrap_or_else(|| (likely_radix(&text), &text));
    let number = magnitude(digits, radix).ok_or_else(|| message!("answer-not-a-mask", typed = typed.trim()))?;
    let mask = u32::try_from(number).map_err(|_| message!("answer-mask-too-wide", typed = typed.trim()))?;
    let value = Value::Mask(mask);
    let ambiguous = prefixed.is_none() && digits.bytes().all(|digit| digit.is_ascii_digit()) && mask > 9;
    let note = ambiguous.then(|| match radix {
        2 => message!("answer-read-as-binary", value = value.to_string()),
        10 => message!("answer-read-as-decimal", value = value.to_string()),
        _ if is_binary(digits) => message!("answer-read-as-hex-not-binary", value = value.to_string()),
        _ => message!("answer-read-as-hex", value = value.to_string()),
    });
    Ok(Reading { value, note })
}

/// ASCII in lower case, without spaces, digit separators, C's suffixes or a closing full stop.
fn normalise(typed: &str) -> String {
    let ascii = typed.chars().map(narrow);
    let kept = ascii.filter(|c| !c.is_whitespace() && !matches!(c, '_' | '\'' | '`' | '\u{200b}' | '\u{feff}'));
    kept.collect::<String>().to_ascii_lowercase().trim_end_matches(['.', ';']).trim_end_matches(['u', 'l']).to_owned()
}

/// The ASCII character that an input method's or a word processor's stands for.
pub(crate) fn narrow(c: char) -> char {
    const FULL_WIDTH_OFFSET: u32 = 0xfee0;
    match c {
        '！'..='～' => char::from_u32(c as u32 - FULL_WIDTH_OFFSET).unwrap_or(c),
        '−' | '–' => '-',
        '×' => 'x',
        '。' => '.',
        _ => c,
    }
}

fn with_prefix(text: &str) -> Option<(u32, &str)> {
    let binary = text.strip_prefix("0b").filter(|bits| is_binary(bits));
    text.strip_prefix("0x").map(|digits| (16, digits)).or(binary.map(|bits| (2, bits)))
}

fn is_binary(digits: &str) -> bool {
    !digits.is_empty() && digits.bytes().all(|digit| matches!(digit, b'0' | b'1'))
}

/// Masks are printed as eight hex digits, so eight digits or a leading zero mean hex. No decimal mask has over ten.
fn likely_radix(digits: &str) -> u32 {
    if is_binary(digits) && digits.len() > 10 {
        2
    } else if digits.len() == 8 || digits.starts_with('0') || !digits.bytes().all(|digit| digit.is_ascii_digit()) {
        16
    } else {
        10
    }
}

/// Drops a fraction that is zero, and refuses any other.
fn whole_part(digits: &str) -> Option<&str> {
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    fraction.bytes().all(|digit| digit == b'0').then_some(whole)
}

fn magnitude(digits: &str, radix: u32) -> Option<i64> {
    i64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with(['+', '-']))
}
