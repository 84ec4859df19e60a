//! Ways to run programs, in this process and through the binary.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};

use upstar::{Result, Session, Style};

pub const BINARY: &str = env!("CARGO_BIN_EXE_upstar");

/// A shell's background job ignores Ctrl-C, and so would the programs that it starts. Those of a
/// process that catches it do not.
#[cfg(unix)]
pub fn let_children_hear_interrupts() {
    let _ = ctrlc::set_handler(|| std::process::exit(130));
}

pub fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// The files with an extension in a folder and those below it, of which there must be some.
pub fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let (mut files, mut pending) = (Vec::new(), vec![path(folder)]);
    while let Some(next) = pending.pop() {
        match fs::read_dir(&next) {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => files
                .extend(next.extension().is_some_and(|found| found == extension).then_some(next)),
        }
    }
    assert!(!files.is_empty(), "no .{extension} file in {folder}");
    files.sort();
    files
}

/// All that a program prints and echoes.
pub fn output(session: &mut Session, program: &str) -> Result<String> {
    let lines = Arc::new(Mutex::new(Vec::new()));
    let keep = |lines: Arc<Mutex<Vec<String>>>| {
        move |line: &str| {
            lines.lock().unwrap().push(line.to_owned());
            Ok(())
        }
    };
    session.on_print(keep(lines.clone()));
    session.run("test", program, |result| keep(lines.clone())(&result.text(Style::Ascii)?))?;
    Ok(lines.lock().unwrap().join("\n"))
}

#[track_caller]
pub fn answer(session: &mut Session, program: &str) -> String {
    output(session, program)
        .unwrap_or_else(|error| panic!("{program}\n{error}\n{}", error.help().unwrap_or_default()))
}

/// The answer of a fresh session.
#[track_caller]
pub fn on_threads(threads: usize, program: &str) -> String {
    let mut session = Session::new();
    session.engine().set_threads(threads);
    answer(&mut session, program)
}

#[track_caller]
pub fn holds(session: &mut Session, claim: &str) {
    assert_eq!(answer(session, claim), "true", "{claim}");
}

/// The output of a program that must succeed, and its warnings.
#[track_caller]
pub fn with_warnings(session: &mut Session, program: &str) -> (String, String) {
    let warnings = Arc::new(Mutex::new(String::new()));
    let kept = warnings.clone();
    session.on_warning(move |warning| kept.lock().unwrap().push_str(warning.message()));
    (answer(session, program), warnings.lock().unwrap().clone())
}

pub fn pick<'a>(random: &mut fastrand::Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn finish(command: &mut Command, input: &[u8]) -> Run {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A program that refuses its input may stop reading it.
    let _ = child.stdin.take().unwrap().write_all(input);
    let done = child.wait_with_output().unwrap();
    let [out, err] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: done.status.code().unwrap_or(-1), out, err }
}

pub fn upstar(folder: &Path, arguments: &[&str]) -> Run {
    finish(Command::new(BINARY).args(arguments).current_dir(folder), b"")
}

/// The output of a run that must succeed.
#[track_caller]
pub fn succeeds(folder: &Path, arguments: &[&str]) -> String {
    let run = upstar(folder, arguments);
    assert_eq!(run.status, 0, "{arguments:?}\n{}", run.err);
    run.out
}

pub fn letters(random: &mut fastrand::Rng, from: &str, count: usize) -> String {
    (0..count).map(|_| char::from(from.as_bytes()[random.usize(..from.len())])).collect()
}
