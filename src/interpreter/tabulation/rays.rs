//! Which entries occur along a ray of the array.
//!
//! A clause such as "take any number from one heap" leads to all the cells of a ray, and the next
//! position on that ray has the same followers and one more. So the set of entries on each ray is
//! kept, and a position reads only the cells that are new to it.

use hashbrown::HashMap;

use crate::limits::hash_of;

/// An entry with this bit is final.
pub const KNOWN: u32 = 1 << 31;
const RECENT_ENDS: usize = 1 << 14;
/// The sets may take this many bytes, or as many as the array.
const FREE_BYTES: usize = 1 << 20;

/// Evenly spaced cells.
#[derive(Clone, Copy)]
pub struct Segment {
    pub first: usize,
    pub step: isize,
    pub length: usize,
}

impl Segment {
    pub fn cell(self, place: usize) -> usize {
        self.first.wrapping_add_signed(self.step.wrapping_mul(place as isize))
    }

    fn reversed(self) -> Segment {
        Segment { first: self.cell(self.length - 1), step: -self.step, ..self }
    }

    fn ray(self) -> (usize, isize) {
        (self.first, self.step)
    }
}

#[derive(Clone, Default)]
struct Ray {
    /// A bit for each entry among its first `covered` cells.
    seen: Vec<u64>,
    covered: usize,
    last_length: usize,
}

#[derive(Clone, Default)]
pub struct Rays {
    kept: HashMap<(usize, isize), Ray>,
    /// Hashes of some rays that were met. One is kept only once it is met again.
    recent: Vec<u32>,
    pub bytes: usize,
}

impl Rays {
    /// Adds the entries of a segment to a set, which has room for them all. False if its ray is not
    /// kept, and `None` if an entry is not known.
    pub fn add_to(&mut self, set: &mut [u64], cells: &[u32], segment: Segment) -> Option<bool> {
        // Most games go down, so the lower end is the likelier to stay.
        let upward = if segment.step < 0 { segment.reversed() } else { segment };
        for segment in [upward, upward.reversed()] {
            if let Some(ray) = self.kept.get_mut(&segment.ray()) {
                self.bytes += 8 * (set.len() - ray.seen.len());
                ray.seen.resize(set.len(), 0);
                return ray.add_to(set, cells, segment).map(|()| true);
            }
        }
        self.meet(upward, size_of_val(cells));
        Some(false)
    }

    fn meet(&mut self, segment: Segment, array_bytes: usize) {
        if self.bytes > FREE_BYTES.max(array_bytes) {
            *self = Rays::default();
        }
        self.recent.resize(RECENT_ENDS, 0);
        for ray in [segment.ray(), segment.reversed().ray()] {
            let hash = hash_of(&ray);
            let slot = &mut self.recent[(hash >> 32) as usize % RECENT_ENDS];
            if std::mem::replace(slot, hash as u32) == hash as u32 {
                self.bytes += 2 * size_of::<((usize, isize), Ray)>();
                self.kept.insert(ray, Ray::default());
                return;
            }
        }
    }
}

impl Ray {
    #[inline(always)]
    fn add_to(&mut self, set: &mut [u64], cells: &[u32], segment: Segment) -> Option<()> {
        let (length, mut covered) = (segment.length, self.covered);
        let end = if length < covered {
            // It stops short, so that it also serves the next few if they go on shrinking.
            self.seen.fill(0);
            covered = 0;
            length.saturating_sub(2 * length.isqrt())
        } else if length > self.last_length {
            length
        } else {
            covered
        };
        // After a scan that fails, nothing of the set can be trusted.
        (self.covered, self.last_length) = (usize::MAX, length);
        scan(&mut self.seen, cells, segment, covered..end)?;
        self.covered = end;
        set.iter_mut().zip(&self.seen).for_each(|(word, seen)| *word |= seen);
        scan(set, cells, segment, end..length)
    }
}

#[inline(always)]
fn scan(
    set: &mut [u64],
    cells: &[u32],
    segment: Segment,
    places: std::ops::Range<usize>,
) -> Option<()> {
    for place in places {
        let value = cells[segment.cell(place)].checked_sub(KNOWN)? as usize;
        set[value / 64] |= 1 << (value % 64);
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_segment_gives_its_own_entries_whatever_was_asked_before() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut cells: Vec<u32> = (0..900).map(|_| KNOWN | random.u32(..256)).collect();
        cells[600] = 0;
        let (mut rays, mut missed) = (Rays::default(), 0);
        for _ in 0..5000 {
            let (first, step) = [(0, 1), (0, 3), (899, -2), (7, 2), (5, 0)][random.usize(..5)];
            let segment = Segment { first, step, length: random.usize(1..300) };
            let (mut found, mut expected) = ([0; 4], [0; 4]);
            let is_whole = scan(&mut expected, &cells, segment, 0..segment.length);
            let asked = if random.bool() { segment } else { segment.reversed() };
            match rays.add_to(&mut found, &cells, asked) {
                Some(true) => assert_eq!((is_whole, found), (Some(()), expected)),
                Some(false) => missed += 1,
                None => assert_eq!(is_whole, None),
            }
        }
        assert!(missed < 50);
    }
}
