//! What a step of a proof is to rest on. The engine says which moves win. Of those, one is chosen
//! that the proof has already, or else the smallest.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::parts::{Part, Parts, Sum, without};
use super::steps::{Facts, Step};
use crate::error::{Error, Result, TrySearch};
use crate::game::Player;
use crate::limits::try_sort_by_key;
use crate::play::{MoveFinder, Solver};
use crate::search::Position;

/// A part, which the proof may not have yet.
#[derive(Clone)]
pub enum Term {
    Numbered(usize),
    New(Part),
}

type Terms = Vec<Term>;

/// A step that the proof has, by its place, or one that it needs.
pub enum Premise {
    Listed(usize),
    Winner { mover: Player, wins: bool, terms: Terms },
    Reaches { term: Term, star: usize },
    Value { term: Term, star: usize },
}

/// It changes nothing, so threads may share it.
pub struct Chooser<'a> {
    pub solver: Solver<'a>,
    pub parts: &'a Parts<'a>,
    /// The steps that the proof will have, though some have no premises yet.
    pub facts: Facts<'a>,
    /// Where play can repeat, only the moves that win soonest are sure to make progress.
    pub wins_soonest: bool,
}

impl Chooser<'_> {
    pub fn premises(&self, step: &Step) -> Result<Vec<Premise>> {
        let mut premises = Vec::new();
        match *step {
            Step::Winner { mover, wins: true, ref sum } => {
                premises.push(self.winner(mover.opponent(), false, self.winning_move(sum, mover)?))
            }
            Step::Winner { mover, wins: false, ref sum } => {
                for (place, option) in self.parts.moves(sum, mover)? {
                    let terms = self.terms(&option, &without(sum, place))?;
                    premises.push(self.winner(mover.opponent(), true, terms));
                }
            }
            // Its value will serve instead.
            Step::Reaches { part, .. } if self.facts.valuation(part).is_some() => {}
            Step::Reaches { part, star } => {
                for options in self.sides(part)? {
                    self.add_options_with(&options, star..star + 1, &mut premises)?;
                }
            }
            Step::Value { part, star } => {
                for options in self.sides(part)? {
                    self.add_options_with(&options, 0..star, &mut premises)?;
                    for option in options {
                        self.add_difference(option, star, &mut premises)?;
                    }
                }
            }
        }
        Ok(premises)
    }

    fn sides(&self, part: usize) -> Result<Vec<Vec<Terms>>> {
        let terms_of = |side: &Vec<Position>| side.iter().map_ok(|option| self.terms(option, &[]));
        self.parts.sides(part)?.iter().map_ok(terms_of)
    }

    pub fn terms(&self, position: &Position, beside: &[usize]) -> Result<Terms> {
        let term =
            |part| self.parts.listed.get_index_of(&part).map_or(Term::New(part), Term::Numbered);
        let own = self.parts.split(position)?.into_iter().map(term);
        Ok(beside.iter().copied().map(Term::Numbered).chain(own).collect())
    }

    fn position<'a>(&'a self, term: &'a Term) -> &'a Position {
        match term {
            Term::Numbered(number) => &self.parts.listed[*number].position,
            Term::New(part) => &part.position,
        }
    }

    fn total(&self, terms: &[Term]) -> Result<Position> {
        Position::sum(terms.iter().map(|term| self.position(term).clone()))
    }

    fn listed_winner(&self, mover: Player, wins: bool, terms: &[Term]) -> Option<usize> {
        self.facts.place_of(&Step::Winner { mover, wins, sum: numbers(terms)? })
    }

    pub fn winner(&self, mover: Player, wins: bool, terms: Terms) -> Premise {
        let listed = self.listed_winner(mover, wins, &terms);
        listed.map_or(Premise::Winner { mover, wins, terms }, Premise::Listed)
    }

    fn count_moves(&self, term: &Term, mover: Player) -> Result<usize> {
        let (engine, position) = (self.parts.engine, self.position(term));
        if let Position::Component(own) = position
            && let Some(Position::Component(fast)) = own.rules().compiled(engine, own.state())?
        {
            let is_negated = own.is_negated != fast.is_negated;
            return Ok(fast.rules().mobility(fast.state())[mover.swapped_if(is_negated)]);
        }
        Ok(position.options(engine, mover)?.len())
    }

    /// The options, with those first that leave `next` the fewest moves in one part.
    fn likeliest<'a>(&self, options: &'a [Terms], next: Player) -> Result<Vec<&'a Terms>> {
        let mut counted = HashMap::new();
        let mut count = |term: &Term| match *term {
            Term::Numbered(number) if let Some(&moves) = counted.get(&number) => Ok(moves),
            Term::Numbered(number) => {
                self.count_moves(term, next).inspect(|&moves| _ = counted.insert(number, moves))
            }
            Term::New(_) => self.count_moves(term, next),
        };
        let mut ranked: Vec<&Terms> = options.iter().collect();
        try_sort_by_key(&mut ranked, |option| {
            let moves = option.iter().map_ok(&mut count)?;
            Ok(moves.iter().sum::<usize>() + moves.iter().max().unwrap_or(&0))
        })?;
        Ok(ranked)
    }

    fn winning_move(&self, sum: &[usize], mover: Player) -> Result<Terms> {
        if self.wins_soonest {
            let whole = self.total(&Vec::from_iter(sum.iter().copied().map(Term::Numbered)))?;
            let found = MoveFinder::new(self.solver).winning_move(&whole, mover)?;
            return self.terms(&found.ok_or_else(astray)?.result, &[]);
        }
        let (next, mut options) = (mover.opponent(), Vec::new());
        for (place, option) in self.parts.moves(sum, mover)? {
            let terms = self.terms(&option, &without(sum, place))?;
            if self.listed_winner(next, false, &terms).is_some() {
                return Ok(terms);
            }
            options.push(terms);
        }
        let wins =
            |option: &&Terms| Ok(self.solver.winner(&self.total(option)?, next)? == Some(mover));
        self.likeliest(&options, next)?.into_iter().find_ok(wins)?.cloned().ok_or_else(astray)
    }

    fn valuation(&self, term: &Term) -> Option<(usize, usize)> {
        let Term::Numbered(part) = *term else { return None };
        self.facts.valuation(part)
    }

    fn has_value(&self, terms: &[Term], star: usize) -> Result<bool> {
        let beside = Position::Value(self.parts.engine.store.nimber(star));
        let whole = Position::sum([self.total(terms)?, beside])?;
        Ok(self.solver.winner(&whole, Player::Left)? == Some(Player::Right))
    }

    /// Adds what shows the value of a sum, and gives that value.
    pub fn add_value(&self, terms: &[Term], premises: &mut Vec<Premise>) -> Result<usize> {
        let (engine, mut total) = (self.parts.engine, 0);
        for term in terms {
            if let Some((place, star)) = self.valuation(term) {
                premises.push(Premise::Listed(place));
                total ^= star;
                continue;
            }
            let value = engine.short_value(self.position(term))?;
            let star = engine.store.as_nimber(value).ok_or_else(astray)?.to_count();
            premises.push(Premise::Value { term: term.clone(), star });
            total ^= star;
        }
        Ok(total)
    }

    /// Adds what shows, for each of some values, that an option has it.
    fn add_options_with(
        &self,
        options: &[Terms],
        stars: std::ops::Range<usize>,
        premises: &mut Vec<Premise>,
    ) -> Result<()> {
        let listed_value = |option: &Terms| self.facts.value(&numbers(option)?);
        let listed: HashMap<usize, usize> = (0..options.len())
            .filter_map(|place| Some((listed_value(&options[place])?, place)))
            .collect();
        let mut ranked = Vec::new();
        for star in stars {
            if ranked.is_empty() && !listed.contains_key(&star) {
                ranked = self.likeliest(options, Player::Right)?;
                ranked.retain(|option| listed_value(option).is_none());
            }
            let option = match listed.get(&star) {
                Some(&place) => Some(&options[place]),
                None => ranked.iter().copied().find_ok(|option| self.has_value(option, star))?,
            };
            self.add_value(option.ok_or_else(astray)?, premises)?;
        }
        Ok(())
    }

    /// Adds what shows that a sum does not have a value. Its largest part may not need one.
    pub fn add_difference(
        &self,
        mut terms: Terms,
        star: usize,
        premises: &mut Vec<Premise>,
    ) -> Result<()> {
        let mut open: SmallVec<[usize; 4]> =
            (0..terms.len()).filter(|&place| self.valuation(&terms[place]).is_none()).collect();
        if open.len() > 1 {
            try_sort_by_key(&mut open, |&place| self.count_moves(&terms[place], Player::Right))?;
        }
        let largest = open.last().map(|&place| terms.remove(place));
        let star = star ^ self.add_value(&terms, premises)?;
        let Some(term) = largest else { return Ok(()) };
        // A position in a table is an option of so many others that one step for all is fewer.
        if self.position(&term).component().is_some_and(|own| own.handle().profile().is_tabulated) {
            return self.add_value(&[term], premises).map(drop);
        }
        if let Term::Numbered(part) = term
            && let Some(place) = self.facts.place_of(&Step::Reaches { part, star })
        {
            premises.push(Premise::Listed(place));
            return Ok(());
        }
        // By the mex rule, a game with a greater value has an option with this one.
        let less = (0..star).find_ok(|&less| self.has_value(std::slice::from_ref(&term), less))?;
        premises.push(match less {
            Some(star) => Premise::Value { term, star },
            None => Premise::Reaches { term, star },
        });
        Ok(())
    }
}

fn numbers(terms: &[Term]) -> Option<Sum> {
    let mut sum = Sum::new();
    for term in terms {
        let Term::Numbered(number) = *term else { return None };
        sum.push(number);
    }
    sum.sort_unstable();
    Some(sum)
}

/// Only rules whose moves change as they are played can lead here.
fn astray() -> Error {
    Error::new(
        "the moves of this game do not bear out the answer of the search, so there is no proof",
    )
}
