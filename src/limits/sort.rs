//! Stable sorts whose comparisons can fail, which those of the standard library cannot, and the runs
//! in what is sorted.

use std::cmp::Ordering;

use smallvec::SmallVec;

use crate::error::Result;

/// On an error the items are as they were.
pub fn try_sort_by<T>(
    items: &mut [T],
    mut order: impl FnMut(&T, &T) -> Result<Ordering>,
) -> Result<()> {
    if items.len() > 1 {
        let sources =
            sorted_places(items.len(), &mut |first, second| order(&items[first], &items[second]))?;
        permute(items, sources);
    }
    Ok(())
}

/// Each key is made once.
pub fn try_sort_by_key<T, K: Ord>(items: &mut [T], key: impl FnMut(&T) -> Result<K>) -> Result<()> {
    const FEW: usize = 4;
    let mut keys: SmallVec<[K; FEW]> = SmallVec::new();
    for key in items.iter().map(key) {
        keys.push(key?);
    }
    if items.len() > FEW {
        let order = &mut |first: usize, second: usize| Ok(keys[first].cmp(&keys[second]));
        permute(items, sorted_places(keys.len(), order)?);
        return Ok(());
    }
    // An insertion sort, which allocates nothing.
    for end in 1..keys.len() {
        for place in (0..end).rev() {
            if keys[place] <= keys[place + 1] {
                break;
            }
            keys.swap(place, place + 1);
            items.swap(place, place + 1);
        }
    }
    Ok(())
}

/// For where speed matters little. Each use of a standard sort compiles a large copy of it.
pub fn sort_by<T>(items: &mut [T], mut order: impl FnMut(&T, &T) -> Ordering) {
    try_sort_by(items, |first, second| Ok(order(first, second))).expect("the order cannot fail");
}

/// As [`sort_by`].
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    try_sort_by_key(items, |item| Ok(key(item))).expect("the key cannot fail");
}

/// A merge sort of the places below `count`.
fn sorted_places(
    count: usize,
    order: &mut dyn FnMut(usize, usize) -> Result<Ordering>,
) -> Result<Vec<usize>> {
    let (mut places, mut merged): (Vec<usize>, _) =
        ((0..count).collect(), Vec::with_capacity(count));
    let mut run = 1;
    while run < count {
        for pair in places.chunks(2 * run) {
            let (mut early, mut late) = pair.split_at(run.min(pair.len()));
            let is_in_order = late.is_empty() || order(early[early.len() - 1], late[0])?.is_le();
            while !is_in_order && !early.is_empty() && !late.is_empty() {
                let least = if order(early[0], late[0])?.is_le() { &mut early } else { &mut late };
                merged.extend(least.split_off_first());
            }
            merged.extend(early.iter().chain(late));
        }
        std::mem::swap(&mut places, &mut merged);
        merged.clear();
        run *= 2;
    }
    Ok(places)
}

/// Brings the item at `sources[place]` to each place, one cycle at a time.
fn permute<T>(items: &mut [T], mut sources: Vec<usize>) {
    for start in 0..items.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start || source == place {
                break;
            }
            items.swap(place, source);
            place = source;
        }
    }
}

/// The first place of each run of equal items.
pub fn distinct_places<T: PartialEq>(sorted: &[T]) -> impl Iterator<Item = usize> {
    (0..sorted.len()).filter(|&place| place == 0 || sorted[place - 1] != sorted[place])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_stable_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..70 {
            let mut items: Vec<(u8, usize)> =
                (0..length).map(|place| (random.u8(..9), place)).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            let mut by_key = items.clone();
            try_sort_by_key(&mut by_key, |item| Ok(item.0)).unwrap();
            sort_by(&mut items, |first, second| first.0.cmp(&second.0));
            assert_eq!([&items, &by_key], [&expected; 2]);
        }
    }
}
