//! The value of any position, through its options. The stack is on the heap, so play may be long.

use std::sync::Arc;

use hashbrown::HashSet;

use super::{Component, Engine, Part, Position, cycle_error};
use crate::error::{Error, ErrorKind};
use crate::game::{Game, PerPlayer, Player, Store};
use crate::limits::{halt, size, with_stack};
use crate::number::mex;

/// The options of a position, laid out as the parts of each and then its end.
enum Step {
    Add(Part),
    Finish(Player, Game),
}

struct Visit {
    component: Arc<dyn Component>,
    /// In reverse, so that the next is last.
    steps: Vec<Step>,
    total: Game,
    options: PerPlayer<Vec<Game>>,
}

impl Engine {
    /// Halts with [`ErrorKind::Cycle`] if play can go on for ever.
    pub fn short_value(&self, position: &Position) -> Game {
        let value_of = |term: &Position| match term {
            Position::Part(part) => {
                self.store.negative_if(self.component_value(&part.component), part.is_negated)
            }
            _ => value_in(term),
        };
        if !matches!(position, Position::Sum(_)) {
            return value_of(position);
        }
        let mut total = Game::ZERO;
        position.each_term(&mut |term| {
            self.store.budget.poll();
            total = self.store.add(total, value_of(term));
        });
        total
    }

    fn known_value(&self, component: &Arc<dyn Component>) -> Option<Game> {
        with_stack(|| component.value(self)).or_else(|| self.values.get(component))
    }

    fn component_value(&self, root: &Arc<dyn Component>) -> Game {
        if let Some(value) = self.known_value(root) {
            return value;
        }
        let store = &self.store;
        let mut path = vec![self.visit(root)];
        let mut on_path: HashSet<Arc<dyn Component>> = HashSet::from_iter([root.clone()]);
        let mut returned = None;
        while let Some(visit) = path.last_mut() {
            store.budget.poll();
            match visit.steps.pop() {
                Some(Step::Add(part)) => {
                    match returned.take().or_else(|| self.known_value(&part.component)) {
                        Some(value) => {
                            visit.total = store.add(visit.total, store.negative_if(value, part.is_negated))
                        }
                        None if on_path.insert(part.component.clone()) => {
                            let next = self.visit(&part.component);
                            visit.steps.push(Step::Add(part));
                            path.push(next);
                            size::require(
                                path.len(),
                                size::PLAY_DEPTH,
                                "moves deep in one line of play; does the game end?",
                            );
                        }
                        None => halt(cycle_error(self, &*part.component)),
                    }
                }
                Some(Step::Finish(player, constant)) => {
                    let total = std::mem::replace(&mut visit.total, Game::ZERO);
                    visit.options[player].push(store.add(total, constant));
                }
                None => {
                    let [left, right] = &visit.options.0;
                    let value = match visit.component.has_same_options() {
                        true => symmetric_value(store, left),
                        false => store.game(left.iter().copied(), right.iter().copied()),
                    };
                    on_path.remove(&visit.component);
                    self.values.insert(visit.component.clone(), value);
                    returned = Some(value);
                    path.pop();
                }
            }
        }
        returned.expect("the root is finished last")
    }

    fn visit(&self, component: &Arc<dyn Component>) -> Visit {
        let mut steps = Vec::new();
        let players = if component.has_same_options() { &Player::BOTH[..1] } else { &Player::BOTH };
        for &player in players {
            let mut push = |option: Position| {
                let mut constant = Game::ZERO;
                option.each_folded(self, &mut |term| match term {
                    Position::Part(part) => steps.push(Step::Add(part)),
                    _ => constant = self.store.add(constant, value_in(&term)),
                });
                steps.push(Step::Finish(player, constant));
                size::require(steps.len(), size::ITEMS, "parts in the options of one position");
            };
            with_stack(|| component.options(self, player, &mut push));
        }
        steps.reverse();
        steps.shrink_to_fit();
        Visit { component: component.clone(), steps, total: Game::ZERO, options: PerPlayer::default() }
    }
}

fn value_in(term: &Position) -> Game {
    match term {
        Position::Value(game) => *game,
        _ => halt(Error::of(ErrorKind::Cycle, "this game has a cycle, so play in it need not end")),
    }
}

/// The game in which both players have these options: by the mex rule, if all are nimbers.
pub(super) fn symmetric_value(store: &Store, options: &[Game]) -> Game {
    let stars: Option<Vec<usize>> =
        options.iter().map(|&option| Some(store.as_nimber(option)?.to_count())).collect();
    match stars {
        Some(stars) => store.nimber(mex(&stars)),
        None => store.game(options.iter().copied(), options.iter().copied()),
    }
}
