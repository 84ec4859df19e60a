//! Writing a proof. The engine says which moves win, and the smallest are chosen.

use hashbrown::{HashMap, HashSet};

use super::check::Facts;
use super::parts::{Parts, Sum};
use crate::error::{Error, ErrorKind, Result, TrySearch};
use crate::game::Player;
use crate::limits::{size, sort_by_key, with_stack};
use crate::play::{MoveFinder, Solver};
use crate::search::{Position, check_depth, unless_cyclic};

struct Prover<'a> {
    solver: Solver<'a>,
    parts: Parts<'a>,
    facts: Facts,
    /// The number in the text of each part that it has named.
    names: HashMap<usize, usize>,
    text: String,
    moves: HashMap<(usize, Player), usize>,
    /// The steps that wait for others.
    line: HashSet<(Option<Player>, Sum, usize)>,
    /// Where play can repeat, only the moves that win soonest are sure to make progress.
    wins_soonest: bool,
}

/// The lines of a proof from its claim on. It is of who wins when
/// `mover` starts, or with no mover, of a Grundy value.
pub fn prove(solver: Solver, position: &Position, mover: Option<Player>) -> Result<String> {
    let engine = solver.analyst.engine;
    let mut prover = Prover {
        solver,
        parts: Parts::new(engine),
        facts: Facts::default(),
        names: HashMap::new(),
        text: String::new(),
        moves: HashMap::new(),
        line: HashSet::new(),
        wins_soonest: false,
    };
    let (sum, text) = (prover.parts.sum(position)?, prover.parts.text(position)?);
    let is_impartial = unless_cyclic(solver.analyst.is_impartial(position))? == Some(true);
    let claim = match mover {
        Some(mover) => {
            let winner = solver
                .winner(position, mover)?
                .ok_or_else(|| Error::new("this is a draw, and only a win has a proof"))?;
            prover.show_winner(&sum, mover, winner == mover, is_impartial)?;
            format!("winner {} {}", mover.letter(), winner.letter())
        }
        None if is_impartial => format!("grundy {}", prover.show_value(&sum)?),
        None => {
            return Err(Error::new(
                "only an impartial game in which play must end has a Grundy value to prove",
            )
            .with_help("to prove who wins, say who starts: `prove(p, \"L\")`"));
        }
    };
    Ok(format!("claim {claim} {text}\n{}", prover.text))
}

impl Prover<'_> {
    fn show_winner(
        &mut self,
        sum: &[usize],
        mover: Player,
        wins: bool,
        is_impartial: bool,
    ) -> Result<()> {
        let by_values = match (is_impartial, wins) {
            (true, true) => unless_cyclic(self.show_difference(sum, 0))?,
            (true, false) => unless_cyclic(self.show_value(sum))?.map(drop),
            (false, _) => None,
        };
        if by_values.is_none() && unless_cyclic(self.show(sum, mover, wins))?.is_none() {
            (self.line, self.wins_soonest) = (HashSet::new(), true);
            self.show(sum, mover, wins)?;
        }
        Ok(())
    }

    fn position(&self, sum: &[usize]) -> Result<Position> {
        Position::sum(sum.iter().map(|&part| self.parts.listed[part].clone()))
    }

    fn write(&mut self, before: &str, sum: &[usize], after: Option<usize>) -> Result<()> {
        let mut step = before.to_owned();
        for &part in sum {
            let next = self.names.len() + 1;
            let name = *self.names.entry(part).or_insert(next);
            if name == next {
                self.text +=
                    &format!("part {name} {}\n", self.parts.text(&self.parts.listed[part])?);
            }
            step += &format!(" {name}");
        }
        self.text += &after.map_or(format!("{step}\n"), |star| format!("{step} {star}\n"));
        size::check(self.text.len(), size::TEXT_BYTES / 10 * 9, "bytes in a proof")
    }

    /// Shows what a step rests on, and fails if that needs the step itself.
    fn beneath(
        &mut self,
        step: (Option<Player>, Sum, usize),
        show: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        check_depth(self.line.len())?;
        if !self.line.insert(step.clone()) {
            return Err(Error::of(
                ErrorKind::Cycle,
                "play in this game repeats, and no proof was found",
            ));
        }
        let shown = with_stack(|| show(self));
        self.line.remove(&step);
        shown
    }

    fn count_moves(&mut self, part: usize, mover: Player) -> Result<usize> {
        if !self.moves.contains_key(&(part, mover)) {
            self.moves.insert(
                (part, mover),
                self.parts.listed[part].options(self.parts.engine, mover)?.len(),
            );
        }
        Ok(self.moves[&(part, mover)])
    }

    /// The options, with those first that leave the opponent the fewest moves in one part.
    fn likeliest(&mut self, options: Vec<Sum>, mover: Player) -> Result<Vec<Sum>> {
        let mut weight = |sum: &Sum| {
            let moves = sum.iter().map_ok(|&part| self.count_moves(part, mover.opponent()))?;
            Ok(moves.iter().sum::<usize>() + moves.iter().max().unwrap_or(&0))
        };
        let mut ranked = options.into_iter().map_ok(|option| Ok((weight(&option)?, option)))?;
        sort_by_key(&mut ranked, |option| option.0);
        Ok(ranked.into_iter().map(|option| option.1).collect())
    }

    fn show(&mut self, sum: &[usize], mover: Player, wins: bool) -> Result<()> {
        if self.facts.winners.contains_key(&(mover, sum.to_vec())) {
            return Ok(());
        }
        self.beneath((Some(mover), sum.to_vec(), 0), |prover| {
            let (options, next) = (prover.parts.options(sum, mover)?, mover.opponent());
            if !wins {
                return options.iter().try_for_each(|option| prover.show(option, next, true));
            }
            if options
                .iter()
                .any(|option| prover.facts.winners.get(&(next, option.clone())) == Some(&false))
            {
                return Ok(());
            }
            let reply = prover.winning_move(sum, options, mover)?.ok_or_else(astray)?;
            prover.show(&reply, next, false)
        })?;
        self.facts.winners.insert((mover, sum.to_vec()), wins);
        self.write(
            &format!("{} {}", if wins { "wins" } else { "loses" }, mover.letter()),
            sum,
            None,
        )
    }

    fn winning_move(
        &mut self,
        sum: &[usize],
        options: Vec<Sum>,
        mover: Player,
    ) -> Result<Option<Sum>> {
        if self.wins_soonest {
            let found = MoveFinder::new(self.solver).winning_move(&self.position(sum)?, mover)?;
            return found.map(|found| self.parts.sum(&found.result)).transpose();
        }
        for option in self.likeliest(options, mover)? {
            if self.solver.winner(&self.position(&option)?, mover.opponent())? == Some(mover) {
                return Ok(Some(option));
            }
        }
        Ok(None)
    }

    fn has_value(&self, sum: &[usize], star: usize) -> Result<bool> {
        let beside = Position::Value(self.parts.engine.store.nimber(star));
        Ok(self.solver.winner(&Position::sum([self.position(sum)?, beside])?, Player::Left)?
            == Some(Player::Right))
    }

    fn show_value(&mut self, sum: &[usize]) -> Result<usize> {
        sum.iter().try_fold(0, |star, &part| Ok(star ^ self.show_value_of(part)?))
    }

    fn show_value_of(&mut self, part: usize) -> Result<usize> {
        if let Some(&star) = self.facts.values.get(&part) {
            return Ok(star);
        }
        let engine = self.parts.engine;
        let star = engine
            .store
            .as_nimber(engine.short_value(&self.parts.listed[part])?)
            .ok_or_else(astray)?
            .to_count();
        self.beneath((None, vec![part], star), |prover| {
            Player::BOTH.into_iter().try_for_each(|mover| {
                let options = prover.parts.options(&[part], mover)?;
                prover.show_among(&options, mover, 0..star)?;
                options.iter().try_for_each(|option| prover.show_difference(option, star))
            })
        })?;
        self.facts.values.insert(part, star);
        self.write("value", &[part], Some(star)).map(|()| star)
    }

    /// Shows for each of some values that an option has it.
    fn show_among(
        &mut self,
        options: &[Sum],
        mover: Player,
        stars: std::ops::Range<usize>,
    ) -> Result<()> {
        let known: HashSet<usize> =
            options.iter().filter_map(|option| self.facts.value(option)).collect();
        let mut ranked = Vec::new();
        for star in stars.filter(|star| !known.contains(star)) {
            if ranked.is_empty() {
                ranked = self.likeliest(options.to_vec(), mover)?;
            }
            let option =
                ranked.iter().find_ok(|option| self.has_value(option, star))?.ok_or_else(astray)?;
            self.show_value(option)?;
        }
        Ok(())
    }

    /// Shows that a sum does not have a value. Its largest part may not need one of its own.
    fn show_difference(&mut self, sum: &[usize], star: usize) -> Result<()> {
        if self.facts.differs(sum, star) {
            return Ok(());
        }
        let open = sum.iter().filter(|part| !self.facts.values.contains_key(*part));
        let mut parts =
            self.likeliest(open.map(|&part| vec![part]).collect(), Player::Left)?.concat();
        let largest = parts.pop().ok_or_else(astray)?;
        self.show_value(&parts)?;
        let others: Sum = sum.iter().copied().filter(|&part| part != largest).collect();
        let star = star ^ self.show_value(&others)?;
        if self.facts.values.contains_key(&largest) || self.facts.reached.contains(&(largest, star))
        {
            return Ok(());
        }
        let options =
            Player::BOTH.into_iter().map_ok(|mover| self.parts.options(&[largest], mover))?;
        if (0..star).any_ok(|less| self.has_value(&[largest], less))? {
            return self.show_value_of(largest).map(drop);
        }
        self.beneath((None, vec![largest], star), |prover| {
            Player::BOTH
                .into_iter()
                .zip(&options)
                .try_for_each(|(mover, own)| prover.show_among(own, mover, star..star + 1))
        })?;
        self.facts.reached.insert((largest, star));
        self.write("reaches", &[largest], Some(star))
    }
}

/// Only rules whose moves change as they are played can lead here.
fn astray() -> Error {
    Error::new(
        "the moves of this game do not bear out the answer of the search, so there is no proof",
    )
}
