//! Writing the steps that a claim rests on, each after its premises.

use hashbrown::HashMap;

use super::parts::{Parts, as_evident};
use super::steps::{Step, Steps};
use crate::error::{Error, ErrorKind, Result};
use crate::limits::size;

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    NotBegun,
    Waiting,
    Written,
}

/// Adds to `text` the steps at the places `roots`, and all that they need. It fails if a step rests
/// on itself.
pub fn write(
    text: String,
    parts: &Parts,
    steps: &Steps,
    roots: &[usize],
    premises: &[Vec<usize>],
) -> Result<String> {
    let names = vec![None; parts.listed.len()];
    let mut writer = Writer { parts, text, names, named: 0, models: HashMap::new() };
    let mut progress = vec![Progress::NotBegun; premises.len()];
    // Each step that waits, with its premises that are left.
    let mut line = vec![(None, roots.iter())];
    while let Some((waiting, left)) = line.last_mut() {
        let Some(&place) = left.next() else {
            if let Some(place) = *waiting {
                writer.step(&steps.listed[place])?;
                progress[place] = Progress::Written;
            }
            line.pop();
            continue;
        };
        let place = strongest(steps, place);
        match progress[place] {
            Progress::NotBegun => {
                progress[place] = Progress::Waiting;
                line.push((Some(place), premises[place].iter()));
            }
            Progress::Waiting => {
                let message = "play in this game repeats, and no proof was found";
                return Err(Error::of(ErrorKind::Cycle, message));
            }
            Progress::Written => {}
        }
    }
    Ok(writer.text)
}

/// The value of a part, if the proof has it, says more than any value that the part reaches.
fn strongest(steps: &Steps, place: usize) -> usize {
    match steps.listed[place] {
        Step::Reaches { part, .. } => steps.all().valuation(part).map_or(place, |own| own.0),
        _ => place,
    }
}

struct Writer<'a> {
    parts: &'a Parts<'a>,
    text: String,
    /// By a part's number, the one that the text has given it.
    names: Vec<Option<usize>>,
    named: usize,
    /// By the address of some rules and a sign, the name of their first board or graph.
    models: HashMap<(usize, bool), usize>,
}

impl Writer<'_> {
    /// A part is written before the first step that names it.
    fn name(&mut self, part: usize) -> Result<usize> {
        if let Some(name) = self.names[part] {
            return Ok(name);
        }
        self.named += 1;
        let (name, position) = (self.named, &self.parts.listed[part].position);
        let like = as_evident(position).and_then(|(own, rules)| {
            let model =
                *self.models.entry((own.handle().address(), own.is_negated)).or_insert(name);
            (model != name).then(|| format!("like {model} {}", rules.spelling(own.state())))
        });
        self.text +=
            &format!("part {name} {}\n", like.map_or_else(|| self.parts.text(position), Ok)?);
        self.names[part] = Some(name);
        Ok(name)
    }

    fn step(&mut self, step: &Step) -> Result<()> {
        self.parts.engine.store.budget.poll()?;
        let line = match *step {
            Step::Winner { mover, wins, ref sum } => {
                let mut line =
                    format!("{} {}", if wins { "wins" } else { "loses" }, mover.letter());
                for &part in sum {
                    line += &format!(" {}", self.name(part)?);
                }
                line
            }
            Step::Reaches { part, star } => format!("reaches {} {star}", self.name(part)?),
            Step::Value { part, star } => format!("value {} {star}", self.name(part)?),
        };
        self.text.extend([&line, "\n"]);
        size::check(self.text.len(), size::TEXT_BYTES / 10 * 9, "bytes in a proof")
    }
}
