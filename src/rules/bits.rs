//! Sets of cells or vertices: a machine word where that is enough, and a big integer past it.

use std::hash::Hash;

use num_bigint::BigUint;

pub trait Bits: Clone + Default + From<u8> + Ord + Hash + Send + Sync + 'static {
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
    /// The members from `4 * index` to `4 * index + 3`, as a number below 16.
    fn nibble(&self, index: usize) -> usize;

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
        members.into_iter().fold(Self::default(), |set, member| set.or(&Self::single(member)))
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

    /// Calls `visit` on the flood from each member that no earlier flood reached.
    #[inline(always)]
    fn each_flood(self, grow: impl Fn(&Self) -> Self, mut visit: impl FnMut(Self)) {
        let mut rest = self;
        while !rest.is_empty() {
            let region = Self::single(rest.first()).flood(&grow);
            rest = rest.without(&region);
            visit(region);
        }
    }
}

macro_rules! bits {
    ($word:ty, $set:ident, $first:expr, $last:expr) => {
        impl Bits for $word {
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
            fn nibble(&self, index: usize) -> usize {
                usize::try_from(self.down(4 * index).and(&15_u8.into())).unwrap_or(0) % 16
            }
        }
    };
}

bits!(u64, set, set.trailing_zeros(), 63 - set.leading_zeros());
bits!(u128, set, set.trailing_zeros(), 127 - set.leading_zeros());
bits!(BigUint, set, set.trailing_zeros().unwrap_or(0), set.bits() - 1);
