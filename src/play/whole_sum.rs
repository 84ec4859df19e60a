//! A whole sum as the state of some rules, for when its parts cannot be valued one by one.
//!
//! Misère play is searched as the normal play of another game, in which a player with no move gets
//! one to 0. She then wins, just as she does in misère play.

use std::sync::Arc;

use super::saved_sums::Families;
use super::tame::Tameness;
use super::tree::{Sum, Term, Tree, replaced};
use crate::error::Result;
use crate::game::{Game, PerPlayer, Player};
use crate::limits::{digest, digest_of_bytes};
use crate::search::{Engine, Formula, Options, Position, Profile, Properties, Rules, Sheet, State};

/// A region that lasts at most this many moves is replaced by its value.
const SMALL: u32 = 8;
/// What listing one option costs, in the steps of the engine.
const STEPS_FOR_AN_OPTION: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Convention {
    pub is_misere: bool,
    /// If not, every answer comes from a search of the game tree.
    pub uses_theorems: bool,
}

impl Convention {
    pub const NORMAL: Convention = Convention { is_misere: false, uses_theorems: true };
}

pub struct WholeSum {
    pub tree: Arc<Tree>,
    pub tameness: Arc<Tameness>,
    pub convention: Convention,
    /// What holds of every sum that these rules are asked about.
    pub properties: Properties,
    /// Only where there is a checkpoint.
    pub families: Option<Families>,
}

/// Two terms to a word, in at least two words. The gaps hold a number that no term has.
pub fn state_of(sum: &[Term]) -> State {
    let half = |place: usize| u64::from(sum.get(place).map_or(u32::MAX, |term| term.0));
    (0..sum.len().div_ceil(2).max(2))
        .map(|word| half(2 * word) | half(2 * word + 1) << 32)
        .collect()
}

fn terms(state: &[u64]) -> impl Iterator<Item = Term> {
    state
        .iter()
        .flat_map(|&word| [word as u32, (word >> 32) as u32])
        .take_while(|&half| half != u32::MAX)
        .map(Term)
}

impl WholeSum {
    fn uses_values(&self) -> bool {
        self.convention == Convention::NORMAL
    }

    /// The value of a term, if it comes at little cost.
    fn cheap_value(&self, engine: &Engine, term: Term) -> Result<Option<Game>> {
        let (region, node) = (self.tree.region(term), self.tree.node(term));
        let has_formula =
            region.component().is_some_and(|own| own.handle().profile().formula == Formula::Always);
        if !(has_formula
            || region.is_value()
            || node.longest_play.is_some_and(|length| length <= SMALL))
        {
            return Ok(None);
        }
        let value = match node.value.get() {
            Some(&value) => value,
            None => engine.short_value(region).map(|value| *node.value.get_or_init(|| value))?,
        };
        engine.store.negative_if(value, term.is_negated()).map(Some)
    }

    /// Adds terms to a sum, and gives the value of those that it need not hold. In normal play a
    /// term may be replaced by its value, and a loopfree one cancels with its negative.
    pub fn add(&self, engine: &Engine, sum: &mut Sum, added: &[Term]) -> Result<Game> {
        let mut total = Game::ZERO;
        for &term in added {
            let properties = self.tree.node(term).properties;
            let value = if self.uses_values() { self.cheap_value(engine, term)? } else { None };
            match (value, sum.binary_search(&term.negative_if(!properties.is_impartial))) {
                (Some(value), _) => total = engine.store.add(total, value)?,
                (_, Ok(index)) if properties.is_loopfree && self.uses_values() => {
                    sum.remove(index);
                }
                _ => sum.insert(sum.partition_point(|&other| other < term), term),
            }
        }
        Ok(total)
    }
}

impl Rules for WholeSum {
    fn options(
        &self,
        engine: &Engine,
        state: &[u64],
        mover: Player,
        out: &mut Options,
    ) -> Result<()> {
        let (sum, mut has_move): (Sum, _) = (terms(state).collect(), false);
        self.tree.each_terms_options(engine, &sum, mover, |index, options| {
            has_move |= !options.is_empty();
            let others = replaced(&sum, index, &[]);
            for option in options {
                engine.store.budget.charge(STEPS_FOR_AN_OPTION + sum.len() / 8)?;
                let mut next = Sum::from_slice(&others);
                let value = self.add(engine, &mut next, option)?;
                match next[..] {
                    [] if self.uses_values() => out.push_sum(Position::Value(value))?,
                    // One region is best searched under its own rules.
                    [only] if self.uses_values() => out.push_sum(Position::sum([
                        self.tree.position(engine, only)?,
                        Position::Value(value),
                    ])?)?,
                    _ => out.push_beside(state_of(&next), value),
                }
            }
            Ok(())
        })?;
        if self.convention.is_misere && !has_move {
            out.push_sum(Position::Value(Game::ZERO))
        } else {
            Ok(())
        }
    }

    fn describe(&self, engine: &Engine, state: &[u64]) -> Result<String> {
        match terms(state).find_map(|term| self.tree.region(term).component()) {
            Some(first) => first.rules().describe(engine, first.state()),
            None => Ok("an earlier position".to_owned()),
        }
    }

    fn profile(&self) -> Profile {
        let is_tame_sought = self.convention.is_misere
            && self.convention.uses_theorems
            && self.properties == Properties::IMPARTIAL;
        let formula = if is_tame_sought { Formula::Sometimes } else { Formula::Never };
        let properties = Properties {
            is_dicotic: self.properties.is_dicotic && self.uses_values(),
            ..self.properties
        };
        Profile { properties, width: 2, formula, ..Profile::default() }
    }

    /// The Grundy value of the other game is the misère Grundy value of this one.
    fn formula(&self, engine: &Engine, state: &[u64]) -> Result<Option<Game>> {
        let tame = self.tameness.if_likely(engine, &terms(state).collect::<Sum>())?;
        Ok(tame.map(|tame| engine.store.nimber(tame.misere_grundy())))
    }

    fn identity(&self, _: &Engine) -> Option<u64> {
        let Convention { is_misere, uses_theorems } = self.convention;
        let Properties { has_same_options, is_impartial, is_loopfree, is_dicotic } =
            self.properties;
        let flags =
            [is_misere, uses_theorems, has_same_options, is_impartial, is_loopfree, is_dicotic];
        let words = flags.into_iter().map(u64::from).chain(self.families.as_ref()?.identities());
        Some(digest(words.chain([digest_of_bytes(b"whole sum")])))
    }

    fn export(&self, state: &[u64]) -> Option<State> {
        self.families.as_ref()?.export(&self.tree, terms(state))
    }

    fn import(&self, engine: &Engine, sheet: Sheet) -> Vec<Sheet> {
        let mut sheets = Vec::new();
        for (words, entry) in sheet.rows() {
            if let Some(families) = &self.families
                && let Some(sum) = families.import(engine, &self.tree, words)
            {
                Sheet::file(&mut sheets, sheet.kind, &state_of(&sum), entry);
            }
        }
        sheets
    }

    fn longest_play(&self, state: &[u64]) -> Option<usize> {
        let lengths = terms(state).map(|term| Some(self.tree.node(term).longest_play? as usize));
        self.uses_values().then(|| lengths.sum()).flatten()
    }

    /// Two halves count for less than the whole.
    fn size(&self, state: &[u64]) -> usize {
        let length = |term: Term| u64::from(self.tree.node(term).longest_play.unwrap_or(0));
        terms(state).map(|term| length(term).pow(2)).sum::<u64>().isqrt() as usize
    }

    fn mobility(&self, state: &[u64]) -> PerPlayer<usize> {
        let mut total = PerPlayer::<usize>::default();
        for term in terms(state) {
            let node = self.tree.node(term);
            let Some(own) = self.tree.region(term).component() else { continue };
            let moves = node.mobility.get_or_init(|| {
                PerPlayer(own.rules().mobility(own.state()).0.map(|moves| moves as u32))
            });
            // In misère play it is good to have few moves.
            let swaps = term.is_negated() != self.convention.is_misere;
            Player::BOTH
                .into_iter()
                .for_each(|player| total[player] += moves[player.swapped_if(swaps)] as usize);
        }
        total
    }
}
