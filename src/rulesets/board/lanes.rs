//! The analysis of a board in one word, for rules with few and short shapes: up to eight probes of
//! up to three cells and three letters, side by side for vector instructions.

use std::array;

use multiversion::multiversion;

use super::probe::Probe;
use crate::rulesets::bits::Bits;

const LANES: usize = 8;
const CELLS: usize = 3;
const CODES: usize = 4;
/// The number of different steps from one cell of a shape to its next.
pub const STEPS: usize = 2;

pub struct Lanes<B> {
    anchors: [B; LANES],
    /// By cell. Then by code, a full word in the lanes that test for that code there, or that
    /// write it; or by step, in those that arrive there by that step.
    distances: [[B; LANES]; CELLS],
    tests: [[[B; LANES]; CODES]; CELLS],
    gains: [[[B; LANES]; CODES]; CELLS],
    arrivals: [[[B; LANES]; STEPS]; CELLS],
    pub steps: [usize; STEPS],
    /// For each step, where it may begin, if the probes are all [`are_pairs`].
    pairs: Option<[B; STEPS]>,
    has_two_letters: bool,
}

pub struct Joins<B> {
    /// The cells that may take part.
    pub all: B,
    /// A region that has none of these has no move.
    pub matched: B,
    /// For each step, the cells that are joined to the cell so far back.
    pub joined: [B; STEPS],
}

/// Whether neighbours are joined wherever there is a move near them, so that no letter need be
/// followed. It is so if the shapes are pairs of the only letter, as in Cram, or pairs of the only
/// two, in which either can take the other's place, as in Clobber.
fn are_pairs<B: Bits>(probes: &[Probe<B>], codes: u8) -> bool {
    let has_twin = |probe: &Probe<B>, tests: [(u32, u32); 2], gain| {
        let is_twin =
            |other: &&Probe<B>| other.anchors == probe.anchors && other.tests[..] == tests;
        probes.iter().filter(is_twin).any(|twin| twin.gains.contains(&gain))
    };
    probes.iter().all(|probe| match (&probe.tests[..], codes) {
        ([(_, 1), (_, 1)], 2) => true,
        (&[(_, first), (step, second)], 3) if first * second == 2 => {
            [(1, 2), (2, 1)].into_iter().all(|(near, far)| {
                let tests = [(0, near), (step, far)];
                has_twin(probe, tests, (step, near)) && has_twin(probe, tests, (0, far))
            })
        }
        _ => false,
    })
}

impl<B: Bits> Lanes<B> {
    pub fn new(probes: &[Probe<B>], codes: u8, steps: &[usize]) -> Option<Box<Lanes<B>>> {
        let test = |lane: usize, cell: usize| {
            probes.get(lane).map_or((0, 0), |probe| probe.tests[cell.min(probe.tests.len() - 1)])
        };
        let mask = |has: &dyn Fn(usize) -> bool| {
            array::from_fn(|lane| {
                B::from_word(if lane < probes.len() && has(lane) { u64::MAX } else { 0 })
            })
        };
        let is_fit = probes.len() <= LANES
            && usize::from(codes) <= CODES
            && steps.len() <= STEPS
            && probes.iter().all(|probe| probe.tests.len() <= CELLS);
        let steps: [usize; STEPS] = array::from_fn(|index| steps.get(index).copied().unwrap_or(0));
        let starts = |step: usize| {
            let own = probes.iter().filter(|probe| probe.tests[1].0 as usize == step);
            own.fold(B::default(), |cells, probe| cells.or(&probe.anchors))
        };
        is_fit.then(|| {
            Box::new(Lanes {
                anchors: array::from_fn(|lane| {
                    probes.get(lane).map(|probe| probe.anchors.clone()).unwrap_or_default()
                }),
                distances: array::from_fn(|cell| {
                    array::from_fn(|lane| B::from_word(test(lane, cell).0.into()))
                }),
                tests: array::from_fn(|cell| {
                    array::from_fn(|code| mask(&|lane| test(lane, cell).1 == code as u32))
                }),
                gains: array::from_fn(|cell| {
                    array::from_fn(|code| {
                        mask(&|lane| {
                            probes[lane].gains.contains(&(test(lane, cell).0, code as u32))
                        })
                    })
                }),
                arrivals: array::from_fn(|cell| {
                    let step =
                        |lane| (test(lane, cell).0 - test(lane, cell.saturating_sub(1)).0) as usize;
                    steps.map(|wanted| mask(&|lane| step(lane) == wanted && wanted > 0))
                }),
                steps,
                pairs: are_pairs(probes, codes).then(|| steps.map(starts)),
                has_two_letters: codes == 3,
            })
        })
    }

    /// `possible` has every cell at place 0, and then those with each code.
    #[inline(always)]
    pub fn joins(&self, possible: &[B]) -> Joins<B> {
        let Some(starts) = &self.pairs else {
            let possible = array::from_fn(|code| possible.get(code).cloned().unwrap_or_default());
            let (all, joined) = settle(self, possible);
            return Joins { matched: all.clone(), all, joined };
        };
        let (cells, ones, [first, second]) = (&possible[0], &possible[1], self.steps);
        let joined = [
            cells.and(&starts[0]).up(first).and(cells),
            cells.and(&starts[1]).up(second).and(cells),
        ];
        let all = joined[0].or(&joined[0].down(first)).or(&joined[1]).or(&joined[1].down(second));
        let matched = if self.has_two_letters {
            joined[0]
                .and(&ones.xor(&ones.up(first)))
                .or(&joined[1].and(&ones.xor(&ones.up(second))))
        } else {
            all.clone()
        };
        Joins { all, matched, joined }
    }
}

/// Adds letters until no more can arise, with every probe tried at once in each round.
#[multiversion(targets("x86_64+avx512f+avx512vl", "x86_64+avx2", "aarch64+neon"))]
// Plain counted loops, as only those are unrolled and vectorised here.
#[allow(clippy::needless_range_loop)]
fn settle<B: Bits>(lanes: &Lanes<B>, mut possible: [B; CODES]) -> (B, [B; STEPS]) {
    let mut matched;
    loop {
        matched = lanes.anchors.clone();
        let mut gained = [B::default(), B::default(), B::default(), B::default()];
        for lane in 0..LANES {
            for cell in 0..CELLS {
                let mut letters = B::default();
                for code in 0..CODES {
                    letters = letters.or(&possible[code].and(&lanes.tests[cell][code][lane]));
                }
                matched[lane] =
                    matched[lane].and(&letters.down(lanes.distances[cell][lane].word(0) as usize));
            }
            for cell in 0..CELLS {
                let cells = matched[lane].up(lanes.distances[cell][lane].word(0) as usize);
                for code in 1..CODES {
                    gained[code] = gained[code].or(&cells.and(&lanes.gains[cell][code][lane]));
                }
            }
        }
        let mut fresh = B::default();
        for code in 1..CODES {
            fresh = fresh.or(&gained[code].without(&possible[code]));
            possible[code] = possible[code].or(&gained[code]);
        }
        if fresh.is_empty() {
            break;
        }
    }
    let (mut live, mut joined) = (B::default(), [B::default(), B::default()]);
    for lane in 0..LANES {
        live = live.or(&matched[lane]);
        for cell in 1..CELLS {
            let cells = matched[lane].up(lanes.distances[cell][lane].word(0) as usize);
            for step in 0..STEPS {
                joined[step] = joined[step].or(&cells.and(&lanes.arrivals[cell][step][lane]));
            }
        }
    }
    (live.or(&joined[0]).or(&joined[1]), joined)
}
