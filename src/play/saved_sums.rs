//! Sums in a checkpoint. A term's number holds for one run, so it is saved as its rules and state.

use super::tree::{Sum, Term, Tree};
use crate::limits::{digest_of_bytes, sort_by_key};
use crate::search::{Engine, Position, RulesHandle, State};

/// The rules of the terms of a sum, in the order of their identities. A follower can be saved if
/// it has terms of no other rules.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Families(Vec<(u64, RulesHandle)>);

/// The word before the state of a term.
#[derive(Debug, PartialEq)]
struct Heading {
    family: usize,
    is_negated: bool,
    length: usize,
}

impl Heading {
    fn to_word(&self) -> u64 {
        (self.length as u64) << 32 | (self.family as u64) << 1 | u64::from(self.is_negated)
    }

    fn from_word(word: u64) -> Heading {
        Heading {
            family: word as u32 as usize / 2,
            is_negated: word % 2 == 1,
            length: (word >> 32) as usize,
        }
    }
}

impl Families {
    pub fn of(engine: &Engine, tree: &Tree, sum: &[Term]) -> Families {
        let components = sum.iter().filter_map(|&term| tree.region(term).component());
        let handles = indexmap::IndexSet::<_>::from_iter(components.map(|own| own.handle()));
        let identified = |handle: &RulesHandle| {
            let of_nim = handle.profile().is_nim.then(|| digest_of_bytes(b"Nim"));
            Some((of_nim.or_else(|| handle.rules().identity(engine))?, handle.clone()))
        };
        let mut families: Vec<_> = handles.into_iter().filter_map(identified).collect();
        sort_by_key(&mut families, |family| family.0);
        Families(families)
    }

    pub fn identities(&self) -> impl Iterator<Item = u64> {
        self.0.iter().map(|family| family.0)
    }

    pub fn export(&self, tree: &Tree, terms: impl Iterator<Item = Term>) -> Option<State> {
        let mut words = State::new();
        for term in terms {
            let own = tree.region(term).component()?;
            let family = self.0.iter().position(|family| family.1 == *own.handle())?;
            let state = own.rules().export(own.state()).filter(|state| **state == *own.state())?;
            let heading = Heading { family, is_negated: term.is_negated(), length: state.len() };
            words.push(heading.to_word());
            words.extend_from_slice(&state);
        }
        Some(words)
    }

    pub fn import(&self, engine: &Engine, tree: &Tree, mut words: &[u64]) -> Option<Sum> {
        let mut sum = Sum::new();
        while let Some(&word) = words.split_off_first() {
            let Heading { family, is_negated, length } = Heading::from_word(word);
            let state = State::from_slice(words.split_off(..length)?);
            let region: Position = self.0.get(family)?.1.position(state);
            sum.push(tree.term(engine, &region).ok()?.negative_if(is_negated));
        }
        sum.sort_unstable();
        Some(sum)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_reads_back() {
        for is_negated in [false, true] {
            let heading = Heading { family: 70_000, is_negated, length: 3 };
            assert_eq!(Heading::from_word(heading.to_word()), heading);
        }
    }
}
