//! The checker. Each step must follow from earlier ones by one look at a position's options.

use hashbrown::{HashMap, HashSet};

use super::parts::{Move, Parts, Sum, as_evident, without};
use super::steps::{Facts, Step, Steps};
use crate::error::{Error, Result, TrySearch};
use crate::game::Player;
use crate::search::{Engine, Position, Sharing};

const SIGNATURE: &str = "upstar proof ";
pub const FIRST_LINE: &str = "upstar proof 1";

pub const THEOREMS: [&str; 4] = [
    "A player who moves first wins if some move leaves her opponent losing, and loses if every \
     move leaves him winning.",
    "Sprague–Grundy: *m + *n is the nimber of their exclusive or, and the first player wins it \
     unless m = n.",
    "Where no move is forced, sets of cells or vertices that no placement of a rule joins are \
     played as a sum.",
    "Moving the cells or vertices of a position about, with the placements on them, leaves its game \
     as it is.",
];

const SHARING: Sharing = Sharing::in_pieces_of(32);

/// A line's number, and its text.
type Line<'a> = (usize, &'a str);

struct Checker<'a> {
    parts: Parts<'a>,
    /// For each number that the file has given a part, the one that it has here.
    named: HashMap<usize, usize>,
    steps: Steps,
    /// One for each of the steps, where it first stands.
    lines: Vec<Line<'a>>,
    steps_read: usize,
    claim: Option<Line<'a>>,
}

type Read<'a> = &'a dyn Fn(&str) -> Result<Position>;

fn number(word: &str) -> Result<usize> {
    word.parse().map_err(|_| Error::new("expected a whole number"))
}

fn player(word: &str) -> Result<Player> {
    Player::BOTH
        .into_iter()
        .find(|player| player.letter() == word)
        .ok_or_else(|| Error::new("expected L or R"))
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once([' ', '\t']).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

fn require(holds: bool, otherwise: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::new(otherwise)) }
}

fn blame((place, line): Line, error: Error) -> Error {
    if error.kind().is_halt() {
        return error;
    }
    let shown = String::from_iter(line.chars().filter(|letter| !letter.is_control()).take(80));
    error.within(format!("bad step at line {place}, `{shown}`"))
}

impl<'a> Checker<'a> {
    fn part(&self, word: &str) -> Result<usize> {
        let name = number(word)?;
        self.named
            .get(&name)
            .copied()
            .ok_or_else(|| Error::new(format!("there is no part {name} before this")))
    }

    fn position(&self, text: &str, read: Read) -> Result<Position> {
        let ("like", rest) = first_word(text) else { return read(text) };
        let (model, letters) = first_word(rest);
        let (model, rules) = as_evident(&self.parts.listed[self.part(model)?].position)
            .ok_or_else(|| Error::new("only a board or a graph has letters"))?;
        Ok(model.with_state(rules.state_with(letters)?))
    }

    fn step(&self, line: &str) -> Result<Step> {
        Ok(match line.split_whitespace().collect::<Vec<_>>()[..] {
            [verb @ ("wins" | "loses"), mover, ref names @ ..] => {
                let mut sum = Sum::from(names.iter().map_ok(|name| self.part(name))?);
                sum.sort_unstable();
                Step::Winner { mover: player(mover)?, wins: verb == "wins", sum }
            }
            ["reaches", part, star] => {
                Step::Reaches { part: self.part(part)?, star: number(star)? }
            }
            ["value", part, star] => Step::Value { part: self.part(part)?, star: number(star)? },
            _ => return Err(Error::new("expected a part or a step")),
        })
    }

    /// Takes in a line, and checks only that it can be read.
    fn read(&mut self, line: Line<'a>, read: Read) -> Result<()> {
        self.parts.engine.store.budget.poll()?;
        match first_word(line.1) {
            ("claim", _) => require(self.claim.replace(line).is_none(), "a proof has one claim"),
            ("part", rest) => {
                let (name, text) = first_word(rest);
                let part = self.parts.part(self.position(text, read)?)?;
                let earlier =
                    self.named.insert(number(name)?, self.parts.listed.insert_full(part).0);
                require(earlier.is_none(), "an earlier part has this number")
            }
            _ => {
                let is_new = self.steps.add(self.step(line.1)?) == self.lines.len();
                self.lines.extend(is_new.then_some(line));
                self.steps_read += 1;
                Ok(())
            }
        }
    }

    /// Fails unless a step follows from some facts.
    fn follows(&self, step: &Step, facts: Facts) -> Result<()> {
        let as_sum = |option: &Position| self.parts.sum(option, Sum::new());
        match *step {
            Step::Winner { mover, wins, ref sum } => {
                let has_reply = |(place, option): &Move| {
                    let reply = |sum| Step::Winner { mover: mover.opponent(), wins: !wins, sum };
                    let after = self.parts.sum(option, without(sum, *place))?;
                    Ok(after.is_some_and(|after| facts.has(&reply(after))))
                };
                let moves = self.parts.moves(sum, mover)?;
                match wins {
                    true => require(moves.iter().any_ok(has_reply)?, "no move is known to win"),
                    false => {
                        require(moves.iter().all_ok(has_reply)?, "some move is not known to lose")
                    }
                }
            }
            Step::Reaches { part, star } => self.parts.sides(part)?.iter().try_for_each(|side| {
                let has_it =
                    |option| Ok(as_sum(option)?.and_then(|sum| facts.value(&sum)) == Some(star));
                require(side.iter().any_ok(has_it)?, "no option is known to have this value")
            }),
            // The second player wins the part beside that star, whichever of them is moved in.
            Step::Value { part, star } => self.parts.sides(part)?.iter().try_for_each(|side| {
                let options = side.iter().map_ok(as_sum)?;
                let values: HashSet<_> =
                    options.iter().flatten().filter_map(|sum| facts.value(sum)).collect();
                require(
                    (0..star).all(|less| values.contains(&less)),
                    "no option is known to have some smaller value",
                )?;
                let differs = |sum: &Sum| facts.differs(sum, star);
                require(
                    options.iter().all(|option| option.as_ref().is_some_and(differs)),
                    "some option is not known to have another value",
                )
            }),
        }
    }

    /// Each step is checked by itself, given those before it. So by induction all are true.
    fn check_steps(&self) -> Result<()> {
        let check = |place: usize| {
            self.follows(&self.steps.listed[place], self.steps.before(place))
                .map_err(|error| blame(self.lines[place], error))
        };
        self.parts.engine.workers.map(self.lines.len(), SHARING, &check).map(drop)
    }

    /// The claim as a sentence, if the steps have shown it.
    fn conclusion(&self, line: &str, read: Read) -> Result<String> {
        let ((kind, rest), facts) = (first_word(first_word(line).1), self.steps.all());
        let (first, rest) = first_word(rest);
        let (second, text) = if kind == "winner" { first_word(rest) } else { ("", rest) };
        let position = read(text)?;
        let (sum, text) = (self.parts.sum(&position, Sum::new())?, self.parts.text(&position)?);
        require(read(&text)? == position, "this position prints as another one")?;
        let value = sum.as_ref().and_then(|sum| facts.value(sum));
        let (is_shown, sentence) = match kind {
            "grundy" => {
                let star = number(first)?;
                (value == Some(star), format!("{text} has the Grundy value {star}"))
            }
            "winner" => {
                let (mover, winner) = (player(first)?, player(second)?);
                let wins = mover == winner;
                let is_shown = sum.is_some_and(|sum| {
                    let by_values = if wins { facts.differs(&sum, 0) } else { value == Some(0) };
                    by_values || facts.has(&Step::Winner { mover, wins, sum })
                });
                (is_shown, format!("{winner:?} wins {text} when {mover:?} starts"))
            }
            _ => return Err(Error::new("expected `claim winner` or `claim grundy`")),
        };
        require(is_shown, "the steps do not prove this claim").map(|()| sentence)
    }
}

/// The lines that say something, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    (1..)
        .zip(text.lines().map(str::trim))
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

/// The program that declares the rules of a proof.
pub fn rules_of(text: &str) -> Result<String> {
    let first = lines(text).next().map_or("", |line| line.1);
    require(
        first.starts_with(SIGNATURE),
        &format!("this is not a proof, whose first line is `{FIRST_LINE}`"),
    )?;
    require(first == FIRST_LINE, "this proof has a version that this release does not know")?;
    let rules = lines(text).filter_map(|line| line.1.strip_prefix('|'));
    Ok(rules.flat_map(|line| [line.strip_prefix(' ').unwrap_or(line), "\n"]).collect())
}

/// The claim as a sentence, and the number of steps. `read` gives a position under the proof's
/// rules.
pub fn check(engine: &Engine, text: &str, read: Read) -> Result<(String, usize)> {
    let (named, steps, claim, steps_read) = Default::default();
    let mut checker =
        Checker { parts: Parts::new(engine), named, steps, lines: Vec::new(), steps_read, claim };
    let mut unread = lines(text).skip(1).filter(|line| !line.1.starts_with('|'));
    let reading =
        unread.try_for_each(|line| checker.read(line, read).map_err(|error| blame(line, error)));
    // A bad step comes before a later line that cannot be read.
    checker.check_steps().and(reading)?;
    let claim = checker.claim.ok_or_else(|| Error::new("this proof has no claim"))?;
    let sentence = checker.conclusion(claim.1, read).map_err(|error| blame(claim, error))?;
    Ok((sentence, checker.steps_read))
}
