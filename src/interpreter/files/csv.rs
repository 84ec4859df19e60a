//! Tables as CSV that a spreadsheet leaves alone.
//!
//! Small integers and plain words are written bare. Everything else is an apostrophe and then the value as it
//! is typed, so that no cell is taken for a formula, a date or a rounded number.

use super::read_position;
use crate::error::{Error, Result};
use crate::interpreter::Context;
use crate::interpreter::eval::read_data;
use crate::interpreter::values::{Table, Value, push};
use crate::number::Number;
use crate::render::{Style, Writer, quoted};

/// The words that are values. This list is part of the format, so no new built-in can change what a file means.
const VALUE_WORDS: [&str; 9] = ["true", "false", "none", "on", "off", "over", "under", "dud", "upon"];
const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
/// A spreadsheet shows longer integers rounded, and saves what it shows.
const SAFE_DIGITS: usize = 11;

fn is_plain_words(text: &str) -> bool {
    let is_down = text.trim_start_matches('v').bytes().all(|byte| byte.is_ascii_digit());
    text.starts_with(char::is_alphabetic)
        && !text.ends_with(' ')
        && text.chars().all(|letter| letter.is_alphanumeric() || " _".contains(letter))
        && !is_down
        && !VALUE_WORDS.contains(&text.to_lowercase().as_str())
}

fn text_cell(text: &str) -> String {
    let could_be_date = text.contains(|letter: char| letter.is_ascii_digit())
        && MONTHS.iter().any(|month| text.to_lowercase().starts_with(month));
    if is_plain_words(text) && !could_be_date { text.to_owned() } else { format!("'{}", quoted(text)) }
}

pub fn write(cx: Context, table: &Table) -> Result<String> {
    let cell = |value: &Value| {
        if let Value::Text(text) = value {
            return Ok(text_cell(text));
        }
        if matches!(value, Value::Callable(_) | Value::Figure(_) | Value::Quotient(_)) {
            return Err(Error::new(format!("{} cannot be saved as CSV", value.mention(cx))));
        }
        let text = Writer::whole(cx.engine, Style::Ascii, |writer| value.write(cx, writer))?;
        let is_safe =
            value.plain_number().is_some_and(|number| number.is_integer() && text.len() <= SAFE_DIGITS);
        Ok(if is_safe { text } else { format!("'{text}") })
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    let rows = table.rows.iter().map(|row| row.iter().map(cell).collect::<Result<Vec<_>>>());
    // A name is always text, so a small number, or the corner of a two-way table, needs no quotes.
    let is_bare = |name: &str| {
        name.parse::<u32>().is_ok_and(|number| number.to_string() == name)
            || (name.is_empty() && table.columns.last().is_some_and(|last| !last.is_empty()))
    };
    let header =
        table.columns.iter().map(|name| if is_bare(name) { name.to_string() } else { text_cell(name) });
    for row in [Ok(header.collect())].into_iter().chain(rows) {
        writer.write_record(row?).map_err(|error| Error::new(error.to_string()))?;
    }
    let text = String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned();
    // Without the mark, some spreadsheets read UTF-8 as another encoding.
    Ok(if text.is_ascii() { text } else { format!("\u{FEFF}{text}") })
}

/// The rows that are not empty or Markdown's fences, with their line numbers, and without their trailing empty cells.
fn records(cx: Context, text: &str, delimiter: u8) -> Vec<(u64, Vec<String>)> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let row = |record: csv::StringRecord| {
        cx.poll();
        let mut cells: Vec<String> = record.iter().map(|cell| cell.trim().to_owned()).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
        Some((record.position()?.line(), cells)).filter(|(_, cells)| !cells[0].starts_with("```"))
    };
    reader.into_records().flatten().filter_map(row).collect()
}

/// The place of the header: the first row that is as wide as most are. Narrower ones above it are a title.
fn header_of(rows: &[(u64, Vec<String>)]) -> usize {
    let mut widths: Vec<usize> = rows.iter().map(|row| row.1.len()).collect();
    widths.sort_unstable();
    rows.iter().position(|row| row.1.len() >= widths[widths.len() / 2]).unwrap_or(0)
}

pub fn read(cx: Context, text: &str) -> Result<Value> {
    let hint = text
        .lines()
        .next()
        .and_then(|line| line.trim_matches('"').strip_prefix("sep="))
        .filter(|hint| hint.len() == 1);
    let delimiters = hint.map_or(&b",;\t"[..], str::as_bytes);
    let splits = delimiters
        .iter()
        .map(|&delimiter| records(cx, text, delimiter).split_off(usize::from(hint.is_some())));
    // The right delimiter gives the most rows that agree with a header of several cells, and leaves no quote astray.
    let fit = |rows: &Vec<(u64, Vec<String>)>| {
        let width = rows.get(header_of(rows)).map_or(0, |row| row.1.len());
        let is_whole = |cell: &String| !cell.starts_with("'\"") || cell.ends_with('"');
        let is_sound = rows.iter().all(|row| row.1.iter().all(is_whole))
            && rows
                .iter()
                .take(header_of(rows) + 1)
                .all(|row| !row.1.iter().any(|cell| cell.starts_with('\'') && !cell.starts_with("'\"")));
        (is_sound, width > 1, rows.iter().filter(|row| row.1.len() == width).count())
    };
    let mut rows = splits.rev().max_by_key(fit).unwrap_or_default();
    let mut rows = rows.split_off(header_of(&rows)).into_iter();
    let (header_line, header) = rows.next().ok_or_else(|| Error::new("the file is empty"))?;
    let name = |cell: &String| match read_cell(cx, cell) {
        Ok(Value::Text(text)) => text,
        _ => cell.into(),
    };
    let mut cells = Vec::new();
    for (line, mut row) in rows {
        if row.len() > header.len() {
            return Err(Error::new(format!(
                "line {line} has {} cells, but the header on line {header_line} has {}",
                row.len(),
                header.len()
            )));
        }
        row.resize(header.len(), String::new());
        let cell = |(cell, column): (&String, &String)| {
            read_cell(cx, cell).map_err(|error| error.within(format!("line {line}, column {column}")))
        };
        push(cx, &mut cells, row.iter().zip(&header).map(cell).collect::<Result<_>>()?)?;
    }
    Ok(Table::new(header.iter().map(name).collect(), cells)?.into())
}

/// A whole number in full-width digits, or as in `9.4E+01` if that shows every digit.
fn restyled_integer(cell: &str) -> Option<Number> {
    let narrow = |letter: char| {
        if ('０'..='９').contains(&letter) {
            char::from(b'0' + (letter as u32 - '０' as u32) as u8)
        } else {
            letter
        }
    };
    let text: String = cell.chars().map(narrow).collect::<String>().to_uppercase();
    let (mantissa, exponent) = text.split_once("E+").unwrap_or((&text, "0"));
    let exponent = exponent
        .parse::<usize>()
        .ok()
        .filter(|&exponent| exponent <= mantissa.split_once('.').map_or(0, |parts| parts.1.len()))?;
    Some(&Number::parse(mantissa)? * &Number::from(10_i64).checked_pow(&exponent.into())?)
        .filter(Number::is_integer)
}

fn read_cell(cx: Context, cell: &str) -> Result<Value> {
    if let Some(integer) = restyled_integer(cell) {
        return Ok(integer.into());
    }
    let lower = cell.to_lowercase();
    let digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let numeral = |text: &str| {
        text.trim_start_matches(['-', '+']).split(['.', ',', ' ', '\u{A0}', '\u{202F}']).all(digits)
    };
    let is_date = cell.split(['/', '-', '.']).count() == 3 && cell.split(['/', '-', '.']).all(digits)
        || cell
            .split_once('-')
            .is_some_and(|(day, month)| digits(day) && MONTHS.contains(&month.to_lowercase().as_str()));
    let is_spoilt = ["#name?", "#value!", "#ref!", "#div/0!", "#n/a", "#error!"].contains(&lower.as_str())
        || is_date
        || lower.split_once('e').is_some_and(|(mantissa, exponent)| {
            numeral(mantissa) && exponent.starts_with(['+', '-']) && numeral(exponent)
        })
        || (numeral(cell) && cell.contains([',', ' ', '\u{A0}', '\u{202F}']));
    match cell.strip_prefix('\'') {
        Some(typed) if typed.starts_with('"') => read_data(cx, typed),
        Some(typed) => read_position(cx, typed),
        None if cell.is_empty() => Ok(Value::None),
        None if is_plain_words(cell) => Ok(cell.into()),
        None if VALUE_WORDS.contains(&lower.as_str()) => read_data(cx, &lower),
        None if is_spoilt => Err(Error::new(format!(
            "`{cell}` looks as if a spreadsheet made it a date, a formula, or a rounded or formatted number"
        ))
        .with_help("type a value after an apostrophe, as in '1/2, and text as '\"text\"")),
        None if cell.contains('#') && !cell.contains('"') => Ok(cell.into()),
        None => read_data(cx, cell)
            .or_else(|error| if error.kind().is_halt() { Err(error) } else { Ok(cell.into()) }),
    }
}
