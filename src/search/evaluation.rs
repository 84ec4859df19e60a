//! The value of a position from the values of all its followers.
//!
//! The line of play is kept on the heap, so it may be long. Each step either succeeds or changes
//! nothing, so an evaluation that runs out of steps can be resumed.

use smallvec::SmallVec;

use super::buffers::{Mark, Region, Successor, hash_words};
use super::model::{Engine, RulesHandle};
use super::profile::Properties;
use super::recent::RecentStates;
use super::tasks::Worker;
use super::workspace::{Workspace, check_depth};
use crate::error::Result;
use crate::game::{Draft, Game, Player, Store};
use crate::limits::with_stack;
use crate::number::mex;

/// Once the line holds this many options, those of a position are dropped while one of them is
/// valued, and listed again afterwards. So memory follows the positions, not their options.
const OPTIONS_HELD: usize = 1 << 18;
/// That is done at most so often for one position, which bounds what it costs.
const MOST_LISTINGS: u8 = 4;

/// One thread's way through a game.
pub struct Evaluation<'a> {
    work: Workspace<'a>,
    worker: Worker<'a>,
    line: Vec<Visit>,
    /// The position that was asked about, and then the options of each on the line.
    options: Vec<Pending>,
    /// The next option to value, and its next region.
    option: usize,
    region: usize,
    /// The value of that region, if it has just been found.
    found: Option<Game>,
    /// For the first rules that were met.
    recent: RecentStates,
}

/// A region on the line of play, and where the work had got to when it was entered.
struct Visit {
    region: usize,
    option: usize,
    first_option: usize,
    mark: Mark,
    properties: Properties,
    listings: u8,
    has_options: bool,
}

struct Pending {
    successor: Successor,
    player: Player,
    /// The sum of its regions so far.
    total: Game,
    /// Where its regions end, and the next option's begin.
    regions_end: usize,
    is_worth_keeping: bool,
}

impl<'a> Evaluation<'a> {
    pub fn new(engine: &'a Engine, worker: Worker<'a>) -> Self {
        let (line, options, recent) = Default::default();
        Evaluation {
            work: Workspace::new(engine),
            worker,
            line,
            options,
            option: 0,
            region: 0,
            found: None,
            recent,
        }
    }

    /// Sets the position whose value [`Evaluation::resume`] gives.
    #[inline]
    pub fn start(&mut self, rules: &RulesHandle, state: &[u64]) -> Result<&mut Self> {
        self.work.clear();
        self.line.clear();
        self.options.clear();
        (self.option, self.region, self.found) = (0, 0, None);
        self.work.split_state(rules, state)?;
        let regions_end = self.work.regions.list.len();
        self.options.push(Pending { regions_end, ..Pending::new(Successor::Sum(0), Player::Left) });
        Ok(self)
    }

    pub fn resume(&mut self) -> Result<Game> {
        loop {
            if self.line.last().is_some_and(|visit| !visit.has_options) {
                self.list_again()?;
            }
            if !self.add_known_regions()? {
                self.descend()?;
            } else if self.line.is_empty() {
                return Ok(self.options[0].total);
            } else {
                self.ascend()?;
            }
        }
    }

    /// Values the options of the last position on the line. False if it stops at a region with no
    /// value yet.
    #[inline(always)]
    fn add_known_regions(&mut self) -> Result<bool> {
        let (work, store) = (&self.work, self.work.store);
        while let Some(option) = self.options.get_mut(self.option) {
            while self.region < option.regions_end {
                let region = &work.regions.list[self.region];
                let known =
                    if self.found.is_some() { self.found } else { work.known_value(region)? };
                let Some(value) = known else { return Ok(false) };
                option.total =
                    store.add(option.total, store.negative_if(value, region.is_subtracted)?)?;
                (self.region, self.found) = (self.region + 1, None);
            }
            if let (true, Successor::State(state, _)) = (option.is_worth_keeping, option.successor)
            {
                self.recent.insert(work.options.state(state), option.total);
            }
            self.option += 1;
        }
        Ok(true)
    }

    #[inline(never)]
    fn descend(&mut self) -> Result<()> {
        let region = self.work.regions.list[self.region];
        if self.work.profile(region.rules).is_tabulated {
            self.found = self.work.tabulated_value(&region)?;
            return Ok(());
        }
        let properties = self.work.rules(region.rules).properties(self.work.in_place(&region));
        let has_left_its_rules = self
            .line
            .last()
            .is_some_and(|visit| self.work.regions.list[visit.region].rules != region.rules);
        if has_left_its_rules && self.work.profile(region.rules).properties.is_loopfree {
            // Play cannot come back from there, and those rules may be better served by another
            // algorithm.
            self.found =
                Some(with_stack(|| self.work.engine.short_value(&self.work.position(&region)))?);
            return Ok(());
        }
        check_depth(self.line.len())?;
        if !properties.is_loopfree {
            self.work.visit(&region, 0)?;
        }
        let region =
            if self.options.len() > OPTIONS_HELD { self.drop_options(region) } else { region };
        let (mark, first_option) = (self.work.mark(), self.options.len());
        let visit = Visit {
            region: self.region,
            option: self.option,
            first_option,
            mark,
            properties,
            listings: 1,
            has_options: true,
        };
        if let Err(error) = self.list_options(&region, properties) {
            self.return_from(&visit);
            return Err(error);
        }
        (self.option, self.region) = (first_option, mark.regions);
        self.line.push(visit);
        Ok(())
    }

    /// Drops the options of the last position on the line, but for the region that is next.
    #[cold]
    fn drop_options(&mut self, next: Region) -> Region {
        let is_worth_it = |visit: &&mut Visit| {
            visit.listings < MOST_LISTINGS && visit.first_option + 8 < self.options.len()
        };
        let Some(visit) = self.line.last_mut().filter(is_worth_it) else { return next };
        self.work.regions.keep_only(&mut self.work.options, visit.mark, next);
        self.options.truncate(visit.first_option);
        (visit.has_options, self.region) = (false, visit.mark.regions);
        self.work.regions.list[self.region]
    }

    #[cold]
    fn list_again(&mut self) -> Result<()> {
        let last = self.line.len() - 1;
        let Visit { region, first_option, mark, properties, .. } = self.line[last];
        self.options.truncate(first_option);
        self.work.restore(mark);
        self.list_options(&self.work.regions.list[region].clone(), properties)?;
        (self.option, self.region, self.found) = (first_option, mark.regions, None);
        self.line[last].listings += 1;
        self.line[last].has_options = true;
        Ok(())
    }

    /// Lists the options, and splits those that are not known whole. The table is far larger than
    /// the processor's cache, so its slots are asked for all together, and their delays
    /// overlap.
    #[inline(always)]
    fn list_options(&mut self, region: &Region, properties: Properties) -> Result<()> {
        let (work, first) = (&mut self.work, self.options.len());
        let first_region = work.regions.list.len();
        for &player in &Player::BOTH[..if properties.has_same_options { 1 } else { 2 }] {
            work.list_options(region, player)?;
            self.options.extend(
                work.options.listed.iter().map(|&successor| Pending::new(successor, player)),
            );
        }
        let options = &mut self.options[first..];
        self.worker.put_in_own_order(options, || hash_words(work.in_place(region).iter().copied()));
        let keeps_recent = region.rules == 0 && !work.profile(0).is_never_split;
        for option in options.iter_mut().filter(|_| keeps_recent) {
            if let Successor::State(state, Game::ZERO) = option.successor {
                let value = self.recent.get(work.options.state(state));
                (option.is_worth_keeping, option.total) =
                    (value.is_none(), value.unwrap_or(Game::ZERO));
                option.regions_end = if value.is_some() { KNOWN } else { 0 };
            }
        }
        for option in options {
            if option.regions_end != KNOWN {
                option.total = work.split(region.rules, option.successor)?;
            }
            option.regions_end = work.regions.list.len();
        }
        work.regions.list[first_region..].iter().for_each(|region| work.fetch_value(region));
        Ok(())
    }

    /// Values the last position on the line, whose options all have theirs.
    #[inline(never)]
    fn ascend(&mut self) -> Result<()> {
        let (store, visit) = (self.work.store, &self.line[self.line.len() - 1]);
        let options = &self.options[visit.first_option..];
        let value = if visit.properties.has_same_options {
            symmetric_value(store, options.iter().map(|option| option.total))?
        } else {
            let mut draft = Draft::new(store);
            options.iter().try_for_each(|option| draft.add(option.player, option.total))?;
            draft.finish()?
        };
        let region = self.work.regions.list[visit.region];
        self.work.set_value(&region, value)?;
        self.found = Some(value);
        self.line.pop().inspect(|visit| self.return_from(visit));
        Ok(())
    }

    #[inline(always)]
    fn return_from(&mut self, visit: &Visit) {
        if !visit.properties.is_loopfree {
            let region = self.work.regions.list[visit.region];
            self.work.leave(&region, 0);
        }
        self.options.truncate(visit.first_option);
        self.work.restore(visit.mark);
        (self.option, self.region) = (visit.option, visit.region);
    }
}

/// In place of the end of an option's regions, until the others are split: its value is known
/// whole.
const KNOWN: usize = usize::MAX;

impl Pending {
    #[inline(always)]
    fn new(successor: Successor, player: Player) -> Pending {
        Pending { successor, player, total: Game::ZERO, regions_end: 0, is_worth_keeping: false }
    }
}

/// The game in which both players have these options: by the mex rule, if all are nimbers.
fn symmetric_value(store: &Store, options: impl Iterator<Item = Game> + Clone) -> Result<Game> {
    let stars: Option<SmallVec<[usize; 32]>> =
        options.clone().map(|option| Some(store.as_nimber(option)?.to_count())).collect();
    match stars {
        Some(stars) => Ok(store.nimber(mex(&stars))),
        None => store.game(options.clone(), options),
    }
}
