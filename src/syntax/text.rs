//! Text as editors, word processors and PDF readers leave it.

use crate::error::{Error, ErrorKind, Result};

/// The text of a file in UTF-8 or UTF-16, with or without a byte-order mark.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let unreadable =
        |message: String| Error::of(ErrorKind::File, message).with_help("save the file as UTF-8");
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, rest) = bytes.as_chunks();
        let text = String::from_utf16(&pairs.iter().copied().map(unit).collect::<Vec<_>>());
        text.ok()
            .filter(|_| rest.is_empty())
            .ok_or_else(|| unreadable("the file starts as UTF-16, but is damaged".into()))
    };
    match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=127, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=127, ..] => utf16(bytes, u16::from_be_bytes),
        _ => str::from_utf8(bytes).map(|text| text.trim_start_matches('\u{FEFF}').to_owned()).map_err(
            |error| {
                let before = tidy(&String::from_utf8_lossy(&bytes[..error.valid_up_to()]));
                let (line, column) = (
                    before.split('\n').count(),
                    before.chars().rev().take_while(|&letter| letter != '\n').count() + 1,
                );
                unreadable(format!(
                    "the byte 0x{:02X} at line {line}, column {column} is not UTF-8",
                    bytes[error.valid_up_to()]
                ))
            },
        ),
    }
}

/// With one kind of line break and of space, no invisible characters, and no ligatures.
pub fn tidy(text: &str) -> String {
    let mut tidied = String::with_capacity(text.len());
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            '\r' if letters.peek() == Some(&'\n') => {}
            '\r' | '\u{B}' | '\u{C}' | '\u{85}' | '\u{2028}' | '\u{2029}' => tidied.push('\n'),
            '\u{FEFF}' | '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FE0E}' | '\u{FE0F}' => {}
            '\u{A0}' | '\u{2000}'..='\u{200A}' | '\u{202F}' | '\u{205F}' | '\u{3000}' => tidied.push(' '),
            'ﬀ'..='ﬄ' => {
                tidied.push_str(["ff", "fi", "fl", "ffi", "ffl"][letter as usize - 'ﬀ' as usize])
            }
            _ => tidied.push(letter),
        }
    }
    tidied
}
