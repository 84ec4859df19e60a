//! Proofs are checked apart from the session that made them, and no change makes one prove a
//! falsehood.

use std::fs;

use fastrand::Rng;
use upstar::{Engine, Proof, Session};

use crate::support::{answer, output, pick, succeeds, upstar};

const RULES: &str = "
    takes = [1, 3, 4]
    def allowed(n) = [k for k in takes if k <= n]
    ruleset S(n); both S(n - k) for k in allowed(n); end
    ruleset Lopsided(n); left Lopsided(n - 2) + S(1) if n > 1; right domineering(2, n - 1) if n > \
    1; end
    ruleset Ring(k); left Ring(k) if k > 2; both Ring(k - 1) if k > 2; left 1 if k < 3; end
    ruleset Octal = octal 0.137
    ruleset Hop on board; left forced \"xo.\" -> \"..x\"; both \"x.\" -> \".x\"; right \"ox.\" \
    -> \"..o\"; end";

const IMPARTIAL: [&str; 9] = [
    "cram(3, 4)",
    "cram(\"....|....\", wrap: \"cylinder\")",
    "node_kayles(grid(3, 4))",
    "arc_kayles(cycle(7))",
    "S(19) + kayles(9) + *2",
    "Octal(14) + subtraction({1, 3})(9) + octal(\"0.4\")(7) + octal(\"0.4\")(5)",
    "wythoff(3, 5)",
    "nim(3) + nim(3)",
    "0",
];

const PARTIZAN: [&str; 11] = [
    "domineering(3, 4)",
    "clobber(\"xox|oxo\") + ^",
    "konane(\"xo.o|.xo.\") - domineering(2, 2)",
    "col(path(5)) + snort(cycle(5))",
    "amazons(\"x..|..o\")",
    "nogo(2, 3)",
    "hackenbush(\"lrelr\") - 1/2",
    "Lopsided(5)",
    "Hop(\"xo..x.o.\")",
    "{2|{0|-1}} + form({nim(2), 1|S(3)})",
    "Ring(4)",
];

fn session() -> Session {
    let mut session = Session::new();
    answer(&mut session, RULES);
    session
}

fn proof_text(session: &mut Session, arguments: &str) -> String {
    answer(session, &format!("prove({arguments}).text"))
}

#[test]
fn proofs_claim_what_the_search_finds() {
    let session = &mut session();
    let mut claim = |arguments: &str, question: &str| {
        let proof = Proof::check(&Engine::new(), &proof_text(session, arguments)).unwrap();
        (proof.claim().to_owned(), answer(session, question))
    };
    for position in IMPARTIAL {
        let (claim, value) = claim(position, &format!("grundy({position})"));
        assert!(claim.ends_with(&format!("has the Grundy value {value}")), "{claim}");
    }
    for position in IMPARTIAL.into_iter().chain(PARTIZAN) {
        for (first, name) in [("L", "Left"), ("R", "Right")] {
            let arguments = format!("{position}, \"{first}\"");
            let (claim, winner) = claim(&arguments, &format!("winner({arguments})"));
            assert!(
                claim.starts_with(&winner) && claim.ends_with(&format!("when {name} starts")),
                "{claim}"
            );
        }
    }
}

#[test]
fn a_proof_does_not_depend_on_the_threads() {
    for arguments in ["cram(4, 5)", "node_kayles(grid(3, 9))", "domineering(5, 5) + ^, \"L\""] {
        let [alone, together] = [1, 3].map(|threads| {
            let mut session = session();
            session.engine().set_threads(threads);
            proof_text(&mut session, arguments)
        });
        assert!(alone == together && alone.lines().count() > 500, "{arguments}");
    }
}

#[test]
fn steps_serve_for_an_image_only_if_the_rules_do_not_tell_it_apart() {
    let session = &mut session();
    answer(session, "ruleset Arrow on graph; both \"x.\" -> \"#x\"; end");
    for (position, image, serves) in [
        ("domineering(\"..#|...\")", "domineering(\"...|#..\")", true),
        ("domineering(\"..#|...\")", "domineering(\"..|..|#.\")", false),
        ("domineering(\"..#|...\")", "-domineering(\"..#|...\")", false),
        ("cram(\"..#|...\")", "cram(\"..|..|#.\")", true),
        ("cram(\"..#|...\")", "cram(\"..#|...\", wrap: \"cylinder\")", false),
        ("cram(\"..#|...\", wrap: \"cylinder\")", "cram(\"..|..|#.\", wrap: \"cylinder\")", false),
        ("amazons(\"x..|#.o\")", "amazons(\"#x|..|o.\")", true),
        ("Hop(\"xo..\")", "Hop(\"..ox\")", false),
        ("Hop(\"xo..|x...\")", "Hop(\"x...|xo..\")", true),
        (
            "Arrow(graph([[0, 1], [1, 2]]), \"x.#\")",
            "Arrow(graph([[0, 1], [1, 2]]), \"#x.\")",
            true,
        ),
        (
            "Arrow(graph([[0, 1], [1, 2]]), \"x.#\")",
            "Arrow(graph([[0, 1], [1, 2]]), \"#.x\")",
            true,
        ),
        ("Arrow(digraph([[0, 1]]), \"x.\")", "Arrow(digraph([[0, 1]]), \".x\")", false),
    ] {
        let text = proof_text(session, &format!("{position}, \"L\""));
        let claim = text.lines().find(|line| line.starts_with("claim")).unwrap();
        let words: Vec<&str> = claim.split(' ').take(4).chain([image]).collect();
        let checked = Proof::check(&Engine::new(), &text.replace(claim, &words.join(" ")));
        match checked {
            Ok(_) => assert!(serves, "{position} for {image}"),
            Err(error) => assert!(!serves && error.message().contains("do not prove"), "{error}"),
        }
    }
}

#[test]
fn what_has_no_proof_is_refused_with_the_reason() {
    for (program, cause) in [
        ("prove(domineering(2, 3))", "only an impartial game"),
        ("prove(form(a{a|a}), \"L\")", "draw"),
        ("p = S(9); takes = [1, 2]; prove(p)", "cannot be written"),
        (
            "def make(k); ruleset T(n); both T(n - k) if n >= k; end; T; end; prove(make(2)(5))",
            "cannot be written",
        ),
    ] {
        let error = output(&mut session(), program).unwrap_err();
        assert!(error.message().contains(cause), "{program}: {error}");
    }
}

/// One change to a line that is not of the rules.
fn corrupt(random: &mut Rng, lines: &mut Vec<String>) {
    let first = lines.iter().position(|line| line.starts_with("claim")).unwrap_or(1);
    let (place, other) = (random.usize(first..lines.len()), random.usize(first..lines.len()));
    let swaps = [
        "wins loses",
        "loses wins",
        "L R",
        "R L",
        "reaches value",
        "value reaches",
        ". _",
        ". x",
        "_ .",
        "x o",
        "| .",
        "0 1",
        "1 2",
        "2 0",
    ];
    match random.u8(..6) {
        0 => drop(lines.remove(place)),
        1 => lines.swap(place, other),
        2 => lines.truncate(place.max(first + 1)),
        3 => lines[place] += &format!(" {}", random.usize(..9)),
        _ => {
            let (old, new) = pick(random, &swaps).split_once(' ').unwrap();
            lines[place] = lines[place].replacen(old, new, 1);
        }
    }
}

#[test]
fn a_corrupted_proof_is_refused_unless_it_is_still_true() {
    let (mut random, session, engine, mut refused) =
        (Rng::with_seed(1), &mut session(), Engine::new(), 0);
    for arguments in [
        "cram(2, 5)",
        "S(9) + kayles(5)",
        "domineering(3, 3), \"L\"",
        "clobber(\"xoxo\") + ^, \"R\"",
    ] {
        let text = proof_text(session, arguments);
        for round in 0..300 {
            let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
            let claim = lines.iter_mut().find(|line| line.starts_with("claim")).unwrap();
            let mut words: Vec<&str> = claim.split(' ').collect();
            let is_false = round % 2 == 0;
            match (is_false, words[1]) {
                (false, _) => {}
                (true, "grundy") => words[2] = if words[2] == "0" { "1" } else { "0" },
                (true, _) => words[3] = if words[3] == "L" { "R" } else { "L" },
            }
            *claim = words.join(" ");
            (0..round % 3).for_each(|_| corrupt(&mut random, &mut lines));
            if Proof::check(&engine, &lines.join("\n")).is_err() {
                refused += 1;
                continue;
            }
            let claim = lines.iter().find_map(|line| line.strip_prefix("claim ")).unwrap();
            let truth = match claim.splitn(4, ' ').collect::<Vec<_>>()[..] {
                ["winner", first, winner, position] => {
                    format!("winner({position}, \"{first}\") == \"{winner}\"")
                }
                ["grundy", value, ref position @ ..] => {
                    format!("grundy({}) == {value}", position.join(" "))
                }
                _ => panic!("{claim}"),
            };
            assert_eq!(answer(session, &truth), "true", "{}", lines.join("\n"));
        }
    }
    assert!(refused > 800, "{refused}");
}

#[test]
fn each_kind_of_false_step_is_named() {
    let true_steps = "upstar proof 1\nclaim grundy 1 nim(1)\npart 1 nim(0)\npart 2 nim(1)\npart 3 \
     nim(2)\nvalue 1 0\nvalue 2 1\nloses L 1\n";
    assert!(Proof::check(&Engine::new(), true_steps).is_ok());
    for step in [
        "value 3 1",
        "value 3 3",
        "value 3 18446744073709551615",
        "reaches 2 1",
        "wins L 1",
        "loses R 2",
        "wins L 2",
        "value 4 0",
        "part 1 nim(5)",
        "part 4 print(1)",
        "part 4 [1]",
        "part 4 like 1 ..",
        "part 4 like 9 ..",
        "claim grundy 0 0",
        "value 2",
        "wins X 2",
    ] {
        let error =
            Proof::check(&Engine::new(), &format!("{true_steps}{step}\nnonsense")).err().unwrap();
        assert!(error.message().starts_with(&format!("bad step at line 9, `{step}`")), "{error}");
    }
    // A step may not rest on itself, and Left's options alone do not make a nimber.
    for text in [
        "| ruleset P(n); both P(n); end\nclaim winner L L P(1)\npart 1 P(1)\nwins L 1\nloses R 1",
        "claim grundy 1 1\npart 1 1\nvalue 1 1",
    ] {
        assert!(Proof::check(&Engine::new(), &format!("upstar proof 1\n{text}")).is_err());
    }
}

#[test]
fn positions_that_print_alike_are_told_apart() {
    let rules = "upstar proof 1
        | ruleset A(n); both 0; end; old = A(1); Old = A
        | ruleset A(n); both old; end
        | ruleset B(n); both [0, old]; end\n";
    for steps in [
        "claim grundy 1 A(1)\npart 1 B(0)\nloses R\nwins L 1\npart 2 A(1)\nvalue 2 1",
        "claim grundy 1 Old(1)\npart 1 Old(1)\nvalue 1 1",
    ] {
        let error = Proof::check(&Engine::new(), &format!("{rules}{steps}")).err().unwrap();
        assert!(error.message().starts_with("bad step"), "{error}");
    }
}

#[test]
fn the_program_verifies_a_file_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    succeeds(folder.path(), &["-e", "save(prove(domineering(4, 4), \"L\"), \"x.proof\")"]);
    let text = fs::read_to_string(folder.path().join("x.proof")).unwrap();
    let verify = |text: &str| {
        fs::write(folder.path().join("y.proof"), text).unwrap();
        upstar(folder.path(), &["--verify", "y.proof"])
    };
    for saved in [text.clone(), format!("\u{feff}{}\r\n", text.replace('\n', " \r\n"))] {
        let run = verify(&saved);
        assert!(
            run.status == 0
                && run.out.starts_with("Left wins domineering(")
                && run.out.contains("along vertical"),
            "{}",
            run.err
        );
    }
    for (changed, cause) in [
        (text.replace("along horizontal", "along orthogonal"), "bad step at line"),
        (text.replace("winner L L", "winner L R"), "do not prove this claim"),
        (text.replace("proof 1", "proof 2"), "version"),
        (text.replacen("| ", "| save(1, \"z.json\"); ", 1), "may not use files"),
        (String::new(), "not a proof"),
    ] {
        let run = verify(&changed);
        assert!(run.status == 1 && run.out.is_empty() && run.err.contains(cause), "{}", run.err);
    }
}
