//! Help and the reference, both made from the built-ins' records, and the scripts that the program carries.

use crate::error::{Error, Result, nearest};
use crate::interpreter::builtins::{self, Body, Builtin, TOPICS};

macro_rules! examples {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../scripts/", $name, ".cgt")))),*]
    };
}

pub const EXAMPLES: [(&str, &str); 7] =
    examples!["tour", "konane", "pawns", "coalition", "sums", "compounds", "readme"];

const OVERVIEW: &str = "\
Type a game such as {2|0} + ^*, a position such as domineering(3, 4), or any statement.
`_` is the last result. Tab completes a name, Ctrl-C stops a computation, and Ctrl-D leaves.

:help NAME      the definition of a built-in, with an example
:source NAME    the text of a ruleset, a function or an example script
:play POSITION  play against perfect play
:load FILE      run a script here
:vars           list the variables
:style NAME     write games in ascii, unicode or latex
:time [ENTRY]   time one entry, or switch the timing of every entry on or off
:quit           leave";

pub fn example(name: &str) -> Option<&'static str> {
    EXAMPLES.iter().find(|example| example.0 == name).map(|example| example.1)
}

fn builtin(name: &str) -> Result<&'static Builtin> {
    builtins::index_of(name).map(|index| builtins::all()[index as usize]).ok_or_else(|| {
        let mentions = |builtin: &&&Builtin| builtin.help.to_lowercase().contains(&name.to_lowercase());
        let related: Vec<&str> =
            builtins::all().iter().filter(mentions).map(|builtin| builtin.name()).take(12).collect();
        Error::new(format!("there is no built-in `{name}`")).with_help(
            match nearest(name, builtins::names()) {
                Some(name) => format!("did you mean `{name}`?"),
                None if related.is_empty() => "`:help` lists them all".to_owned(),
                None => format!("see {}", related.join(", ")),
            },
        )
    })
}

pub fn source(name: &str) -> Result<String> {
    let of_builtin = || match builtin(name)?.body {
        Body::Prelude(text) => Ok(text),
        _ => Err(Error::new(format!("`{name}` is written in Rust, so it has no source here"))
            .with_help(format!("`:help {name}` gives its definition"))),
    };
    of_builtin()
        .or_else(|error| example(name.trim_end_matches(".cgt")).ok_or(error))
        .map(|text| text.trim_end().to_owned())
}

pub fn help(name: &str) -> Result<String> {
    if name.is_empty() {
        let topic = |(title, members): &(&str, &[Builtin])| {
            wrapped(
                &format!("{title}: {}", members.iter().map(Builtin::name).collect::<Vec<_>>().join(" ")),
                "    ",
            )
        };
        return Ok(format!("{OVERVIEW}\n\n{}", TOPICS.iter().map(topic).collect::<Vec<_>>().join("\n")));
    }
    let builtin = builtin(name)?;
    Ok(format!("{}\n\n{}\n\n{}", builtin.usage(), definition(builtin), transcript(builtin)))
}

fn definition(builtin: &Builtin) -> String {
    let aliases: String =
        builtin.aliases.iter().map(|alias| format!(" It is also called `{alias}`.")).collect();
    wrapped(&format!("{}{aliases}", builtin.help), "")
}

fn transcript(builtin: &Builtin) -> String {
    builtin
        .examples
        .iter()
        .map(|(program, output)| format!("> {program}\n{output}"))
        .collect::<Vec<_>>()
        .join("\n")
}

fn wrapped(text: &str, indent: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < 80 => *line += &format!(" {word}"),
            Some(_) => lines.push(format!("{indent}{word}")),
            None => lines.push(word.to_owned()),
        }
    }
    lines.join("\n")
}

pub fn reference() -> String {
    let mut text = "# Reference\n\nThis page is the output of `upstar --reference`; `:help NAME` shows one entry. A parameter marked `?`\n\
                    may be left out, and any may be given by name. One marked `...` takes several arguments, or one collection.\n\n"
        .to_owned();
    for (title, members) in &TOPICS {
        text += &format!(
            "- **{title}:** {}\n",
            members.iter().map(|builtin| format!("`{}`", builtin.name())).collect::<Vec<_>>().join(" ")
        );
    }
    for (title, members) in &TOPICS {
        text += &format!("\n## {title}\n");
        for builtin in *members {
            text += &format!(
                "\n### `{}`\n\n{}\n\n```upstar\n{}\n```\n",
                builtin.usage(),
                definition(builtin),
                transcript(builtin)
            );
        }
    }
    text
}
