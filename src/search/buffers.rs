//! The flat, reused buffers into which rules write, so that a position on a line of play allocates
//! nothing.

use smallvec::SmallVec;

use crate::error::Result;
use crate::game::{GOLDEN_RATIO, Game};
use crate::limits::size;

/// One position of some rules, in machine words. Equal states must have the same options.
pub type State = SmallVec<[u64; 4]>;

/// Where a state lies in a buffer.
#[derive(Clone, Copy)]
pub struct Stretch {
    start: u32,
    end: u32,
}

impl Stretch {
    #[inline(always)]
    fn of(self, words: &[u64]) -> &[u64] {
        &words[self.start as usize..self.end as usize]
    }
}

/// After rules have written to a buffer, and before it is read.
#[inline(always)]
fn check_length(words: &[u64]) -> Result<()> {
    size::check(words.len(), u32::MAX as usize, "words in the positions on one line of play")
}

#[inline(always)]
fn append(words: &mut Vec<u64>, state: impl IntoIterator<Item = u64>) -> Stretch {
    let start = words.len();
    for word in state {
        words.push(word);
    }
    Stretch { start: start as u32, end: words.len() as u32 }
}

/// Where a move leads.
#[derive(Clone, Copy)]
pub enum Successor {
    /// To a state of the same rules, with a value added.
    State(Stretch, Game),
    /// To a sum of several states of the same rules, each after its length.
    States(Stretch),
    /// To any other game, by its place in the buffer.
    Sum(u32),
}

/// Options, which are states or else sums of type `S`.
pub struct Options<S> {
    words: Vec<u64>,
    sums: Vec<S>,
    /// The options of the latest position, for the engine to take.
    pub(super) listed: Vec<Successor>,
    may_prune: bool,
}

impl<S> Options<S> {
    pub fn new(may_prune: bool) -> Self {
        Options { words: Vec::new(), sums: Vec::new(), listed: Vec::new(), may_prune }
    }

    /// Whether only the value in normal play matters, so that a dominated option may be left out.
    #[inline(always)]
    pub fn may_prune(&self) -> bool {
        self.may_prune
    }

    #[inline(always)]
    pub fn push(&mut self, state: impl IntoIterator<Item = u64>) {
        self.push_beside(state, Game::ZERO);
    }

    /// Adds the sum of a state and a value.
    #[inline(always)]
    pub fn push_beside(&mut self, state: impl IntoIterator<Item = u64>, value: Game) {
        self.listed.push(Successor::State(append(&mut self.words, state), value));
    }

    /// Adds a sum of states, each of which comes after its length.
    pub fn push_states(&mut self, terms: &[u64]) {
        match terms.split_first() {
            Some((&length, only)) if length as usize == only.len() => {
                self.push(only.iter().copied())
            }
            _ => {
                self.listed.push(Successor::States(append(&mut self.words, terms.iter().copied())))
            }
        }
    }

    pub fn push_sum(&mut self, sum: S) -> Result<()> {
        self.listed.push(Successor::Sum(self.sums.len() as u32));
        self.sums.push(sum);
        size::check(self.sums.len(), u32::MAX as usize, "sums on one line of play")?;
        self.check_count()
    }

    /// For rules whose number of options has no bound of its own.
    pub fn check_count(&self) -> Result<()> {
        size::check(
            self.listed.len(),
            if self.may_prune { size::ITEMS } else { size::OPTIONS },
            "options",
        )
    }

    #[inline(always)]
    pub(super) fn state(&self, stretch: Stretch) -> &[u64] {
        stretch.of(&self.words)
    }

    #[inline(always)]
    pub(super) fn check_length(&self) -> Result<()> {
        check_length(&self.words)
    }

    pub(super) fn states(&self, stretch: Stretch) -> impl Iterator<Item = &[u64]> {
        let mut rest = self.state(stretch);
        std::iter::from_fn(move || {
            let length = *rest.split_off_first()? as usize;
            rest.split_off(..length)
        })
    }

    pub(super) fn sum(&self, place: u32) -> &S {
        &self.sums[place as usize]
    }
}

/// An independent part of a position.
#[derive(Clone, Copy)]
pub struct Region {
    /// Play goes on from this, so that a position met twice looks the same both times.
    pub in_place: Stretch,
    /// The one state that stands for all its images under symmetry.
    pub representative: Stretch,
    /// Whether the representative is its negative.
    pub is_negated: bool,
    /// Whether it counts against the sum that it is part of.
    pub(super) is_subtracted: bool,
    /// Which of a workspace's rules it belongs to.
    pub(super) rules: u32,
}

#[derive(Default)]
pub struct Regions {
    words: Vec<u64>,
    pub(super) list: Vec<Region>,
    /// The rules that are being asked.
    pub(super) rules: u32,
    /// Whether each of their chain of narrower rules has the next number.
    pub(super) may_narrow: bool,
}

impl Regions {
    #[inline(always)]
    pub fn may_narrow(&self) -> bool {
        self.may_narrow
    }

    /// Has `split` add regions on behalf of the narrower rules, where that is allowed.
    #[inline(always)]
    pub fn narrowed<T>(&mut self, split: impl FnOnce(&mut Regions) -> T) -> T {
        self.rules += 1;
        let result = split(self);
        self.rules -= 1;
        result
    }

    /// Adds a region that is its own representative.
    #[inline(always)]
    pub fn push(&mut self, state: impl IntoIterator<Item = u64>) {
        let state = append(&mut self.words, state);
        self.add(state, state, false);
    }

    #[inline(always)]
    pub fn push_image(
        &mut self,
        in_place: impl IntoIterator<Item = u64>,
        representative: impl IntoIterator<Item = u64>,
        is_negated: bool,
    ) {
        let (in_place, representative) =
            (append(&mut self.words, in_place), append(&mut self.words, representative));
        self.add(in_place, representative, is_negated);
    }

    #[inline(always)]
    fn add(&mut self, in_place: Stretch, representative: Stretch, is_negated: bool) {
        self.list.push(Region {
            in_place,
            representative,
            is_negated,
            is_subtracted: false,
            rules: self.rules,
        });
    }

    #[inline(always)]
    pub(super) fn state(&self, stretch: Stretch) -> &[u64] {
        stretch.of(&self.words)
    }

    #[inline(always)]
    pub(super) fn check_length(&self) -> Result<()> {
        check_length(&self.words)
    }

    /// Drops what was added since `mark`, but for one region.
    pub(super) fn keep_only<S>(&mut self, options: &mut Options<S>, mark: Mark, region: Region) {
        let [in_place, representative] =
            [region.in_place, region.representative].map(|state| self.state(state).to_vec());
        mark.restore(options, self);
        let (in_place, representative) =
            (append(&mut self.words, in_place), append(&mut self.words, representative));
        self.list.push(Region { in_place, representative, ..region });
    }

    /// The representative of each region, and whether it is the region's negative.
    pub fn representatives(&self) -> impl Iterator<Item = (&[u64], bool)> {
        self.list.iter().map(|region| (self.state(region.representative), region.is_negated))
    }

    /// Each region as it lies.
    pub fn in_place(&self) -> impl Iterator<Item = &[u64]> {
        self.list.iter().map(|region| self.state(region.in_place))
    }
}

/// The hashes of the small patterns in a state. Some are lost if there are too many.
pub struct Patterns {
    hashes: [u16; Patterns::MOST],
    count: usize,
}

impl Default for Patterns {
    fn default() -> Self {
        Patterns { hashes: [0; Patterns::MOST], count: 0 }
    }
}

impl Patterns {
    const MOST: usize = 256;

    #[inline(always)]
    pub fn extend(&mut self, patterns: impl Iterator<Item = u64>) {
        let mut count = self.count;
        for pattern in patterns {
            let hash = pattern.wrapping_mul(GOLDEN_RATIO) >> (u64::BITS - u16::BITS);
            self.hashes[count % Patterns::MOST] = hash as u16;
            count += 1;
        }
        self.count = count.min(Patterns::MOST);
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.count = 0;
    }

    #[inline(always)]
    pub fn all(&self) -> &[u16] {
        &self.hashes[..self.count]
    }
}

/// How full the two buffers were.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    option_words: usize,
    sums: usize,
    region_words: usize,
    pub regions: usize,
}

impl Mark {
    #[inline(always)]
    pub fn of<S>(options: &Options<S>, regions: &Regions) -> Mark {
        Mark {
            option_words: options.words.len(),
            sums: options.sums.len(),
            region_words: regions.words.len(),
            regions: regions.list.len(),
        }
    }

    /// Drops all that was added since.
    #[inline(always)]
    pub fn restore<S>(self, options: &mut Options<S>, regions: &mut Regions) {
        options.words.truncate(self.option_words);
        options.sums.truncate(self.sums);
        regions.words.truncate(self.region_words);
        regions.list.truncate(self.regions);
    }
}

/// As `==`, which would call out of line for the word or two that most states have.
#[inline(always)]
pub fn are_equal(first: &[u64], second: &[u64]) -> bool {
    first.len() == second.len() && (0..first.len()).all(|place| first[place] == second[place])
}

#[inline(always)]
pub fn hash_words(words: impl IntoIterator<Item = u64>) -> u64 {
    let mix = |hash: u64, word: u64| {
        let product = u128::from(hash ^ word) * u128::from(GOLDEN_RATIO);
        product as u64 ^ (product >> 64) as u64
    };
    let mut hash = 0x243F_6A88_85A3_08D3;
    for word in words {
        hash = mix(hash, word);
    }
    hash.wrapping_mul(0xD6E8_FEB8_6659_FD93)
}
