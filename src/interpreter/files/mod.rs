//! Reading and writing files. `docs/formats.md` describes the formats.

mod csv;
pub mod json;

use std::fs;
use std::io::{Read, Write};
use std::path::Path;

use super::Context;
use super::builtins::figure_of;
use super::eval::read_data;
use super::values::{Table, Value};
use crate::error::{Error, ErrorKind, Result};
use crate::game::Player;
use crate::limits::{catch, halt, size};
use crate::render::{Diagram, Figure, Style, latex_escaped};
use crate::rules::{Component, Engine, Position};
use crate::syntax::decode;

fn file_error(action: &str, path: &Path, cause: &std::io::Error) -> Error {
    let cause = cause.to_string();
    let cause = cause.split(" (os error").next().unwrap_or_default().to_lowercase();
    Error::of(ErrorKind::File, format!("cannot {action} {}: {cause}", path.display()))
}

pub fn read_text(source: impl Read, name: &Path, most_bytes: usize) -> Result<String> {
    let mut bytes = Vec::new();
    source
        .take(most_bytes as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| file_error("read", name, &cause))?;
    size::check(bytes.len(), most_bytes, "bytes in this kind of file")
        .and_then(|()| decode(&bytes))
        .map_err(|error| error.within(name.display()))
}

fn read(path: &Path, most_bytes: usize) -> Result<String> {
    read_text(fs::File::open(path).map_err(|cause| file_error("read", path, &cause))?, path, most_bytes)
}

pub fn read_script(path: &Path) -> Result<String> {
    read(path, size::SOURCE_BYTES)
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn load(cx: Context, path: &Path) -> Result<Value> {
    cx.check_files()?;
    let parse = match extension(path).as_str() {
        "json" => json::read,
        "csv" => csv::read,
        _ => {
            return Err(Error::new(format!(
                "cannot load {}: only .json and .csv files can be read",
                path.display()
            )));
        }
    };
    let text = read(path, size::TEXT_BYTES)?;
    cx.store().budget.reserve(10 * text.len());
    catch(|| parse(cx, &text))
        .map_err(|error| error.of_kind(ErrorKind::File).within(format!("cannot load {}", path.display())))
}

pub fn save(cx: Context, value: &Value, path: &Path) -> Result<()> {
    cx.check_files()?;
    let sheet = |style| as_table(cx, value)?.sheet(cx, style, usize::MAX, size::TEXT_BYTES);
    let is_single = matches!(value, Value::Number(_) | Value::Game(_));
    let text = match (extension(path).as_str(), value) {
        ("json", _) => json::write(cx, value)?,
        ("csv", _) => csv::write(cx, &*as_table(cx, value)?)?,
        ("md", _) => sheet(Style::Ascii)?.markdown(),
        ("tex", Value::Text(text)) => latex_escaped(text) + "\n",
        ("tex", _) if is_single => format!("${}$\n", value.echoed(cx).printed(cx, Style::Latex)?),
        ("tex", _) => sheet(Style::Latex)?.latex() + "\n",
        ("svg", _) => figure_of(cx, value)?.svg(cx.engine),
        ("dot", _) if is_single => {
            Diagram::of_play(cx.engine, &value.as_position(cx)?, usize::MAX, false)?.dot(cx.engine)
        }
        ("dot", Value::Graph(graph)) => graph.dot(),
        ("dot", _) => match &*figure_of(cx, value)? {
            Figure::Diagram(diagram) => diagram.dot(cx.engine),
            _ => {
                return Err(
                    value.is_not(cx, "a game, a graph, a game tree or a Hasse diagram for a .dot file")
                );
            }
        },
        _ => {
            return Err(Error::new(format!("cannot tell the format of {}", path.display()))
                .with_help("end its name in .json, .csv, .md, .tex, .svg or .dot"));
        }
    };
    size::check(text.len(), size::TEXT_BYTES, "bytes in a file that can be loaded again")?;
    cx.poll();
    write_atomically(path, &text).map_err(|cause| file_error("write", path, &cause))
}

/// Writes beside the file and then renames, so that the file is always the old one or the new one.
fn write_atomically(path: &Path, text: &str) -> std::io::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut file =
        tempfile::Builder::new().prefix(".upstar-").make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(text.as_bytes())?;
    if let Ok(old) = fs::metadata(&path) {
        if old.permissions().readonly() {
            return Err(std::io::ErrorKind::PermissionDenied.into());
        }
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Anything as a table: records are rows, a map has two columns, and other items have one.
fn as_table(cx: Context, value: &Value) -> Result<std::sync::Arc<Table>> {
    let items = match value {
        Value::Table(table) => return Ok(table.clone()),
        Value::Quotient(_) => return as_table(cx, &value.field("table").into()),
        Value::Map(entries) => entries
            .iter()
            .map(|(key, value)| Value::record([("key", key.clone()), ("value", value.clone())]))
            .collect(),
        Value::List(_) | Value::Set(_) | Value::Sequence(_) => value.items(cx)?,
        Value::Figure(_) | Value::Callable(_) => {
            return Err(value.is_not(cx, "a table, a collection or a game for this kind of file"));
        }
        _ => vec![value.clone()],
    };
    match !items.is_empty() && items.iter().all(|item| matches!(item, Value::Record(_))) {
        true => Table::of_records(cx, &items),
        false => Table::new(vec!["value".into()], items.into_iter().map(|item| vec![item]).collect()),
    }
    .map(Into::into)
}

/// A saved position whose ruleset is not declared here. It can be shown, merged and saved again, but not played.
#[derive(PartialEq, Eq, Hash)]
struct Undeclared {
    call: String,
    reason: String,
}

impl Component for Undeclared {
    fn options(&self, _: &Engine, _: Player, _: &mut dyn FnMut(Position)) {
        halt(
            Error::new(format!("{} was loaded without its ruleset: {}", self.call, self.reason))
                .with_help("declare the ruleset, and then load the file again"),
        )
    }

    fn describe(&self, _: &Engine, _: &dyn Fn(&Position) -> String) -> String {
        self.call.clone()
    }
}

/// The position that a saved call rebuilds.
fn read_position(cx: Context, call: &str) -> Result<Value> {
    match read_data(cx, call) {
        Err(error) if error.kind() == ErrorKind::Evaluation => Ok(Value::Game(Position::of(Undeclared {
            call: call.to_owned(),
            reason: error.message().to_owned(),
        }))),
        read => read,
    }
}
