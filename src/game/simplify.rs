//! From options to a canonical form: drop the dominated, bypass the reversible.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::Player::{Left, Right};
use super::cut::Cut;
use super::order::leq_by_cuts;
use super::{Game, PerPlayer, Player, Store};
use crate::error::{Result, TrySearch};
use crate::limits::with_stack;

type Side = SmallVec<[Game; 12]>;

/// A game under construction. No option dominates another.
pub struct Draft<'a> {
    store: &'a Store,
    options: PerPlayer<Side>,
    /// The cuts that the game has unless it is a number: each player's best of the opponent's
    /// cuts.
    cuts: PerPlayer<Cut>,
}

impl<'a> Draft<'a> {
    #[inline]
    pub fn new(store: &'a Store) -> Draft<'a> {
        Draft {
            store,
            options: PerPlayer::default(),
            cuts: PerPlayer::from_fn(Cut::without_options),
        }
    }

    /// Gives `player` another option, unless it is dominated; it pushes out those that it
    /// dominates.
    #[inline(always)]
    pub fn add(&mut self, player: Player, option: Game) -> Result<()> {
        self.add_against(player, option, &mut self.options[player].len())
    }

    /// The same for several options of which none dominates another, so they are not compared.
    #[inline(always)]
    pub(super) fn add_antichain(
        &mut self,
        player: Player,
        options: impl Iterator<Item = Result<Game>>,
    ) -> Result<()> {
        let mut rivals = self.options[player].len();
        for option in options {
            self.add_against(player, option?, &mut rivals)?;
        }
        Ok(())
    }

    /// Compares it only with her first `rivals` options, and keeps that count.
    #[inline(always)]
    fn add_against(&mut self, player: Player, option: Game, rivals: &mut usize) -> Result<()> {
        let store = self.store;
        let cuts = store.node(option).cuts();
        let side = &mut self.options[player];
        let (low, high) = player.ascending(cuts[player], self.cuts[player]);
        if low < high || side.contains(&option) {
            return Ok(());
        }
        // An option that dominates one of an antichain is dominated by none, so one pass does both.
        let (mut index, mut has_won) = (0, false);
        while index < *rivals {
            let other = side[index];
            if !has_won && store.leq_with_cuts(option, cuts, other, player)? {
                return Ok(());
            }
            if store.leq_with_cuts(option, cuts, other, player.opponent())? {
                *rivals -= 1;
                side[index] = side[*rivals];
                side.swap_remove(*rivals);
                has_won = true;
            } else {
                index += 1;
            }
        }
        side.push(option);
        self.cuts[player] = self.cuts[player].better(cuts[player.opponent()], player);
        Ok(())
    }

    /// It takes the draft where it lies, as moving one that was just written stalls the processor.
    pub fn finish(&mut self) -> Result<Game> {
        let store = self.store;
        store.budget.poll()?;
        if let Some(number) = self.as_number()? {
            return Ok(number);
        }
        let mut known = Known::default();
        loop {
            self.options.0.iter_mut().for_each(|side| side.sort_unstable());
            let options = [&self.options[Left][..], &self.options[Right][..]];
            if let Some(game) = store.find(options) {
                return Ok(game);
            }
            if self.cuts[Left].0.abs_diff(self.cuts[Right].0) <= 2
                && let Some(game) = store.recognise_compact(options)
            {
                store.list_compact_options(game)?;
                return Ok(game);
            }
            match self.bypassed(&mut known)? {
                Some(simpler) => *self = simpler,
                None => return store.intern(options, self.cuts),
            }
        }
    }

    /// The simplicity theorem: if any number lies between the options, the game is the simplest of
    /// them.
    #[inline]
    fn as_number(&self) -> Result<Option<Game>> {
        let (low, high) = (self.cuts[Left], self.cuts[Right]);
        if low > high || (low == high && low.is_exact()) {
            return Ok(None);
        }
        match low.simplest_point_below(high) {
            Some(point) => Ok(Some(self.store.number_at(point))),
            None => self.store.number_between([&self.options[Left], &self.options[Right]]),
        }
    }

    /// The same game with its reversible options bypassed, if it has any.
    fn bypassed(&self, known: &mut Known) -> Result<Option<Draft<'a>>> {
        let mut reversals: SmallVec<[(Player, Game, Game); 8]> = SmallVec::new();
        for player in Player::BOTH {
            for &option in &self.options[player] {
                reversals.extend(
                    self.reversing_reply(player, option, known)?
                        .map(|reply| (player, option, reply)),
                );
            }
        }
        if reversals.is_empty() {
            return Ok(None);
        }
        let mut simpler =
            Draft { store: self.store, options: self.options.clone(), cuts: self.cuts };
        for &(player, option, _) in &reversals {
            simpler.options[player].retain(|other| *other != option);
        }
        // The value stays, and so do its cuts, but until the new options are in they prove no
        // domination.
        simpler.cuts = PerPlayer::from_fn(Cut::without_options);
        for (player, _, reply) in reversals {
            simpler.add_antichain(player, self.store.options(reply, player)?.map(Ok))?;
        }
        simpler.cuts = self.cuts;
        Ok(Some(simpler))
    }

    /// Whether `option` is reversible for `player`, and through which reply.
    ///
    /// A reply at least as good for the opponent as the game itself would be played at once, so the
    /// option may be replaced by `player`'s options from that reply. A number that could be
    /// reversed would already have been dominated.
    #[inline]
    fn reversing_reply(
        &self,
        player: Player,
        option: Game,
        known: &mut Known,
    ) -> Result<Option<Game>> {
        if self.store.is_number(option) {
            return Ok(None);
        }
        self.store
            .options(option, player.opponent())?
            .find_ok(|&reply| self.is_at_least(player, reply, known))
    }

    /// Whether the draft, which is not a number, is at least as good as `game` for `player`.
    #[inline]
    fn is_at_least(&self, player: Player, game: Game, known: &mut Known) -> Result<bool> {
        let (low, high) = player.ascending(self.store.node(game).cuts(), self.cuts);
        leq_by_cuts(low, high).map_or_else(|| self.is_at_least_by_options(player, game, known), Ok)
    }

    fn is_at_least_by_options(
        &self,
        player: Player,
        game: Game,
        known: &mut Known,
    ) -> Result<bool> {
        let store = self.store;
        let opponent = player.opponent();
        if self.options[opponent]
            .iter()
            .any_ok(|&option| store.is_no_better(player, option, game))?
        {
            return Ok(false);
        }
        if store.is_number(game) {
            return Ok(true);
        }
        if let Some(answer) = known.get(player, game) {
            return Ok(answer);
        }
        store.budget.poll()?;
        let mut options = store.options(game, player)?;
        let answer = !with_stack(|| {
            options.by_ref().any_ok(|option| self.is_at_least(opponent, option, known))
        })?;
        known.set(player, game, answer);
        Ok(answer)
    }
}

/// Comparisons with one draft. Most drafts need few, so the table starts only after a while.
#[derive(Default)]
struct Known {
    asked: usize,
    answers: Option<HashMap<(Player, Game), bool>>,
}

impl Known {
    const WORTH_A_TABLE: usize = 256;

    fn get(&mut self, player: Player, game: Game) -> Option<bool> {
        self.asked += 1;
        self.answers.as_ref()?.get(&(player, game)).copied()
    }

    fn set(&mut self, player: Player, game: Game, answer: bool) {
        if self.asked > Known::WORTH_A_TABLE {
            self.answers.get_or_insert_default().insert((player, game), answer);
        }
    }
}

impl Store {
    /// The value of `{left | right}`.
    pub fn game(
        &self,
        left: impl IntoIterator<Item = Game>,
        right: impl IntoIterator<Item = Game>,
    ) -> Result<Game> {
        let mut draft = Draft::new(self);
        let right = right.into_iter().map(|option| (Right, option));
        for (player, option) in left.into_iter().map(|option| (Left, option)).chain(right) {
            self.budget.poll()?;
            draft.add(player, option)?;
        }
        draft.finish()
    }

    pub fn game_of(&self, options: &PerPlayer<Vec<Game>>) -> Result<Game> {
        self.game(options[Left].iter().copied(), options[Right].iter().copied())
    }

    /// The game whose options are the images of those of `game`, which are those of the opponent if
    /// `swaps`. The map must keep a game canonical and not compact, as nothing is compared.
    #[inline]
    pub(super) fn carry_over(
        &self,
        game: Game,
        swaps: bool,
        image: impl Fn(Game) -> Result<Game>,
    ) -> Result<Game> {
        self.budget.poll()?;
        let mut sides = PerPlayer::<Side>::default();
        for player in Player::BOTH {
            for option in self.options(game, player.swapped_if(swaps))? {
                sides[player].push(image(option)?);
            }
            sides[player].sort_unstable();
        }
        let cuts = PerPlayer::from_fn(|player| {
            let replies =
                sides[player].iter().map(|&option| self.node(option).cuts()[player.opponent()]);
            replies.fold(Cut::without_options(player), |best, cut| best.better(cut, player))
        });
        self.intern([&sides[Left], &sides[Right]], cuts)
    }
}
