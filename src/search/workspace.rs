//! What one thread's evaluation or search works in: the rules that it has met, and its line of
//! play.

use hashbrown::{HashMap, HashSet};

use super::buffers::{Mark, Patterns, Region, Regions, State, Successor, are_equal};
use super::model::{Engine, Options, Position, Rules, RulesHandle};
use super::position::cycle_error;
use super::profile::{Algorithm, Formula, Profile};
use super::table::{PositionTable, Reader};
use crate::error::Result;
use crate::game::{Game, Player, Store};
use crate::limits::{size, with_stack};

/// Rules that a workspace has met.
pub struct Met {
    pub handle: RulesHandle,
    pub profile: Profile,
    values: Reader<1>,
}

pub struct Workspace<'a> {
    pub engine: &'a Engine,
    pub store: &'a Store,
    pub met: Vec<Met>,
    /// The place in `met` of each but the first.
    places: HashMap<RulesHandle, u32>,
    /// The options of every position on the line of play, and their regions.
    pub options: Options,
    pub regions: Regions,
    /// The positions on the line that might repeat. They are marked here and never in a table, so
    /// stopping is safe.
    line: HashSet<State>,
}

impl<'a> Workspace<'a> {
    pub fn new(engine: &'a Engine) -> Self {
        let (met, places, mut regions, line): (_, _, Regions, _) = Default::default();
        regions.may_narrow = true;
        Workspace {
            engine,
            store: &engine.store,
            met,
            places,
            options: Options::new(true),
            regions,
            line,
        }
    }

    #[inline]
    pub fn meet(&mut self, handle: &RulesHandle) -> u32 {
        if self.met.first().is_some_and(|first| first.handle == *handle) {
            return 0;
        }
        self.places.get(handle).copied().unwrap_or_else(|| self.meet_anew(handle))
    }

    fn meet_anew(&mut self, handle: &RulesHandle) -> u32 {
        let (mut profile, place) = (*handle.profile(), self.met.len() as u32);
        if (profile.formula != Formula::Never || profile.is_tabulated)
            && self.engine.algorithm() != Algorithm::Automatic
        {
            (profile.formula, profile.is_tabulated) = (Formula::Never, false);
        }
        self.engine.adopt(handle);
        let values = handle
            .0
            .tables
            .values
            .get_or_init(|| PositionTable::new(&self.store.budget, profile.width));
        self.met.push(Met { handle: handle.clone(), profile, values: values.reader() });
        self.places.extend((place > 0).then(|| (handle.clone(), place)));
        if let Some(narrower) = handle.rules().narrower() {
            self.meet_anew(narrower);
        }
        place
    }

    #[inline(always)]
    pub fn rules(&self, rules: u32) -> &dyn Rules {
        self.met[rules as usize].handle.rules()
    }

    #[inline(always)]
    pub fn profile(&self, rules: u32) -> &Profile {
        &self.met[rules as usize].profile
    }

    #[inline(always)]
    pub fn in_place(&self, region: &Region) -> &[u64] {
        self.regions.state(region.in_place)
    }

    #[inline(always)]
    pub fn representative(&self, region: &Region) -> &[u64] {
        self.regions.state(region.representative)
    }

    pub fn position(&self, region: &Region) -> Position {
        self.met[region.rules as usize].handle.position(State::from_slice(self.in_place(region)))
    }

    #[inline(always)]
    pub fn mark(&self) -> Mark {
        Mark::of(&self.options, &self.regions)
    }

    #[inline(always)]
    pub fn restore(&mut self, mark: Mark) {
        mark.restore(&mut self.options, &mut self.regions);
    }

    /// Whether a region is worth a test for mirror play, at some depth, and passes it.
    #[inline(always)]
    pub fn is_mirrored(&self, region: &Region, depth: usize) -> Result<bool> {
        // Further down, few positions are symmetric, and a small one is soon searched.
        const DEEPEST: usize = 2;
        const SMALLEST: usize = 24;
        if depth > DEEPEST {
            return Ok(false);
        }
        let (rules, state) = (self.rules(region.rules), self.in_place(region));
        let is_worth_it = rules.size(state) >= SMALLEST || self.engine.algorithm().only_searches();
        Ok(is_worth_it && rules.is_mirrored(self.engine, state)?)
    }

    /// A loopfree game and its negative add up to 0, since the second player wins by copying each
    /// move in the other.
    #[inline(always)]
    pub fn cancel(&self, first: &Region, second: &Region) -> bool {
        let sign = |region: &Region| region.is_negated ^ region.is_subtracted;
        first.rules == second.rules
            && are_equal(self.representative(first), self.representative(second))
            && {
                let properties = self.profile(first.rules).properties;
                properties.is_loopfree && (properties.is_impartial || sign(first) != sign(second))
            }
    }

    #[inline(always)]
    pub fn size(&self, region: &Region) -> usize {
        self.rules(region.rules).size(self.in_place(region))
    }

    #[inline(always)]
    pub fn list_patterns(&self, region: &Region, patterns: &mut Patterns) {
        patterns.clear();
        self.rules(region.rules).patterns(self.in_place(region), patterns);
    }

    /// Drops a line of play that was cut short.
    #[inline]
    pub fn clear(&mut self) {
        self.restore(Mark::default());
        if !self.line.is_empty() {
            self.line.clear();
        }
    }

    /// Puts a region's options in `self.options.listed`.
    #[inline(always)]
    pub fn list_options(&mut self, region: &Region, player: Player) -> Result<()> {
        let (met, state) =
            (&mut self.met[region.rules as usize], self.regions.state(region.in_place));
        met.values.catch_up();
        self.options.listed.clear();
        met.handle.rules().options(self.engine, state, player, &mut self.options)?;
        self.options.check_length()?;
        self.store.budget.charge(1 + self.options.listed.len())
    }

    /// Adds the regions of an option under some rules, and gives the value that stands beside them.
    #[inline(always)]
    pub fn split(&mut self, rules: u32, successor: Successor) -> Result<Game> {
        match successor {
            Successor::State(state, value) => {
                self.regions.rules = rules;
                let handle = &self.met[rules as usize].handle;
                handle.rules().split(self.engine, self.options.state(state), &mut self.regions)?;
                self.regions.check_length().map(|()| value)
            }
            Successor::States(states) => {
                self.regions.rules = rules;
                let rules = self.met[rules as usize].handle.rules();
                for state in self.options.states(states) {
                    rules.split(self.engine, state, &mut self.regions)?;
                }
                self.regions.check_length().map(|()| Game::ZERO)
            }
            Successor::Sum(place) => self.split_position(&self.options.sum(place).clone(), false),
        }
    }

    #[inline]
    pub fn split_state(&mut self, handle: &RulesHandle, state: &[u64]) -> Result<()> {
        self.regions.rules = self.meet(handle);
        self.met[self.regions.rules as usize].values.catch_up();
        handle.rules().split(self.engine, state, &mut self.regions)?;
        self.regions.check_length()
    }

    #[inline(never)]
    fn split_position(&mut self, position: &Position, is_subtracted: bool) -> Result<Game> {
        let (engine, store, mut total) = (self.engine, self.store, Game::ZERO);
        position.each_term(|term| {
            store.budget.poll()?;
            let value = match term {
                Position::Value(game) => store.negative_if(*game, is_subtracted)?,
                Position::Form(form) => {
                    self.split_position(&form.playable(engine)?, is_subtracted)?
                }
                Position::Component(component) => {
                    let (is_subtracted, first) =
                        (is_subtracted ^ component.is_negated, self.regions.list.len());
                    match component.rules().compiled(engine, component.state())? {
                        Some(compiled) => self.split_position(&compiled, is_subtracted)?,
                        None => {
                            self.split_state(component.handle(), component.state())?;
                            self.regions.list[first..]
                                .iter_mut()
                                .for_each(|region| region.is_subtracted = is_subtracted);
                            Game::ZERO
                        }
                    }
                }
                Position::Loopy(_) | Position::Sum(_) => return Err(cycle_error(engine, None)),
            };
            store.add(total, value).map(|sum| total = sum)
        })?;
        Ok(total)
    }

    #[inline(always)]
    pub fn fetch_value(&self, region: &Region) {
        self.met[region.rules as usize].values.fetch(self.representative(region));
    }

    /// The value of a region as it lies, if the table or a formula gives it.
    #[inline(always)]
    pub fn known_value(&self, region: &Region) -> Result<Option<Game>> {
        let met = &self.met[region.rules as usize];
        match met.values.get(self.representative(region)).and_then(|[id]| Game::from_id(id)) {
            Some(value) => self.store.negative_if(value, region.is_negated).map(Some),
            None if met.profile.formula == Formula::Never => Ok(None),
            None => self.formula(region),
        }
    }

    #[inline(never)]
    fn formula(&self, region: &Region) -> Result<Option<Game>> {
        with_stack(|| self.rules(region.rules).formula(self.engine, self.in_place(region)))
    }

    /// The value of a region from its rules' own table. Rules that decline are not asked again.
    pub fn tabulated_value(&mut self, region: &Region) -> Result<Option<Game>> {
        let (rules, state) = (self.rules(region.rules), self.in_place(region));
        let value = with_stack(|| rules.tabulated_value(self.engine, state))?;
        self.met[region.rules as usize].profile.is_tabulated = value.is_some();
        Ok(value)
    }

    pub fn set_value(&mut self, region: &Region, value: Game) -> Result<()> {
        self.store.budget.count_positions(1);
        let (value, state) = (
            self.store.negative_if(value, region.is_negated)?,
            self.regions.state(region.representative),
        );
        self.met[region.rules as usize].values.insert(&self.store.budget, state, [value.id()]);
        Ok(())
    }

    /// `question` tells apart the visits to one state that are no repetition.
    fn line_key(&self, region: &Region, question: u64) -> State {
        let mut key = State::from_slice(&[question << 30 ^ u64::from(region.rules)]);
        key.extend_from_slice(self.representative(region));
        key
    }

    /// Puts a region on the line of play, unless it is there already.
    pub fn visit(&mut self, region: &Region, question: u64) -> Result<()> {
        if self.line.insert(self.line_key(region, question)) {
            return Ok(());
        }
        Err(cycle_error(self.engine, Some(&self.position(region))))
    }

    pub fn leave(&mut self, region: &Region, question: u64) {
        self.line.remove(&self.line_key(region, question));
    }
}

#[inline(always)]
pub fn check_depth(depth: usize) -> Result<()> {
    size::check(depth, size::PLAY_DEPTH, "moves deep in one line of play; does the game end?")
}
