//! Who wins a sum, by a search of alternating play that needs no value but those of small parts.

use hashbrown::{HashMap, HashSet};

use super::tree::{Sum, Term, Tree, distinct_places};
use super::{Convention, Workbench};
use crate::game::{Game, Player};
use crate::limits::{size, with_stack, within};
use crate::number::Number;
use crate::rules::{Engine, Position, Traits};

/// A region that lasts at most this many moves is replaced by its value, if that comes within the steps.
const SMALL: usize = 8;
const STEPS_FOR_A_VALUE: u64 = 20_000;
/// What looking at one option costs, in the steps of the engine.
const STEPS_FOR_AN_OPTION: usize = 8;

/// Regions, the sum of the values of the other parts, and who is to move.
type Turn = (Sum, Game, Player);

#[derive(Clone, Copy)]
struct Facts {
    traits: Traits,
    longest_play: Option<u32>,
    promise: i32,
    value: Option<Game>,
}

#[derive(Default)]
pub struct Tables {
    /// For each convention.
    wins: [HashMap<Turn, bool>; 4],
    /// For each region, without and with its value.
    facts: [Vec<Option<Facts>>; 2],
    /// After a value has proved costly, this many new regions of unknown size are not tried.
    pause: usize,
}

impl Tables {
    pub fn size(&self) -> usize {
        self.wins.iter().map(HashMap::len).sum()
    }
}

pub struct Search<'a> {
    engine: &'a Engine,
    bench: &'a mut Workbench,
    convention: Convention,
    /// The line of play so far, where it might return to itself.
    line: HashSet<Turn>,
    depth: usize,
}

impl<'a> Search<'a> {
    pub fn new(engine: &'a Engine, bench: &'a mut Workbench, convention: Convention) -> Search<'a> {
        Search { engine, bench, convention, line: HashSet::new(), depth: 0 }
    }

    pub fn wins_moving_first(&mut self, position: &Position, first: Player) -> bool {
        let sum = self.bench.tree.sum(self.engine, position);
        let turn = self.turn(&[], &sum, Game::ZERO, first);
        self.wins(turn)
    }

    fn uses_values(&self) -> bool {
        self.convention.uses_theorems && !self.convention.is_misere
    }

    fn table(&mut self) -> &mut HashMap<Turn, bool> {
        &mut self.bench.search.wins
            [2 * usize::from(self.convention.is_misere) + usize::from(self.convention.uses_theorems)]
    }

    #[inline]
    fn facts(&mut self, term: Term) -> Facts {
        let kind = usize::from(self.uses_values());
        if let Some(&Some(facts)) = self.bench.search.facts[kind].get(term.region()) {
            return facts;
        }
        let facts = self.find_facts(&self.bench.tree.region(term).clone());
        let all = &mut self.bench.search.facts[kind];
        all.resize(all.len().max(term.region() + 1), None);
        all[term.region()] = Some(facts);
        facts
    }

    fn find_facts(&mut self, region: &Position) -> Facts {
        let component = region.component();
        let longest_play = component.and_then(|component| component.longest_play());
        let is_direct = component.is_none_or(|component| component.has_quick_value());
        let pause = &mut self.bench.search.pause;
        *pause = pause.saturating_sub(1);
        let is_tried =
            longest_play.map_or(is_direct || *pause == 0, |length| length <= SMALL) && self.uses_values();
        let value = is_tried.then(|| within(STEPS_FOR_A_VALUE, || self.engine.short_value(region))).flatten();
        if is_tried && value.is_none() {
            self.bench.search.pause = STEPS_FOR_A_VALUE as usize / 100;
        }
        let promise = component.filter(|_| value.is_none()).map_or(0, |component| component.promise());
        Facts {
            traits: region.traits(&self.engine.store),
            longest_play: longest_play.map(|length| length as u32),
            promise,
            value,
        }
    }

    /// The turn with these regions, of which the `added` ones may yet be replaced by values or cancel.
    fn turn(&mut self, kept: &[Term], added: &[Term], mut constant: Game, mover: Player) -> Turn {
        let (store, mut sum) = (&self.engine.store, Sum::from_slice(kept));
        let mut is_impartial = kept.iter().all(|&term| self.facts(term).traits.is_impartial);
        for &term in added {
            let Facts { traits, value, .. } = self.facts(term);
            let inverse = term.negative_if(!traits.is_impartial);
            match (value, sum.binary_search(&inverse)) {
                (Some(value), _) => {
                    constant = store.add(constant, store.negative_if(value, term.is_negated()))
                }
                (_, Ok(index)) if traits.is_finite && self.uses_values() => drop(sum.remove(index)),
                _ => {
                    is_impartial &= traits.is_impartial;
                    sum.insert(sum.partition_point(|&other| other < term), term);
                }
            }
        }
        let is_symmetric = is_impartial && (constant == Game::ZERO || store.as_nimber(constant).is_some());
        (sum, constant, if is_symmetric { Player::Left } else { mover })
    }

    fn wins(&mut self, turn: Turn) -> bool {
        if let Some(answer) = self.known(&turn) {
            return answer;
        }
        let traits =
            turn.0.iter().fold(Traits::IMPARTIAL, |traits, &term| traits.and(self.facts(term).traits));
        if !traits.is_finite && !self.line.insert(turn.clone()) {
            self.bench.tree.halt_at_cycle(self.engine, &turn.0);
        }
        self.depth += 1;
        size::require(self.depth, size::PLAY_DEPTH, "moves deep in one line of play; does the game end?");
        let answer = with_stack(|| {
            let by_theorem = (traits.is_impartial && traits.is_finite && self.convention.uses_theorems)
                .then(|| self.wins_impartial(&turn));
            by_theorem.flatten().unwrap_or_else(|| self.has_winning_move(&turn))
        });
        self.depth -= 1;
        if !traits.is_finite {
            self.line.remove(&turn);
        }
        self.table().insert(turn, answer);
        answer
    }

    fn known(&mut self, turn @ (sum, constant, mover): &Turn) -> Option<bool> {
        let store = &self.engine.store;
        if sum.is_empty() && !self.convention.is_misere {
            return Some(store.wins_moving_first(*constant, *mover));
        }
        self.table().get(turn).copied().or_else(|| {
            // A game that lasts n moves lies between -n and n, and an all-small one is infinitesimal.
            let stop = (*constant != Game::ZERO)
                .then(|| store.stop(*constant, *mover))
                .filter(|stop| !stop.is_zero())?;
            let reach = |facts: Facts| {
                if facts.traits.is_all_small && facts.traits.is_finite { Some(0) } else { facts.longest_play }
            };
            let slack =
                sum.iter().map(|&term| reach(self.facts(term)).map(i64::from)).sum::<Option<i64>>()?;
            (stop.abs() > Number::from(slack)).then(|| stop.is_positive() == (*mover == Player::Left))
        })
    }

    /// Tame games follow the rule for misère Nim. In normal play, all regions but the longest become nimbers.
    fn wins_impartial(&mut self, (sum, constant, _): &Turn) -> Option<bool> {
        let store = &self.engine.store;
        if self.convention.is_misere {
            let Workbench { tree, statistics, .. } = &mut *self.bench;
            return statistics.tame(self.engine, tree, sum).map(|tame| !tame.misere_grundy().is_zero());
        }
        store.as_nimber(*constant).filter(|_| sum.len() > 1)?;
        let longest = *sum.iter().max_by_key(|&&term| self.facts(term).longest_play)?;
        let mut total = *constant;
        for &term in sum.iter().filter(|&&term| term != longest) {
            let alone = Sum::from_slice(&[term]);
            let mut stars = (0_i64..).map(|star| store.nimber(star));
            total = store.add(total, stars.find(|&star| !self.wins((alone.clone(), star, Player::Left)))?);
        }
        Some(self.wins((Sum::from_slice(&[longest]), total, Player::Left)))
    }

    fn has_winning_move(&mut self, (sum, constant, mover): &Turn) -> bool {
        let (engine, next) = (self.engine, mover.opponent());
        let mut replies = Vec::new();
        for index in distinct_places(sum) {
            let kept: Sum = sum[..index].iter().chain(&sum[index + 1..]).copied().collect();
            for option in self.term_options(sum[index], *mover, sum.len() > 1).iter() {
                replies.push(self.turn(&kept, option, *constant, next));
            }
        }
        if *constant != Game::ZERO {
            for option in engine.store.options(*constant, *mover) {
                replies.push(self.turn(sum, &[], option, next));
            }
        }
        engine.store.budget.charge(STEPS_FOR_AN_OPTION * (replies.len() + 1));
        if replies.is_empty() {
            return self.convention.is_misere;
        }
        let mut open = Vec::new();
        for reply in replies {
            match self.known(&reply) {
                Some(false) => return true,
                Some(true) => {}
                None => open.push((self.urgency(&reply, *constant, *mover), reply)),
            }
        }
        open.sort_by_key(|(urgency, _)| std::cmp::Reverse(*urgency));
        open.into_iter().any(|(_, reply)| !self.wins(reply))
    }

    /// A region that stands alone is seldom met again, so its options are not kept.
    fn term_options(&mut self, term: Term, player: Player, is_worth_keeping: bool) -> std::sync::Arc<[Sum]> {
        if is_worth_keeping {
            return self.bench.tree.term_options(self.engine, term, player);
        }
        let mut options = Vec::new();
        self.bench.tree.each_option(self.engine, term, player, |_: &mut Tree, option| options.push(option));
        options.into()
    }

    /// How early to try the move that leads to `reply`: a move that leaves the mover more room, and then one
    /// that leaves small regions. By the number avoidance theorem a move in a number is a last resort.
    fn urgency(&mut self, (sum, constant, _): &Turn, before: Game, mover: Player) -> (i64, i64) {
        let store = &self.engine.store;
        let (mut room, mut work) = (0, 0);
        for &term in sum {
            let facts = self.facts(term);
            room += i64::from(facts.promise) * Player::Left.swapped_if(term.is_negated()).sign();
            work += i64::from(facts.longest_play.unwrap_or(0)).pow(2);
        }
        let gain = if *constant == before && store.is_number(before) {
            store.stop(before, mover)
        } else {
            store.stop(*constant, mover.opponent())
        };
        let lead = (4.0 * room as f64 + 6.0 * gain.to_f64()) as i64 * mover.sign();
        (if self.convention.is_misere { -lead } else { lead }, -work)
    }
}
