//! The simplest form of a stopper: no dominated option, no reversible one, and no two vertices equal.

use super::comparison::Judge;
use super::{Link, Side, Vertex};
use crate::game::{Player, Store};

/// The simplest forms of the `roots` of a graph with no alternating cycle.
///
/// Each step keeps the value of every vertex, so all comparisons are made in the graph as it was given.
pub fn simplest(store: &Store, mut vertices: Vec<Vertex>, roots: &[usize]) -> Vec<Side> {
    let given = vertices.clone();
    let mut judge = Judge::new(store, &given, None);
    let mut is_done = vec![false; vertices.len()];
    let mut waiting = roots.to_vec();
    while let Some(index) = waiting.pop() {
        if std::mem::replace(&mut is_done[index], true) {
            continue;
        }
        for player in Player::BOTH {
            vertices[index][player] = simplest_options(store, &mut judge, &vertices, index, player);
        }
        waiting.extend(vertices[index].all().filter_map(Link::vertex));
    }
    roots.iter().map(|&root| Side::at(store, &vertices, Link::Vertex(root as u32))).collect()
}

fn simplest_options(
    store: &Store,
    judge: &mut Judge,
    vertices: &[Vertex],
    index: usize,
    player: Player,
) -> Vec<Link> {
    let game = Link::Vertex(index as u32);
    let (mut kept, mut seen) = (Vec::new(), hashbrown::HashSet::new());
    let mut pending = vertices[index][player].clone();
    while let Some(option) = pending.pop() {
        store.budget.poll();
        if !seen.insert(option) {
            continue;
        }
        let mut replies = option.options(store, vertices, player.opponent());
        if let Some(reply) = replies.find(|&reply| judge.is_no_better(player, reply, game)) {
            pending.extend(reply.options(store, vertices, player));
        } else if !kept.iter().any(|&other| judge.is_no_better(player, option, other)) {
            kept.retain(|&other| !judge.is_no_better(player, other, option));
            kept.push(option);
        }
    }
    kept
}
