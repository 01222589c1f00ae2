//! Text to tree, by precedence climbing.

use lanelab_message::{Message, message};

/// With the length limit, this bounds the tree's height: formulas arrive in links, and wasm's stack is small.
const MAX_DEPTH: u32 = 24;
const MAX_LENGTH: usize = 500;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Expr<'a> {
    Number(i64),
    Words(&'a str),
    Name(&'a str),
    Call(&'a str, Vec<Expr<'a>>),
    Binary(Operator, Box<[Expr<'a>; 2]>),
    Choose(Box<[Expr<'a>; 3]>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Operator {
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// Spelling and binding strength; longer spellings come first.
const OPERATORS: [(&str, u8, Operator); 18] = [
    ("||", 1, Operator::Or),
    ("&&", 2, Operator::And),
    ("==", 6, Operator::Equal),
    ("!=", 6, Operator::NotEqual),
    ("<=", 7, Operator::AtMost),
    (">=", 7, Operator::AtLeast),
    ("<<", 8, Operator::ShiftLeft),
    (">>", 8, Operator::ShiftRight),
    ("|", 3, Operator::BitOr),
    ("^", 4, Operator::BitXor),
    ("&", 5, Operator::BitAnd),
    ("<", 7, Operator::Less),
    (">", 7, Operator::Greater),
    ("+", 9, Operator::Add),
    ("-", 9, Operator::Subtract),
    ("*", 10, Operator::Multiply),
    ("/", 10, Operator::Divide),
    ("%", 10, Operator::Remainder),
];

/// Each prefix operator as a binary one with a fixed left side. `~` flips the 32 bits of a mask.
const PREFIXES: [(&str, i64, Operator); 3] =
    [("-", 0, Operator::Subtract), ("!", 0, Operator::Equal), ("~", u32::MAX as i64, Operator::BitXor)];

pub(super) fn parse(text: &str) -> Result<Expr<'_>, Message> {
    if text.len() > MAX_LENGTH {
        return Err(message!("formula-too-complex"));
    }
    let mut parser = Parser { whole: text, rest: text, depth: 0 };
    let expr = parser.conditional()?;
    if parser.rest.trim().is_empty() { Ok(expr) } else { Err(parser.unexpected()) }
}

/// A decimal or `0x` literal.
pub(super) fn integer(word: &str) -> Option<i64> {
    match word.strip_prefix("0x").or_else(|| word.strip_prefix("0X")) {
        Some(digits) => i64::from_str_radix(digits, 16).ok(),
        None => word.parse().ok(),
    }
}

struct Parser<'a> {
    whole: &'a str,
    rest: &'a str,
    depth: u32,
}

impl<'a> Parser<'a> {
    /// conditional = binary ("?" conditional ":" conditional)?
    fn conditional(&mut self) -> Result<Expr<'a>, Message> {
        self.nested(|parser| {
            let condition = parser.binary(0)?;
            if !parser.eat("?") {
                return Ok(condition);
            }
            let then = parser.conditional()?;
            parser.expect(":")?;
            Ok(Expr::Choose(Box::new([condition, then, parser.conditional()?])))
        })
    }

    /// binary = unary (operator unary)*
    fn binary(&mut self, weaker_than: u8) -> Result<Expr<'a>, Message> {
        let mut left = self.unary()?;
        while let Some(&(spelling, strength, operator)) =
            OPERATORS.iter().find(|(spelling, ..)| self.rest.trim_start().starts_with(spelling))
            && strength > weaker_than
        {
            self.eat(spelling);
            left = Expr::Binary(operator, Box::new([left, self.binary(strength)?]));
        }
        Ok(left)
    }

    /// unary = ("-" | "!" | "~") unary | primary
    fn unary(&mut self) -> Result<Expr<'a>, Message> {
        match PREFIXES.into_iter().find(|(spelling, ..)| self.eat(spelling)) {
            Some((_, left, operator)) => {
                Ok(Expr::Binary(operator, Box::new([Expr::Number(left), self.nested(Self::unary)?])))
            }
            None => self.primary(),
        }
    }

    /// primary = "(" conditional ")" | string | integer | name ("(" conditional ("," conditional)* ")")?
    fn primary(&mut self) -> Result<Expr<'a>, Message> {
        if self.eat("(") {
            let inner = self.conditional()?;
            return self.expect(")").map(|()| inner);
        }
        if let Some(quote) = ["\"", "'"].into_iter().find(|quote| self.eat(quote)) {
            let (words, rest) = self.rest.split_once(quote).ok_or_else(|| self.unexpected())?;
            self.rest = rest;
            return Ok(Expr::Words(words));
        }
        let end = self.rest.find(|c: char| !(c.is_ascii_alphanumeric() || c == '_' || c == '.'));
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        if !word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            let number = integer(word).ok_or_else(|| self.unexpected())?;
            self.rest = rest;
            return Ok(Expr::Number(number));
        }
        self.rest = rest;
        if !self.eat("(") {
            return Ok(Expr::Name(word));
        }
        let mut arguments = vec![self.conditional()?];
        while self.eat(",") {
            arguments.push(self.conditional()?);
        }
        self.expect(")").map(|()| Expr::Call(word, arguments))
    }

    fn nested(&mut self, rule: impl FnOnce(&mut Self) -> Result<Expr<'a>, Message>) -> Result<Expr<'a>, Message> {
        if self.depth == MAX_DEPTH {
            return Err(message!("formula-too-complex"));
        }
        self.depth += 1;
        let expr = rule(self);
        self.depth -= 1;
        expr
    }

    fn eat(&mut self, spelling: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(spelling).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, spelling: &str) -> Result<(), Message> {
        if self.eat(spelling) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn unexpected(&self) -> Message {
        match self.rest.trim() {
            "" => message!("formula-unfinished", formula = self.whole),
            rest => message!("formula-unexpected", formula = self.whole, rest = rest),
        }
    }
}
