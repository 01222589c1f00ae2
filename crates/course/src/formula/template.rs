//! `${formula}` places in texts and programs.
//!
//! `${hex(f)}` writes a mask. `${8 is f}` writes 8 and claims that `f` is 8 for the program as the author left it,
//! which `verify` checks. `$${` is a plain `${`.

use lanelab_message::{Message, message};

use super::parse::{Expr, integer, parse};
use super::{NoValue, Scope};
use crate::Value;

/// A text with its places filled in.
#[derive(Default)]
pub(crate) struct Filled {
    pub text: String,
    /// Why each place that shows `?` does.
    pub gaps: Vec<NoValue>,
}

enum Piece<'a> {
    Plain(&'a str),
    Place(&'a str),
    Claim { shown: &'a str, value: i64, formula: &'a str },
}

fn pieces(mut text: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    while let Some((before, after)) = text.split_once("${") {
        if let Some(before) = before.strip_suffix('$') {
            pieces.extend([Piece::Plain(before), Piece::Plain("${")]);
            text = after;
            continue;
        }
        let Some((place, after)) = after.split_once('}') else { break };
        let claim = place.split_once(" is ").and_then(|(shown, formula)| {
            Some(Piece::Claim { shown: shown.trim(), value: integer(shown.trim())?, formula })
        });
        pieces.extend([Piece::Plain(before), claim.unwrap_or(Piece::Place(place))]);
        text = after;
    }
    pieces.push(Piece::Plain(text));
    pieces
}

impl Scope<'_> {
    pub(crate) fn fill(&self, template: &str) -> Filled {
        let mut filled = Filled::default();
        for piece in pieces(template) {
            match piece {
                Piece::Plain(text) | Piece::Claim { shown: text, .. } => filled.text += text,
                Piece::Place(formula) => match self.shown(formula) {
                    Ok(value) => filled.text += &value.to_string(),
                    Err(gap) => {
                        filled.text.push('?');
                        filled.gaps.push(gap);
                    }
                },
            }
        }
        filled
    }

    /// What is wrong with each claim of `template` that does not hold.
    pub(crate) fn false_claims(&self, template: &str) -> Vec<Message> {
        let check = |piece| {
            let Piece::Claim { shown, value, formula } = piece else { return None };
            match self.value(&formula.into()) {
                Ok(actual) if actual == value => None,
                Ok(actual) => Some(message!("verify-false-claim", shown = shown, formula = formula, actual = actual)),
                Err(gap) => Some(gap.into_message()),
            }
        };
        pieces(template).into_iter().filter_map(check).collect()
    }

    fn shown(&self, formula: &str) -> Result<Value, NoValue> {
        let expr = parse(formula).map_err(NoValue::Broken)?;
        let value = self.value_of(&expr)?;
        Ok(if matches!(expr, Expr::Call("hex", _)) { Value::Mask(value as u32) } else { Value::Number(value) })
    }
}
