//! A first pass that matches brackets and quotes, so that the grammar need not think about layout.

use crate::error::{Error, ErrorKind, Result, Span};
use crate::limits::size;

pub struct Scanned {
    /// The text, byte for byte, with spaces for comments and for line breaks inside brackets.
    pub text: String,
    /// A bound on how deeply brackets and blocks nest.
    pub depth: usize,
    pub longest_line: usize,
    pub dollars: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Open {
    Bracket(char),
    Text { quotes: &'static str, is_format: bool },
}

fn closing(bracket: char) -> char {
    match bracket {
        '(' => ')',
        '[' => ']',
        _ => '}',
    }
}

pub fn scan(text: &str, source: u32) -> Result<Scanned> {
    let span =
        |start: usize| Span { source, start: start as u32, end: text.ceil_char_boundary(start + 1) as u32 };
    let mut scanned =
        Scanned { text: String::with_capacity(text.len()), depth: 0, longest_line: 0, dollars: Vec::new() };
    let (mut open, mut blocks, mut line_start): (Vec<(Open, usize)>, usize, usize) = (Vec::new(), 0, 0);
    let mut letters = text.char_indices().peekable();
    while let Some((index, letter)) = letters.next() {
        scanned.text.push(letter);
        let inside = open.last().map(|open| open.0);
        match (inside, letter) {
            (Some(Open::Text { .. }), '\\') => scanned.text.extend(letters.next().map(|next| next.1)),
            (Some(Open::Text { quotes, .. }), _) if quotes.contains(letter) => drop(open.pop()),
            (Some(Open::Text { is_format: true, .. }), '{') => match letters.next_if(|next| next.1 == '{') {
                Some(_) => scanned.text.push('{'),
                None => open.push((Open::Bracket('{'), index)),
            },
            (Some(Open::Text { .. }), _) => {}
            (_, '#') | (Some(_), '\n') => {
                while letter == '#' && letters.next_if(|next| next.1 != '\n').is_some() {}
                scanned.text.pop();
                scanned.text.push_str(&" ".repeat(letters.peek().map_or(text.len(), |next| next.0) - index));
            }
            (_, '$') => scanned.dollars.push(index),
            (None, '\n' | ';') => line_start = index,
            (_, '(' | '[' | '{') => open.push((Open::Bracket(letter), index)),
            (Some(Open::Bracket(bracket)), ')' | ']' | '}') if closing(bracket) == letter => drop(open.pop()),
            (_, ')' | ']' | '}') => {
                let message = match inside {
                    Some(Open::Bracket(bracket)) => {
                        format!("expected `{}` before this `{letter}`", closing(bracket))
                    }
                    _ => format!("this `{letter}` closes nothing"),
                };
                return Err(Error::of(ErrorKind::Syntax, message).at(span(index)));
            }
            _ => {
                let before = &text[..index];
                if let Some(quotes) =
                    ["\"", "'", "“”„", "‘’"].into_iter().find(|quotes| quotes.contains(letter))
                {
                    open.push((Open::Text { quotes, is_format: ends_with_word(before, "f") }, index));
                } else if !letters.peek().is_some_and(|next| is_word_letter(next.1)) {
                    // Not every `if` or `def` has an `end`, so this overcounts, which only costs some unused stack.
                    let is = |words: &[&str]| {
                        words.iter().any(|word| ends_with_word(&text[..index + letter.len_utf8()], word))
                    };
                    blocks = (blocks + usize::from(is(&["if", "do", "def", "ruleset"])))
                        .saturating_sub(usize::from(is(&["end"])));
                }
            }
        }
        if open.len() > size::NESTING {
            return Err(size::exceeded(size::NESTING, "brackets nested inside one another").at(span(index)));
        }
        scanned.depth = scanned.depth.max(open.len() + blocks.min(size::NESTING));
        scanned.longest_line = scanned.longest_line.max(index - line_start);
    }
    let Some(&(unclosed, index)) = open.last() else { return Ok(scanned) };
    let message = match unclosed {
        Open::Bracket(bracket) => {
            format!("this `{bracket}` is never closed: expected `{}`", closing(bracket))
        }
        Open::Text { .. } => "this string is never closed".to_owned(),
    };
    Err(Error::of(ErrorKind::Incomplete, message).at(span(index)))
}

fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn ends_with_word(text: &str, word: &str) -> bool {
    text.strip_suffix(word).is_some_and(|before| !before.ends_with(is_word_letter))
}
