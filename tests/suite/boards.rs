//! Random board rules: each fast path against a plainer one.

use fastrand::Rng;
use upstar::{ErrorKind, Limits, Session};

use crate::support::{answer, holds, letters, output, pick};

fn random_rule(random: &mut Rng) -> [String; 4] {
    let (length, cells) = (random.usize(1..=3), pick(random, &["xo.", "xo..", "xo.?#", "xo.ab"]));
    let mut sides = [(); 2].map(|()| letters(random, cells, length));
    let mut directions = &[
        "east",
        "west",
        "north",
        "horizontal",
        "vertical",
        "orthogonal",
        "diagonal",
        "southeast",
        "orthogonal, diagonal",
    ][..];
    match random.u8(..6) {
        0 => {
            let length = random.usize(1..=2);
            sides.iter_mut().for_each(|side| {
                side.insert_str(1, &format!("({})*", letters(random, cells, length)))
            });
        }
        1 => {
            sides
                .iter_mut()
                .for_each(|side| *side += &format!("|{}", letters(random, cells, length)));
            directions = &directions[..6];
        }
        _ => {}
    }
    let [before, after] = sides;
    [
        pick(random, &["", "", "", "", "forced"]).to_owned(),
        before,
        after,
        pick(random, directions).to_owned(),
    ]
}

/// Often with a mirrored copy of each rule, so that there are symmetries to find.
fn random_ruleset(random: &mut Rng) -> String {
    let swapped = |text: &str| text.replace('x', "_").replace('o', "x").replace('_', "o");
    let is_mirrored = random.bool();
    let clause = |_| {
        let [forced, before, after, along] = random_rule(random);
        let clause = |mover, before: &str, after: &str| {
            format!("{mover} {forced} \"{before}\" -> \"{after}\" along {along}\n")
        };
        match is_mirrored {
            true => {
                clause("left", &before, &after)
                    + &clause("right", &swapped(&before), &swapped(&after))
            }
            false => clause(pick(random, &["left", "right", "both"]), &before, &after),
        }
    };
    format!(
        "ruleset R on board\n{}end",
        (0..if is_mirrored { 2 } else { 3 }).map(clause).collect::<String>()
    )
}

#[test]
fn compiled_boards_agree_with_whole_board_search() {
    let (mut random, mut compared) = (Rng::with_seed(1), 0);
    for _ in 0..300 {
        let (session, ruleset) = (&mut Session::new(), random_ruleset(&mut random));
        answer(session, &ruleset);
        session.engine().set_limits(Limits::default().steps(100_000));
        for (rows, columns) in [(1, 7), (2, 3), (3, 3), (4, 2)] {
            let lines: Vec<String> =
                (0..rows).map(|_| letters(&mut random, "xxoo...#", columns)).collect();
            // Absent cells around it make the same game need two words, or many.
            let padded = |width: usize| {
                lines.iter().map(|line| format!("{line:_<width$}")).collect::<Vec<_>>().join("|")
            };
            let boards = format!("{:?}", [0, 15, 30, 70].map(padded));
            let program = format!(
                "bs = {boards}; p = R(bs[0])
                 found = [test_claim(R, [bs[0]], b -> x) for x in [R(b) for b in bs] + \
                 [sum(regions(p))]]
                 all(f.held == 1 for f in found) and outcome(p, search: true) == outcome(value(p))"
            );
            match output(session, &program) {
                Err(error) if matches!(error.kind(), ErrorKind::Cycle | ErrorKind::StepLimit) => {}
                result => {
                    assert_eq!(result.unwrap(), "true", "{ruleset}\n{boards}");
                    compared += 1;
                }
            }
        }
    }
    assert!(compared > 500, "only {compared} boards had no cycle");
}

fn random_board(random: &mut Rng, cells: &str, (rows, columns): (usize, usize)) -> String {
    (0..rows).map(|_| letters(random, cells, columns)).collect::<Vec<_>>().join("|")
}

/// A rule that never applies, but that could repeat for ever, makes the evaluator value every
/// follower.
fn without_proofs(ruleset: &str) -> String {
    ruleset.replace("ruleset R on board", "ruleset Walked on board\nboth \"z\" -> \"z\"")
}

/// Checks a board's value and its winners beside other games, unless it is too small to need proofs
/// or too large.
fn proofs_agree(random: &mut Rng, ruleset: &str, board: &str) -> bool {
    let fresh = |steps: Option<u64>| {
        let mut session = Session::new();
        answer(&mut session, &format!("{ruleset}\n{}\nb = \"{board}\"", without_proofs(ruleset)));
        session
            .engine()
            .set_limits(steps.map_or_else(Limits::default, |steps| Limits::default().steps(steps)));
        session
    };
    if !output(&mut fresh(Some(8000)), "value(Walked(b))")
        .is_err_and(|error| error.kind() == ErrorKind::StepLimit)
    {
        return false;
    }
    let rivals =
        ["0", "*", "*2", "^", "v*", "1", "-2", "1/2", "-3/4", "{1|-1}", "{2|{0|-1}}", "{0|{0|-2}}"];
    let others = [(); 3].map(|()| pick(random, &rivals)).join(", ");
    let questions = |name| {
        format!(
            "[[outcome({name}(b) + g) for g in [{others}]], outcome(1/4 - {name}(b))]; \
             value({name}(b))"
        )
    };
    let Ok(expected) = output(
        &mut fresh(Some(1_000_000)),
        &format!("g = value(Walked(b)); {}", questions("Walked")),
    ) else {
        return false;
    };
    assert_eq!(answer(&mut fresh(None), &questions("R")), expected, "{ruleset}\n{board}\n{others}");
    true
}

#[test]
fn proofs_agree_with_valuing_every_follower_under_random_rules() {
    let (mut random, mut compared) = (Rng::with_seed(5), 0);
    for _ in 0..300 {
        let (ruleset, size) =
            (random_ruleset(&mut random), [(1, 22), (2, 9), (4, 5), (5, 5)][random.usize(..4)]);
        let board = random_board(&mut random, "xxoo...", size);
        compared += usize::from(proofs_agree(&mut random, &ruleset, &board));
    }
    assert!(compared > 15, "only {compared} boards were of a size to compare");
}

#[test]
fn proofs_agree_with_valuing_every_follower_in_the_catalogue() {
    let mut random = Rng::with_seed(6);
    for (name, cells, size) in [
        ("domineering", "......#", (5, 5)),
        ("domineering", "........#", (3, 8)),
        ("cram", "......#", (5, 5)),
        ("clobber", "xoxoxo.", (3, 5)),
        ("konane", "xoxo.", (5, 6)),
        ("toads_and_frogs", "tf...", (1, 18)),
        ("elephants_and_rhinos", "tf....", (1, 26)),
        ("fission", "x.........", (5, 6)),
    ] {
        let source =
            std::fs::read_to_string(crate::support::path(&format!("scripts/prelude/{name}.cgt")))
                .unwrap();
        let ruleset = source.replace(name, "R");
        let compared = (0..60).filter(|_| {
            let board = random_board(&mut random, cells, size);
            proofs_agree(&mut random, &ruleset, &board)
        });
        assert_eq!(compared.take(6).count(), 6, "{name}");
    }
}

#[test]
fn a_census_by_symmetry_agrees_with_one_that_values_each_board() {
    let mut random = Rng::with_seed(7);
    let catalogue = ["konane", "clobber", "domineering", "fission", "amazons"]
        .map(|name| format!("R = {name}"));
    let declared: Vec<String> = (0..60).map(|_| random_ruleset(&mut random)).collect();
    let mut compared = 0;
    for ruleset in catalogue.iter().cycle().take(30).chain(&declared) {
        let session = &mut Session::new();
        let boards = format!(
            "boards({}, cells: \"{}\")",
            pick(&mut random, &["1, 5", "5, 1", "2, 2", "2, 3", "3, 2", "1, 1", "1, 7", "2, 4"]),
            pick(&mut random, &["xo.", ".ox", "x.", "o#.x", ".#"])
        );
        let part = format!("shard({boards}, {}, 3)", random.u8(..3));
        answer(session, ruleset);
        for source in [boards, part] {
            session.engine().set_limits(Limits::default().steps(300_000));
            if output(session, &format!("plain = census([R(b) for b in {source}])")).is_ok() {
                // A shard may value its followers in the rest of the sweep too.
                session.engine().set_limits(Limits::default().steps(3_000_000));
                holds(session, &format!("text(census(R(b) for b in {source})) == text(plain)"));
                compared += 1;
            }
        }
    }
    assert!(compared > 120, "only {compared} censuses were compared");
}

/// Each sweep is large enough to be valued in an array.
#[test]
fn a_census_by_rank_agrees_with_one_that_values_each_board() {
    let declared = |rules: &str| format!("ruleset R on board; {rules}; end");
    for (ruleset, boards) in [
        ("R = amazons".to_owned(), "2, 3, cells: \"xo.#\""),
        ("R = amazons".to_owned(), "1, 7"),
        ("R = konane".to_owned(), "2, 4"),
        ("R = domineering".to_owned(), "3, 4, cells: \"x.\""),
        ("R = cram".to_owned(), "11, 1, cells: \"#.\""),
        (declared(r##"left "x?" -> ".#"; right "o?." -> ".?#""##), "1, 6, cells: \"xo.#\""),
        (declared(r##"left "x?" -> ".#"; right "o?" -> "#.""##), "1, 7"),
        (declared(r#"left forced "xo" -> ".x"; left "x" -> "."; right "o" -> ".""#), "2, 4"),
    ] {
        let session = &mut Session::new();
        answer(session, &format!("{ruleset}; sweep = boards({boards})"));
        holds(session, "text(census(R(b) for b in sweep)) == text(census([R(b) for b in sweep]))");
    }
}
