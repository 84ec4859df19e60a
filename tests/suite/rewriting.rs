//! Random rules on random graphs and wrapped boards, against a player that follows the manual.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use upstar::{Algorithm, Engine, Game, Proof, Session};

use crate::support::{answer, letters, pick};

/// Each direction, with its steps down and across.
const DIRECTIONS: [(&str, &[(isize, isize)]); 5] = [
    ("east", &[(0, 1)]),
    ("vertical", &[(1, 0), (-1, 0)]),
    ("orthogonal", &[(0, 1), (0, -1), (1, 0), (-1, 0)]),
    ("southeast", &[(1, 1)]),
    ("hexagonal", &[(0, 1), (0, -1), (1, 0), (-1, 0), (-1, 1), (1, -1)]),
];

struct Rule {
    mover: &'static str,
    is_forced: bool,
    sides: [String; 2],
    direction: usize,
    /// Whether the letters are wanted or barred.
    test: Option<(bool, String)>,
    rewrite: Option<[&'static str; 2]>,
}

impl Rule {
    /// Half of all rulesets only ever fill empty sites, and most of those are games of conflicts.
    fn random(random: &mut Rng, only_fills: bool) -> Rule {
        let length = [1, 1, 2, 2, 3][random.usize(..5)];
        let (before, after) = if only_fills { (".", "xo#") } else { ("...xo?", "xo##.?") };
        let rewrites = [[".", "#"], [".", "x"], ["xo", "ox"], [".o", "o#"]];
        Rule {
            mover: pick(random, &["left", "right", "both"]),
            is_forced: !only_fills && random.u8(..12) == 0,
            sides: [letters(random, before, length), letters(random, after, length)],
            direction: random.usize(..DIRECTIONS.len()),
            test: random
                .bool()
                .then(|| (!only_fills && random.bool(), letters(random, "xo#xo.", 1))),
            rewrite: (random.u8(..3) == 0)
                .then(|| rewrites[random.usize(..if only_fills { 1 } else { 4 })]),
        }
    }

    fn text(&self, is_on_board: bool) -> String {
        let (forced, [before, after]) = (if self.is_forced { "forced" } else { "" }, &self.sides);
        let mut text = format!("{} {forced} {before:?} -> {after:?}", self.mover);
        text.extend(is_on_board.then(|| format!(" along {}", DIRECTIONS[self.direction].0)));
        if let Some((is_wanted, letters)) = &self.test {
            text += &format!(" {} beside {letters:?}", if *is_wanted { "if" } else { "unless" });
        }
        text.extend(self.rewrite.map(|[from, to]| format!(" then beside {from:?} -> {to:?}")));
        text
    }

    fn played(&self, marks: &[u8], path: &[usize], neighbours: &[Vec<usize>]) -> Option<Vec<u8>> {
        let beside = path.iter().flat_map(|&site| &neighbours[site]);
        let beside: BTreeSet<usize> = beside.copied().filter(|site| !path.contains(site)).collect();
        let [before, after] = self.sides.each_ref().map(String::as_bytes);
        let fits =
            path.iter().zip(before).all(|(&site, &wanted)| [b'?', marks[site]].contains(&wanted));
        let passes = self.test.iter().all(|(is_wanted, letters)| {
            *is_wanted == beside.iter().any(|&site| letters.as_bytes().contains(&marks[site]))
        });
        let mut next = marks.to_vec();
        path.iter()
            .zip(after)
            .filter(|pair| *pair.1 != b'?')
            .for_each(|(&site, &new)| next[site] = new);
        for (site, [from, to]) in beside.into_iter().zip(self.rewrite.into_iter().cycle()) {
            next[site] = from
                .find(char::from(marks[site]))
                .map_or(marks[site], |place| to.as_bytes()[place]);
        }
        (fits && passes).then_some(next)
    }
}

struct Naive<'a> {
    engine: &'a Engine,
    /// Each rule, with the paths that it is read along.
    rules: Vec<(Rule, Vec<Vec<usize>>)>,
    neighbours: Vec<Vec<usize>>,
    values: HashMap<Vec<u8>, Option<Game>>,
}

impl Naive<'_> {
    fn options(&self, marks: &[u8], player: &str, is_forced: bool) -> BTreeSet<Vec<u8>> {
        let own = self.rules.iter().filter(|(rule, _)| {
            [player, "both"].contains(&rule.mover) && rule.is_forced == is_forced
        });
        own.flat_map(|(rule, paths)| {
            paths.iter().filter_map(|path| rule.played(marks, path, &self.neighbours))
        })
        .collect()
    }

    /// `None` if play can repeat, or if there are many followers.
    fn value(&mut self, marks: &[u8]) -> Option<Game> {
        if let Some(known) = self.values.get(marks) {
            return known.clone();
        }
        (self.values.len() < 3000).then_some(())?;
        self.values.insert(marks.to_vec(), None);
        let mut side = |player| -> Option<Vec<Game>> {
            let forced = Some(self.options(marks, player, true)).filter(|all| !all.is_empty());
            let options = forced.unwrap_or_else(|| self.options(marks, player, false));
            options.iter().map(|option| self.value(option)).collect()
        };
        let (left, right) = (side("left")?, side("right")?);
        let value = self.engine.game(&left, &right).ok();
        self.values.insert(marks.to_vec(), value.clone());
        value
    }
}

/// Where some rules are played: the arguments around the marks, each site's neighbours, and a
/// rule's paths.
struct Sites {
    call: Box<dyn Fn(&str) -> String>,
    neighbours: Vec<Vec<usize>>,
    paths: Box<dyn Fn(&Rule) -> Paths>,
}

type Paths = Vec<Vec<usize>>;

fn random_graph(random: &mut Rng) -> Sites {
    let (count, is_directed, density) = (random.usize(1..=9), random.u8(..4) == 0, random.u8(1..4));
    let (mut edges, mut neighbours) = (Vec::new(), vec![Vec::new(); count]);
    for (from, to) in (0..count).flat_map(|from| (0..count).map(move |to| (from, to))) {
        if (from < to || (is_directed && from > to)) && random.u8(..5) < density {
            edges.push([from, to]);
            neighbours[from].push(to);
            neighbours[to].extend((!is_directed).then_some(from));
        }
    }
    let (kind, onward) = (if is_directed { "digraph" } else { "graph" }, neighbours.clone());
    let paths = move |rule: &Rule| {
        let longer = |path: &Vec<usize>| {
            let fresh = onward[path[path.len() - 1]].iter().filter(|next| !path.contains(next));
            fresh.map(|&next| [path.clone(), vec![next]].concat()).collect::<Vec<_>>()
        };
        let starts: Vec<_> = (0..count).map(|start| vec![start]).collect();
        (1..rule.sides[0].len()).fold(starts, |paths, _| paths.iter().flat_map(longer).collect())
    };
    let call = move |marks: &str| format!("{kind}({edges:?}, vertices: {count}), {marks:?}");
    Sites { call: Box::new(call), neighbours, paths: Box::new(paths) }
}

fn random_board(random: &mut Rng) -> Sites {
    let (rows, columns, joins) = (random.isize(1..=3), random.isize(1..=4), random.usize(..3));
    let step = move |site: usize, (down, across): (isize, isize)| {
        let (row, column) = (site as isize / columns + down, site as isize % columns + across);
        let is_on = (joins == 2 || (0..rows).contains(&row))
            && (joins > 0 || (0..columns).contains(&column));
        is_on.then(|| (row.rem_euclid(rows) * columns + column.rem_euclid(columns)) as usize)
    };
    let sites = 0..(rows * columns) as usize;
    let neighbours = sites
        .clone()
        .map(|site| DIRECTIONS[2].1.iter().filter_map(|&way| step(site, way)).collect());
    let paths = move |rule: &Rule| {
        let length = rule.sides[0].len();
        let line = |start, way| {
            std::iter::successors(Some(start), |&site| step(site, way))
                .take(length)
                .collect::<Vec<_>>()
        };
        let lines = sites.clone().flat_map(|start| {
            DIRECTIONS[rule.direction].1.iter().map(move |&way| line(start, way))
        });
        lines.filter(|line| BTreeSet::from_iter(line).len() == length).collect()
    };
    let call = move |marks: &str| {
        let rows: Vec<_> =
            marks.as_bytes().chunks(columns as usize).map(String::from_utf8_lossy).collect();
        format!("{:?}, wrap: {}", rows.join("|"), ["none", "\"cylinder\"", "\"torus\""][joins])
    };
    Sites { call: Box::new(call), neighbours: neighbours.collect(), paths: Box::new(paths) }
}

fn compare(surface: &str, sites: fn(&mut Rng) -> Sites) {
    let (session, mut random, mut compared) = (&mut Session::new(), Rng::with_seed(5), 0);
    let (engine, mut turned_proofs) = (session.engine().clone(), 0);
    for round in 0..1500 {
        let (sites, only_fills) = (sites(&mut random), random.bool());
        let rules: Vec<Rule> =
            (0..random.usize(1..=3)).map(|_| Rule::random(&mut random, only_fills)).collect();
        let text: Vec<String> = rules.iter().map(|rule| rule.text(surface == "board")).collect();
        let marks = letters(
            &mut random,
            if round % 2 == 0 { "." } else { "....xo#" },
            sites.neighbours.len(),
        );
        let program = format!(
            "ruleset R on {surface}; {}; end; p = R({})",
            text.join("; "),
            (sites.call)(&marks)
        );
        let rules =
            rules.into_iter().map(|rule| ((sites.paths)(&rule), rule)).map(|pair| (pair.1, pair.0));
        let mut naive = Naive {
            engine: &engine,
            rules: rules.collect(),
            neighbours: sites.neighbours,
            values: HashMap::new(),
        };
        let Some(value) = naive.value(marks.as_bytes()) else { continue };
        compared += 1;
        session.set("expected", value).unwrap();
        for algorithm in [Algorithm::AlphaBeta, Algorithm::Automatic, Algorithm::ProofSearch] {
            engine.set_algorithm(algorithm);
            let checks = "assert outcome(p) == outcome(expected); assert value(p) == expected; \
                          assert sum(regions(p)) == expected; assert parse(text(p)) in {p}";
            session
                .eval(&format!("{program}; {checks}"))
                .unwrap_or_else(|error| panic!("{program}\n{error}"));
        }
        if round % 4 < 2 {
            // The checker refuses a proof if its own split and the search disagree.
            let proof = answer(session, "prove(p, \"L\").text");
            let backwards: String = marks.chars().rev().collect();
            if let Some(value) = naive.value(backwards.as_bytes()).filter(|_| backwards != marks) {
                session.set("expected", value).unwrap();
                let turned = format!("R({})", (sites.call)(&backwards));
                turned_proofs += usize::from(serves_for(session, &proof, &turned));
            }
        }
    }
    assert!(compared > 900 && turned_proofs > 20, "{compared}, {turned_proofs}");
}

/// Whether the steps of a proof are accepted for another position, whose value is `expected`.
fn serves_for(session: &mut Session, proof: &str, position: &str) -> bool {
    let claim = proof.lines().find(|line| line.starts_with("claim")).unwrap();
    let winner = claim.split(' ').nth(3).unwrap();
    let forged = proof.replace(claim, &format!("claim winner L {winner} {position}"));
    let is_accepted = Proof::check(session.engine(), &forged).is_ok();
    assert!(!is_accepted || answer(session, "winner(expected, \"L\")") == winner, "{forged}");
    is_accepted
}

#[test]
fn random_rules_on_graphs_agree_with_the_naive_player() {
    compare("graph", random_graph);
}

#[test]
fn random_rules_on_wrapped_boards_agree_with_the_naive_player() {
    compare("board", random_board);
}
