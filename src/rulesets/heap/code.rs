//! Take-and-break codes. Bit j of digit k allows taking k counters and leaving the rest as j heaps.

use std::fmt;

use crate::error::{Error, Result};
use crate::limits::{digest, size};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Code {
    /// The places and values of the digits that are not 0, in order.
    digits: Vec<(usize, u8)>,
    /// The place from which some digits repeat for ever, and those digits.
    tail: Option<(usize, Vec<u8>)>,
}

impl Code {
    /// The subtraction game of a sorted set.
    pub fn subtraction(set: &[usize]) -> Code {
        Code { digits: set.iter().map(|&take| (take, 3)).collect(), tail: None }
    }

    /// The same in every run.
    pub(super) fn digest(&self) -> u64 {
        let digits = self.digits.iter().flat_map(|&(place, digit)| [place as u64, digit.into()]);
        let tail = self.tail.iter().flat_map(|(start, repeated)| {
            [*start as u64].into_iter().chain(repeated.iter().map(|&digit| digit.into()))
        });
        digest([digest(digits), digest(tail)])
    }

    /// From the places and values of the digits that are not 0, and those that repeat from `start`.
    pub(super) fn of_digits(
        mut digits: Vec<(usize, u8)>,
        mut start: usize,
        mut tail: Vec<u8>,
    ) -> Code {
        // The repeat starts as early as it can.
        while let Some(&last) = tail.last().filter(|_| start > 1) {
            let before = digits.last().filter(|digit| digit.0 == start - 1).map(|digit| digit.1);
            if before.unwrap_or(0) != last {
                break;
            }
            digits.truncate(digits.len() - usize::from(before.is_some()));
            tail.rotate_right(1);
            start -= 1;
        }
        Code { digits, tail: tail.iter().any(|&digit| digit != 0).then_some((start, tail)) }
    }

    /// Reads a code such as `0.77`, `.77`, `4.3`, `0.3[3]` or `0.333...`, in base 8 or 16.
    pub fn parse(text: &str, base: u32) -> Result<Code> {
        let malformed = || {
            Error::new(format!("`{text}` is not a code"))
                .with_help("write it as 0.77, 4.3 or 0.1[37]")
        };
        let (body, is_dotted) = text
            .strip_suffix("...")
            .or(text.strip_suffix('…'))
            .map_or((text, false), |body| (body, true));
        let (whole, fraction) =
            body.trim().split_once(['.', '·', '⋅', '∙']).ok_or_else(malformed)?;
        let (head, repeated) = match fraction.split_once('[') {
            Some((head, rest)) => (
                head,
                rest.strip_suffix(']')
                    .filter(|digits| !digits.is_empty() && !is_dotted)
                    .ok_or_else(malformed)?,
            ),
            None => (fraction, ""),
        };
        let digits = |text: &str| -> Result<Vec<u8>> {
            let digit = |letter: char| match (letter.to_digit(base), letter.to_digit(16)) {
                (Some(digit), _) => Ok(digit as u8),
                (None, Some(_)) => Err(Error::new(format!("`{letter}` is not an octal digit"))
                    .with_help(
                        "for a move that leaves three heaps, declare the game as `hexadecimal`",
                    )),
                _ => Err(malformed()),
            };
            text.chars().map(digit).collect()
        };
        let (mut all, mut repeated) =
            (digits(if whole.is_empty() { "0" } else { whole })?, digits(repeated)?);
        if all.len() > 1 || all[0] & 3 != 0 {
            return Err(Error::new(format!("the code `{text}` cannot start with `{whole}`"))
                .with_help(
                    "a move that takes nothing must split the heap, so the digit before the point \
                     is 0 or 4 (or 8 or C)",
                ));
        }
        all.extend(digits(head)?);
        if is_dotted {
            match all[1..] {
                [.., first, second]
                    if first == second
                        && all[1..].iter().rev().take(3).all(|&digit| digit == first) =>
                {
                    repeated.push(first)
                }
                _ => {
                    return Err(Error::new(format!(
                        "it is not clear which digits of `{text}` repeat"
                    ))
                    .with_help("put them in brackets, as in 0.1[37]"));
                }
            }
        }
        let digits = all.iter().copied().enumerate().filter(|digit| digit.1 != 0).collect();
        Ok(Code::of_digits(digits, all.len(), repeated))
    }

    /// The set, if it is a finite subtraction game.
    pub fn subtraction_set(&self) -> Option<Vec<usize>> {
        let amounts = self.digits.iter().map(|&(take, digit)| (digit == 3).then_some(take));
        amounts.collect::<Option<_>>().filter(|_| self.tail.is_none())
    }

    pub fn is_nim(&self) -> bool {
        self.digits.is_empty()
            && self.tail.as_ref().is_some_and(|(start, digits)| {
                *start == 1 && digits.iter().all(|&digit| digit == 3)
            })
    }

    /// All the kinds of move that the code has, as one digit.
    pub fn kinds(&self) -> u8 {
        let tail = self.tail.iter().flat_map(|tail| tail.1.iter().copied());
        self.digits.iter().map(|digit| digit.1).chain(tail).fold(0, |all, digit| all | digit)
    }

    pub fn reach(&self) -> Option<(usize, usize)> {
        self.tail.is_none().then(|| {
            ((self.kinds() | 2).ilog2() as usize, self.digits.last().map_or(0, |digit| digit.0))
        })
    }

    /// The digits up to place `heap` that are not 0.
    pub fn takes(&self, heap: usize) -> Result<Vec<(usize, u8)>> {
        let mut takes: Vec<_> =
            self.digits.iter().copied().take_while(|digit| digit.0 <= heap).collect();
        if let Some((start, digits)) = &self.tail {
            size::check(heap, size::OPTIONS, "options")?;
            takes.extend(
                (*start..=heap).zip(digits.iter().copied().cycle()).filter(|digit| digit.1 != 0),
            );
        }
        Ok(takes)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places = self
            .tail
            .as_ref()
            .map_or(self.digits.last().map_or(0, |digit| digit.0).max(1) + 1, |tail| tail.0);
        let mut digits = self.digits.iter().peekable();
        for place in 0..places {
            let digit = digits.next_if(|digit| digit.0 == place).map_or(0, |digit| digit.1);
            write!(out, "{digit:X}{}", if place == 0 { "." } else { "" })?;
        }
        match &self.tail {
            Some((_, digits)) => {
                write!(
                    out,
                    "[{}]",
                    digits.iter().map(|digit| format!("{digit:X}")).collect::<String>()
                )
            }
            None => Ok(()),
        }
    }
}
