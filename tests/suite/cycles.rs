//! Games with cycles against a naive analysis of their graphs.

use std::collections::HashSet;

use fastrand::Rng;
use upstar::{Session, Style};

use crate::support::{answer, holds, on_threads};

/// Each vertex's Left and Right moves; play starts at vertex 0.
type Graph = Vec<[Vec<usize>; 2]>;

fn random_graph(random: &mut Rng) -> Graph {
    let size = random.usize(1..=5);
    (0..size)
        .map(|_| [(); 2].map(|()| (0..random.usize(..=2)).map(|_| random.usize(..size)).collect()))
        .collect()
}

fn labelled(graph: &Graph, vertex: usize, open: &[usize]) -> String {
    if open.contains(&vertex) {
        return format!("n{vertex}");
    }
    let open = [open, &[vertex]].concat();
    let [left, right] = graph[vertex].each_ref().map(|side| {
        side.iter().map(|&next| labelled(graph, next, &open)).collect::<Vec<_>>().join(",")
    });
    format!("n{vertex}{{{left}|{right}}}")
}

/// The winners of a sum when Left starts and when Right does, by marking wins and losses until
/// nothing changes.
fn winners(graphs: &[Graph]) -> String {
    let states = graphs.iter().fold(vec![vec![]], |states: Vec<Vec<usize>>, graph| {
        states
            .iter()
            .flat_map(|state| (0..graph.len()).map(move |vertex| [state, &[vertex][..]].concat()))
            .collect()
    });
    let (mut won, mut lost) = (HashSet::new(), HashSet::new());
    loop {
        let known = won.len() + lost.len();
        for (state, mover) in states.iter().flat_map(|state| [(state, 0), (state, 1)]) {
            let after = |part: usize| {
                graphs[part][state[part]][mover].iter().map(move |&next| {
                    ([&state[..part], &[next], &state[part + 1..]].concat(), 1 - mover)
                })
            };
            let replies: Vec<_> = (0..graphs.len()).flat_map(after).collect();
            if replies.iter().any(|reply| lost.contains(reply)) {
                won.insert((state.clone(), mover));
            } else if replies.iter().all(|reply| won.contains(reply)) {
                lost.insert((state.clone(), mover));
            }
        }
        if won.len() + lost.len() == known {
            let winner = |mover: usize| (vec![0; graphs.len()], mover);
            let letter = |mover: usize| {
                if won.contains(&winner(mover)) {
                    ["L", "R"][mover]
                } else if lost.contains(&winner(mover)) {
                    ["R", "L"][mover]
                } else {
                    "D"
                }
            };
            return [0, 1].map(letter).concat();
        }
    }
}

#[test]
fn values_and_their_sums_have_the_winners_of_their_graphs() {
    let (session, mut random) = (&mut Session::new(), Rng::with_seed(1));
    for _ in 0..600 {
        let graphs = [(); 3].map(|()| random_graph(&mut random));
        let [g, h, k] = graphs.each_ref().map(|graph| labelled(graph, 0, &[]));
        for (count, sum) in [
            (1, g.clone()),
            (2, format!("{g} + {h}")),
            (3, format!("{g} + {h} + {k}")),
            (2, format!("form({g}) + form({h})")),
        ] {
            assert_eq!(
                answer(session, &format!("s = {sum}; winner(s, \"L\") + winner(s, \"R\")")),
                winners(&graphs[..count]),
                "{sum}"
            );
        }
        holds(
            session,
            &format!(
                "g = {g}; h = {h}; k = {k}; g + h == h + g and form({g}) == g and (not g <= h or \
                 g + k <= h + k)"
            ),
        );
    }
}

/// An alternating cycle, with some other moves, under a root that may lead to it. The last three
/// vertices are 0, ∗ and 1.
fn carousel(random: &mut Rng) -> Graph {
    let length = 2 * random.usize(1..=3);
    let (zero, size) = (length + 1, length + 4);
    let mut moves =
        |from: usize| (0..random.usize(..=2)).map(|_| random.usize(from..size)).collect();
    let mut graph: Graph = vec![[moves(1), moves(1)]];
    for place in 0..length {
        graph.push([moves(zero), moves(zero)]);
        graph[place + 1][place % 2].push((place + 1) % length + 1);
    }
    graph.extend([[vec![], vec![]], [vec![zero], vec![zero]], [vec![zero], vec![]]]);
    graph
}

#[test]
fn games_with_an_alternating_cycle_keep_their_winners_and_find_their_stoppers() {
    let (session, mut random) = (&mut Session::new(), Rng::with_seed(5));
    for _ in 0..400 {
        let graphs = [carousel(&mut random), carousel(&mut random)];
        let [g, h] = graphs.each_ref().map(|graph| labelled(graph, 0, &[]));
        let program = format!("g = {g}; s = g + {h}; winner(s, \"L\") + winner(s, \"R\")");
        assert_eq!(answer(session, &program), winners(&graphs), "{program}");
        holds(session, "not is_stopper_sided(g) or text(onside(g)) == text(onside(g + * + *))");
    }
    // Every bypass in this offside leads to another, round Bach's Carousel.
    holds(
        session,
        "g = {0|{0|a{{1*|{0,{1|a}|0}}|*}}}; onside(g) == 1/2 != g and not is_stopper_sided(g)",
    );
}

#[test]
fn loopy_values_read_back_and_equal_stoppers_print_alike() {
    let (session, mut random) = (&mut Session::new(), Rng::with_seed(2));
    let mut stoppers = Vec::new();
    for _ in 0..1500 {
        let [g, h] = [(); 2].map(|()| labelled(&random_graph(&mut random), 0, &[]));
        let game = session.eval(&format!("g = {g} + {h}; g")).unwrap().to_game().unwrap();
        for style in [Style::Ascii, Style::Unicode, Style::Latex] {
            holds(session, &format!("g == ({})", game.text(style).unwrap()));
        }
        stoppers.push(answer(session, "onside(g)"));
    }
    stoppers.sort();
    stoppers.dedup();
    assert!(stoppers.len() > 50);
    holds(
        session,
        &format!(
            "all(len({{a, b}}) == 2 and a != b for a, b in subsets([{}], 2))",
            stoppers.join(", ")
        ),
    );
}

#[test]
fn winning_moves_end_the_game() {
    let (session, mut random) = (&mut Session::new(), Rng::with_seed(3));
    answer(
        session,
        "def ends(p, turns)
           moves = winning_moves(p, \"L\")
           turns > 0 and moves != [] and all(ends(q, turns - 1) for m in moves for q in \
         right_options(m.result))
         end",
    );
    for _ in 0..300 {
        let [g, h] = [(); 2].map(|()| labelled(&random_graph(&mut random), 0, &[]));
        holds(
            session,
            &format!("p = form({g}) + form({h}); ends(p, 25) == (winner(p, \"L\") == \"L\")"),
        );
    }
}

#[test]
fn smith_values_decide_the_sum_with_a_nim_heap() {
    let (session, mut random) = (&mut Session::new(), Rng::with_seed(4));
    for _ in 0..500 {
        let graph: Graph =
            random_graph(&mut random).into_iter().map(|[left, _]| [left.clone(), left]).collect();
        let expected = "if kind(g) == \"set\" then (if n in g then \"N\" else \"D\" end) elif g \
                        == n then \"P\" else \"N\" end";
        holds(
            session,
            &format!(
                "p = form({}); g = grundy(p); all(outcome(p + nim(n)) == {expected} for n in 0..3)",
                labelled(&graph, 0, &[])
            ),
        );
    }
}

/// Each graph is large enough to be solved layer by layer. Only the last two have alternating
/// cycles. A graph's sides give its winners, which are also found with no value.
#[test]
fn the_sides_of_a_large_graph_give_its_winners_on_any_threads() {
    let rules = "ruleset Walk(k)
          left [Walk((3 * k + 1) % 601), Walk(k // 2)] if k % 3 > 0
          right Walk((5 * k + 2) % 601) if k % 7 > 0
          right k % 3 if k % 5 == 0
        end";
    for position in [
        "fox_and_geese(\"o.....|......|......|......|......|x.x.x.\")",
        "ceylonese_fox_and_geese(\"o.....|......|......|.x.x.x|......\")",
        "backsliding_toads_and_frogs(\"tt...ff.f\")",
        "Walk(1)",
    ] {
        let question = format!(
            "{rules}; p = {position}; sides = value(p)
             assert all(outcome(sides + g) == outcome(p + g) for g in [0, *, 1, -1, -2, -3, 1/2])
             [sides] + [value(q) for q in left_options(p)]"
        );
        assert_eq!(on_threads(3, &question), on_threads(1, &question), "{position}");
    }
}
