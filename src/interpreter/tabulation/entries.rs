//! What a table's entries mean, and how a position's entry follows from those of its options.

use super::mex::{IGNORED, Mex};
use super::table::KNOWN;
use crate::error::Result;
use crate::game::{Draft, Game, PerPlayer, Player, Store};
use crate::search::RecentSums;

/// A larger star among the options is handled as a game.
pub const LARGEST_STAR: u32 = 1 << 22;

/// The number of entries that there can be in a table of winners.
pub const WINNERS: u32 = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Meaning {
    /// A Grundy value.
    Nimber,
    /// The id of a value.
    Value,
    /// A bit for each player who wins when she starts.
    Winners { is_misere: bool },
}

impl Meaning {
    /// In the order of their numbers in a checkpoint.
    pub const ALL: [Meaning; 4] = [
        Meaning::Nimber,
        Meaning::Value,
        Meaning::Winners { is_misere: false },
        Meaning::Winners { is_misere: true },
    ];
}

pub fn bit(player: Player) -> u32 {
    1 << player as u32
}

pub fn game(entry: u32) -> Game {
    Game::from_id(entry & !KNOWN).unwrap_or(Game::ZERO)
}

/// Collects the options of one position. An entry that it is given or gives may lack the `KNOWN`
/// bit.
pub struct Tally<'a> {
    pub meaning: Meaning,
    pub store: &'a Store,
    pub movers: &'static [Player],
    pub mex: &'a mut Mex,
    sums: &'a mut RecentSums,
    draft: Option<Draft<'a>>,
    /// Whether each player has a move, and one that wins.
    can_move: PerPlayer<bool>,
    can_win: PerPlayer<bool>,
}

impl<'a> Tally<'a> {
    pub fn new(
        meaning: Meaning,
        store: &'a Store,
        mex: &'a mut Mex,
        sums: &'a mut RecentSums,
    ) -> Self {
        mex.make_room_for(0);
        let (can_move, can_win) = Default::default();
        Tally { meaning, store, movers: &Player::BOTH, mex, sums, draft: None, can_move, can_win }
    }

    #[inline(always)]
    pub fn start(&mut self) {
        match self.meaning {
            Meaning::Nimber => self.mex.start(),
            Meaning::Value => self.draft = Some(Draft::new(self.store)),
            Meaning::Winners { .. } => (self.can_move, self.can_win) = Default::default(),
        }
    }

    /// What stands for an option that has no entry yet. In a sum, any entry will do.
    #[inline(always)]
    pub fn placeholder(&self) -> u32 {
        if self.meaning == Meaning::Nimber { IGNORED } else { 0 }
    }

    /// `None` if a table of this meaning has no entry for it.
    pub fn entry_of(&mut self, game: Game) -> Option<u32> {
        match self.meaning {
            Meaning::Nimber => self.star(self.store.as_nimber(game)?.to_i64()?),
            Meaning::Value => Some(game.id()).filter(|&id| id < KNOWN),
            Meaning::Winners { .. } => None,
        }
    }

    pub fn star(&mut self, size: i64) -> Option<u32> {
        if self.meaning != Meaning::Nimber {
            return self.entry_of(self.store.nimber(size));
        }
        let size = u32::try_from(size).ok().filter(|&size| size <= LARGEST_STAR)?;
        self.mex.make_room_for(size);
        Some(size)
    }

    /// The entry 0 stands for the game 0 under every meaning that has sums.
    #[inline(always)]
    pub fn sum(&mut self, first: u32, second: u32) -> Result<u32> {
        match self.meaning {
            Meaning::Value => self.sum_of_values(first, second),
            _ => Ok(first ^ second),
        }
    }

    #[inline]
    fn sum_of_values(&mut self, first: u32, second: u32) -> Result<u32> {
        checked(self.sums.add(self.store, game(first), game(second))?)
    }

    pub fn multiple(&mut self, times: i64, entry: u32) -> Result<u32> {
        match self.meaning {
            Meaning::Value if times != 1 => {
                let signed = self.store.negative_if(game(entry), times < 0)?;
                checked(self.store.multiple(&times.abs().into(), signed)?)
            }
            _ => Ok(if times % 2 == 0 { 0 } else { entry }),
        }
    }

    #[inline(always)]
    pub fn add(&mut self, entries: impl Iterator<Item = u32> + Clone) -> Result<()> {
        if self.meaning == Meaning::Nimber {
            self.mex.add(entries);
            return Ok(());
        }
        self.add_partizan(entries)
    }

    /// Takes the options whose entries `fill` adds to a set. They must be Grundy values or winners.
    #[inline(always)]
    pub fn add_set<T>(&mut self, fill: impl FnOnce(&mut [u64]) -> Option<T>) -> Option<T> {
        if self.meaning == Meaning::Nimber {
            return fill(self.mex.set());
        }
        let mut set = [0];
        let result = fill(&mut set)?;
        self.add_partizan((0..WINNERS).filter(|entry| set[0] >> entry & 1 == 1)).ok()?;
        Some(result)
    }

    #[inline(always)]
    pub fn add_column(&mut self, entries: &[i32]) -> Result<()> {
        if self.meaning == Meaning::Nimber {
            self.mex.add_column(entries);
            return Ok(());
        }
        self.add_partizan(entries.iter().map(|&entry| entry as u32))
    }

    #[inline(never)]
    fn add_partizan(&mut self, entries: impl Iterator<Item = u32> + Clone) -> Result<()> {
        for &player in self.movers {
            if let Some(draft) = &mut self.draft {
                entries.clone().try_for_each(|entry| draft.add(player, game(entry)))?;
                continue;
            }
            let winners_of_all = entries.clone().fold(u32::MAX, |all, entry| all & entry);
            self.can_move[player] |= entries.clone().next().is_some();
            self.can_win[player] |= winners_of_all & bit(player.opponent()) == 0;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn finish(&mut self) -> Result<u32> {
        if let Meaning::Winners { is_misere } = self.meaning {
            let wins =
                |&player: &Player| self.can_win[player] || (is_misere && !self.can_move[player]);
            return Ok(Player::BOTH.into_iter().filter(wins).map(bit).sum());
        }
        if self.meaning == Meaning::Value {
            return checked(self.draft.take().map_or(Ok(Game::ZERO), |mut draft| draft.finish())?);
        }
        let value = self.mex.least_unseen() as u32;
        self.mex.make_room_for(value);
        Ok(value)
    }
}

fn checked(game: Game) -> Result<u32> {
    let id = game.id();
    crate::limits::size::check(
        id as usize,
        KNOWN as usize - 1,
        "words of values for a table to name",
    )
    .map(|()| id)
}
