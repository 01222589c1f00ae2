//! The digits of a finite number that is not negative. With `point`, the point stays even if nothing follows it.

/// No double has a digit other than zero after this many.
const EXACT_DIGITS: usize = 1100;
const FRACTION_BITS: u32 = 52;
const FRACTION_DIGITS: usize = 13;

/// `%f`
pub fn fixed(value: f64, precision: usize, point: bool) -> String {
    format!("{value:.0$}", precision.min(EXACT_DIGITS)) + &ending(precision, point)
}

/// `%e`
pub fn scientific(value: f64, precision: usize, point: bool) -> String {
    let (digits, exponent) = decimal_parts(value, precision);
    format!("{digits}{}e{exponent:+03}", ending(precision, point))
}

/// `%g`
pub fn general(value: f64, precision: usize, point: bool) -> String {
    let decimals = precision.max(1) - 1;
    let text = match decimal_parts(value, decimals).1 {
        exponent if (-4..=decimals as i64).contains(&exponent) => {
            fixed(value, (decimals as i64 - exponent) as usize, point)
        }
        // glibc drops the zeros, even under `#`, when only rounding has taken a number out of the fixed style.
        exponent if exponent == decimals as i64 + 1 && decimal_parts(value, EXACT_DIGITS).1 < exponent => {
            scientific(value, 0, point)
        }
        _ => scientific(value, decimals, point),
    };
    let (digits, exponent) = text.split_at(text.find('e').unwrap_or(text.len()));
    if point || !digits.contains('.') {
        return text;
    }
    [digits.trim_end_matches('0').trim_end_matches('.'), exponent].concat()
}

/// `%a`, without its `0x`.
pub fn hexadecimal(value: f64, precision: Option<usize>, point: bool) -> String {
    let bits = value.to_bits();
    let (biased, fraction) = ((bits >> FRACTION_BITS) as i32, bits & ((1 << FRACTION_BITS) - 1));
    let mut significand = u64::from(biased != 0) << FRACTION_BITS | fraction;
    let exponent = if bits == 0 { 0 } else { biased.max(1) - 1023 };
    let needed = FRACTION_DIGITS.saturating_sub(fraction.trailing_zeros() as usize / 4);
    let precision = precision.unwrap_or(needed);
    if precision < FRACTION_DIGITS {
        let dropped = 4 * (FRACTION_DIGITS - precision);
        significand += (1 << (dropped - 1)) - 1 + (significand >> dropped & 1);
    }
    let digits = format!("{significand:014x}") + &"0".repeat(precision.saturating_sub(FRACTION_DIGITS));
    let point = if point || precision > 0 { "." } else { "" };
    format!("{}{point}{}p{exponent:+}", &digits[..1], &digits[1..=precision])
}

fn decimal_parts(value: f64, precision: usize) -> (String, i64) {
    let text = format!("{value:.0$e}", precision.min(EXACT_DIGITS));
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (digits.to_owned(), exponent.parse().unwrap_or_default())
}

fn ending(precision: usize, point: bool) -> String {
    if precision == 0 && point { ".".to_owned() } else { "0".repeat(precision.saturating_sub(EXACT_DIGITS)) }
}
