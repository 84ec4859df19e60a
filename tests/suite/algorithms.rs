//! Every algorithm serves every kind of ruleset, on any number of threads, and they agree.

use upstar::{Algorithm, Error, Player, Result, Ruleset, Session, Value};

use crate::support::{answer, output};

/// Left takes one or three counters. Right takes two, and may split what is left.
struct Rows;

impl Ruleset for Rows {
    type Position = i64;

    fn options(&self, &row: &i64, player: Player) -> Vec<Vec<i64>> {
        match player {
            Player::Left => [row - 1, row - 3]
                .into_iter()
                .filter(|&rest| rest >= 0)
                .map(|rest| vec![rest])
                .collect(),
            Player::Right => (0..=row - 2).map(|part| vec![part, row - 2 - part]).collect(),
        }
    }

    fn try_options(&self, row: &i64, player: Player) -> Result<Vec<Vec<i64>>> {
        if *row == 99 { Err(Error::new("no row has 99")) } else { Ok(self.options(row, player)) }
    }

    fn is_loopfree(&self) -> bool {
        true
    }

    fn position(&self, arguments: &[Value]) -> Result<i64> {
        arguments[0].to_i64()
    }

    fn arguments(&self, &row: &i64) -> Vec<Value> {
        vec![row.into()]
    }
}

const DECLARATIONS: &str = "
    ruleset R(n)
      left R(n - k) for k in [1, 3] if k <= n
      right R(k) + R(n - 2 - k) for k in 0..n - 2
    end
    ruleset Ring(k); left Ring((2 * k + 1) % 7); right Ring(k - 1) if k > 0; end";

const POSITIONS: [&str; 13] = [
    "domineering(3, 4)",
    "clobber(\"xoxo|oxox\")",
    "amazons(\"x..|..o\")",
    "nogo(2, 3)",
    "snort(cycle(7)) + col(path(5))",
    "hackenbush(\"lrelr\") - 1/2",
    "kayles(9) + nim(3)",
    "subtraction({1, 3}, {2, 3})(14)",
    "wythoff(4, 6)",
    "R(9) - rows(7)",
    "Ring(3)",
    "backsliding_toads_and_frogs(\"t.f.\")",
    "form({nim(2), 1 | R(3)}) + selective([nim(1), R(2)])",
];

fn session(algorithm: Algorithm, threads: usize) -> Session {
    let mut session = Session::new();
    session.engine().set_algorithm(algorithm);
    session.engine().set_threads(threads);
    session.define_ruleset("rows", Rows).unwrap();
    answer(&mut session, DECLARATIONS);
    session
}

#[test]
fn the_algorithms_agree() {
    for position in POSITIONS {
        let question = format!("p = {position}; [outcome(p + g) for g in [0, *, 1, -1, ^]]; p");
        let expected = answer(&mut session(Algorithm::Automatic, 1), &question);
        for algorithm in [
            Algorithm::Evaluation,
            Algorithm::ProofSearch,
            Algorithm::AlphaBeta,
            Algorithm::Retrograde,
        ] {
            for threads in [1, 3] {
                let found = answer(&mut session(algorithm, threads), &question);
                assert_eq!(found, expected, "{position} by {algorithm:?}");
            }
        }
    }
}

/// Each is large enough for the threads to put off moves, and to drop them.
#[test]
fn threads_do_not_change_the_answer_of_any_search() {
    let questions = "[grundy(cram(4, 7)), grundy(node_kayles(grid(5, 9))), outcome(domineering(7, \
     7)), \
                     outcome(nogo(3, 5)), outcome(clobber(\"xoxox|oxoxo|xoxox|oxoxo\") + ^), \
                     outcome(amazons(\".oo.|o..o|x..x|.xx.\")), outcome(konane_opening(5, 6)), \
                     value(domineering(5, 6)), outcome(nogo(3, 4) + nogo(2, 7)), \
                     outcome(domineering(6, 6) + domineering(5, 7) + domineering(7, 4)), \
                     outcome(fox_and_geese(\"o....|.....|.....|.....|x.x.x\") + domineering(3, 4))]";
    let expected = answer(&mut session(Algorithm::Automatic, 1), questions);
    for threads in [2, 5, 16] {
        assert_eq!(answer(&mut session(Algorithm::Automatic, threads), questions), expected);
    }
}

#[test]
fn threads_do_not_change_what_is_defined_by_recursion() {
    let questions = "[genus(cram(4, 5)), remoteness(cram(4, 5)), \
                     suspense(domineering(4, 5), first: \"L\"), \
                     genus(misere_value(kayles(12) + kayles(7)))]";
    let expected = answer(&mut session(Algorithm::Automatic, 1), questions);
    assert_eq!(answer(&mut session(Algorithm::Automatic, 3), questions), expected);
}

/// Rules may print or fail while the threads are exploring a game.
#[test]
fn threads_do_not_change_what_a_game_with_cycles_says() {
    let program = "
        def is_allowed(k, failing)
          if k % 4000 == 17 then print(k) end
          k % 11 / (k % 5000 - failing) != 0
        end
        ruleset Walk(k, failing)
          left Walk((3 * k + 1) % 20011, failing) if is_allowed(k, failing)
          left Walk(k - 1, failing) if k % 3 > 0
          right Walk((5 * k + 2) % 20011, failing) if k % 7 > 0
        end
        [outcome(Walk(k, -1)) for k in 1..4]";
    let said = |threads| {
        let session = &mut session(Algorithm::Automatic, threads);
        let outcomes = answer(session, program);
        (outcomes, output(session, "outcome(Walk(1, 4321))").unwrap_err().to_string())
    };
    let expected = said(1);
    assert!(expected.0.contains("16017") && expected.1.contains("zero"), "{expected:?}");
    assert_eq!(said(3), expected);
}

#[test]
fn a_hosts_rules_match_the_same_rules_declared_and_may_fail() {
    let session = &mut session(Algorithm::Automatic, 2);
    assert_eq!(answer(session, "all(rows(n) == R(n) for n in 0..16)"), "true");
    assert!(output(session, "rows(99)").unwrap_err().message().contains("no row has 99"));
}
