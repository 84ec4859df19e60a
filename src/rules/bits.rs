//! Sets of cells or vertices: a machine word where that is enough, and a big integer past it.

use std::hash::Hash;

use num_bigint::BigUint;

pub trait Bits: Clone + Default + Ord + Hash + Send + Sync + 'static {
    /// How many members it can have, or 0 if there is no bound.
    const WIDTH: usize;

    /// The members of a word that fit.
    fn from_word(word: u64) -> Self;
    fn single(index: usize) -> Self;
    fn and(&self, other: &Self) -> Self;
    fn or(&self, other: &Self) -> Self;
    fn xor(&self, other: &Self) -> Self;
    /// Each member moved up by `places`, which is less than the width.
    fn up(&self, places: usize) -> Self;
    fn down(&self, places: usize) -> Self;
    fn is_empty(&self) -> bool;
    /// The least member of a set that has one.
    fn first(&self) -> usize;
    fn last(&self) -> usize;
    fn count(&self) -> usize;
    /// The members below 64.
    fn low_word(&self) -> u64;

    /// A choice with no branch, for conditions that cannot be predicted.
    #[inline(always)]
    fn select(condition: bool, if_so: &Self, if_not: &Self) -> Self {
        std::hint::select_unpredictable(condition, if_so.clone(), if_not.clone())
    }

    #[inline(always)]
    fn without(&self, other: &Self) -> Self {
        self.xor(&self.and(other))
    }

    #[inline(always)]
    fn meets(&self, other: &Self) -> bool {
        !self.and(other).is_empty()
    }

    #[inline(always)]
    fn members(&self) -> impl Iterator<Item = usize> {
        let mut rest = self.clone();
        std::iter::from_fn(move || {
            let first = (!rest.is_empty()).then(|| rest.first())?;
            rest = rest.xor(&Self::single(first));
            Some(first)
        })
    }

    fn of(members: impl IntoIterator<Item = usize>) -> Self {
        let mut words = Vec::new();
        for member in members {
            words.resize(words.len().max(member / 64 + 1), 0);
            words[member / 64] |= 1 << (member % 64);
        }
        words
            .into_iter()
            .enumerate()
            .fold(Self::default(), |set, (index, word)| set.or(&Self::from_word(word).up(64 * index)))
    }

    /// Everything that repeated use of `grow` reaches from this set.
    #[inline(always)]
    fn flood(self, grow: impl Fn(&Self) -> Self) -> Self {
        let mut reached = self;
        loop {
            let more = reached.or(&grow(&reached));
            if more == reached {
                return reached;
            }
            reached = more;
        }
    }

    /// Calls `visit` on the flood from each member that no earlier flood reached. No flood leaves the set.
    #[inline(always)]
    fn each_flood(self, grow: impl Fn(&Self) -> Self, mut visit: impl FnMut(Self)) {
        let mut rest = self;
        while !rest.is_empty() {
            let mut region = Self::single(rest.first());
            loop {
                let once = region.or(&grow(&region));
                region = once.or(&grow(&once));
                if (region == once) | (region == rest) {
                    break;
                }
            }
            rest = rest.without(&region);
            visit(region);
        }
    }

    /// As `each_flood`, where the members in `joined` are joined to the one before and to no other.
    #[inline(always)]
    fn each_run(self, joined: &Self, mut visit: impl FnMut(Self)) {
        let mut rest = self.clone();
        for last in self.without(&joined.down(1)).members() {
            let later = rest.down(last).down(1).up(1).up(last);
            visit(rest.xor(&later));
            rest = later;
        }
    }
}

macro_rules! bits {
    ($word:ty, $width:literal, $set:ident, $first:expr, $last:expr, $low:expr, $from:expr) => {
        impl Bits for $word {
            const WIDTH: usize = $width;

            #[inline(always)]
            fn from_word($set: u64) -> Self {
                $from
            }
            #[inline(always)]
            fn single(index: usize) -> Self {
                <$word>::from(1_u8) << index
            }
            #[inline(always)]
            fn and(&self, other: &Self) -> Self {
                self & other
            }
            #[inline(always)]
            fn or(&self, other: &Self) -> Self {
                self | other
            }
            #[inline(always)]
            fn xor(&self, other: &Self) -> Self {
                self ^ other
            }
            #[inline(always)]
            fn up(&self, places: usize) -> Self {
                self << places
            }
            #[inline(always)]
            fn down(&self, places: usize) -> Self {
                self >> places
            }
            #[inline(always)]
            fn is_empty(&self) -> bool {
                num_traits::Zero::is_zero(self)
            }
            #[inline(always)]
            fn first(&self) -> usize {
                let $set = self;
                $first as usize
            }
            #[inline(always)]
            fn last(&self) -> usize {
                let $set = self;
                $last as usize
            }
            #[inline(always)]
            fn count(&self) -> usize {
                self.count_ones() as usize
            }
            #[inline(always)]
            fn low_word(&self) -> u64 {
                let $set = self;
                $low
            }
        }
    };
}

bits!(u32, 32, set, set.trailing_zeros(), 31 - set.leading_zeros(), u64::from(*set), set as u32);
bits!(u64, 64, set, set.trailing_zeros(), 63 - set.leading_zeros(), *set, set);
bits!(u128, 128, set, set.trailing_zeros(), 127 - set.leading_zeros(), *set as u64, set.into());
bits!(
    BigUint,
    0,
    set,
    set.trailing_zeros().unwrap_or(0),
    set.bits() - 1,
    set.iter_u64_digits().next().unwrap_or(0),
    set.into()
);
