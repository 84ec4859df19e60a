//! Random heap games: every fast path against the plain one, and every theorem against search.

use fastrand::Rng;
use upstar::Session;

use crate::support::{answer, holds, letters, on_threads, output, pick};

fn random_code(random: &mut Rng, digits: &str) -> String {
    let length = random.usize(1..=3);
    format!("{}.{}", pick(random, &["0", "0", "0", "4"]), letters(random, digits, length))
}

#[test]
fn heap_sequences_agree_with_the_mex_rule() {
    let (session, mut random) = (&mut Session::new(), Rng::with_seed(2));
    let rulesets = (0..60).map(|round| match round % 4 {
        0 => (format!("hexadecimal(\"{}\")", random_code(&mut random, "0123456789ABCDEF")), 40),
        1 => (
            format!("all_but({{{}, {}, {}}})", random.u8(1..9), random.u8(1..15), random.u8(1..30)),
            250,
        ),
        2 => (
            format!(
                "octal(\"{}[{}]\")",
                random_code(&mut random, "01234567"),
                letters(&mut random, "0137", 2)
            ),
            40,
        ),
        _ => (format!("octal(\"{}\")", random_code(&mut random, "01234567")), 250),
    });
    for (ruleset, largest) in rulesets {
        let plain = "ruleset Plain(n); both sum(Plain(parameters(part)[0]) for part in \
                     parts(option)) for option in left_options(R(n)); end";
        holds(
            session,
            &format!(
                "R = {ruleset}; {plain}; grundy_values(R, {largest}) == grundy_values(Plain, \
                 {largest})"
            ),
        );
    }
}

#[test]
fn the_sparse_space_agrees_with_the_mex_rule() {
    for code in [
        "0.6", "0.16", "0.56", "0.127", "0.376", "0.354", "0.106", "0.644", "4.045", "0.014",
        "0.007", "0.156", "0.165", "0.356", "0.45", "0.76", "0.404", "4.004", "grundy",
    ] {
        let digits: Vec<usize> = code
            .chars()
            .filter_map(|digit| digit.to_digit(8))
            .map(|digit| digit as usize)
            .collect();
        let mut values: Vec<usize> = Vec::new();
        for heap in 0..16_000 {
            let mut is_seen = [false; 4096];
            for (take, &digit) in (if digits.is_empty() { &[4][..] } else { &digits })
                .iter()
                .enumerate()
                .take(heap + 1)
            {
                let rest = heap - take;
                if digit & if rest == 0 { 1 } else { 2 } != 0 {
                    is_seen[if rest == 0 { 0 } else { values[rest] }] = true;
                }
                let splits = (1..=rest / 2)
                    .filter(|first| digit & 4 != 0 && (!digits.is_empty() || 2 * first != rest));
                splits.for_each(|first| is_seen[values[first] ^ values[rest - first]] = true);
            }
            values.push(is_seen.iter().position(|is_seen| !is_seen).unwrap());
        }
        let ruleset = if digits.is_empty() {
            "grundys_game".to_owned()
        } else {
            format!("octal(\"{code}\")")
        };
        for threads in [1, 3] {
            let found = on_threads(threads, &format!("grundy_values({ruleset}, 15999)"));
            assert!(found == format!("{values:?}"), "{code} on {threads}");
        }
    }
}

/// Each is long enough for the threads to draft heaps.
#[test]
fn threads_do_not_change_a_heap_sequence() {
    for (ruleset, largest) in [
        ("grundys_game", 60_000),
        ("octal(\"0.14\")", 100_000),
        ("octal(\"0.163\")", 30_000),
        ("hexadecimal(\"0.F4\")", 1200),
        ("hexadecimal(\"8.19\")", 1500),
        ("take_and_break(\"0.1[6]\")", 1000),
        ("take_and_break(\"0.{2,4}\")", 120),
        ("take_and_break(\"4!.07\")", 1500),
        ("spawning(\"1-3\")", 150),
        ("spawning(\"1+\")", 19),
    ] {
        let question = format!("grundy_values({ruleset}, {largest})");
        let expected = on_threads(1, &question);
        assert!([2, 7].iter().all(|&count| on_threads(count, &question) == expected), "{ruleset}");
    }
}

#[test]
fn compound_theorems_and_their_moves_agree_with_search() {
    let (session, mut random) = (&mut Session::new(), Rng::with_seed(3));
    for _ in 0..150 {
        let part = |_| match random.u8(..6) {
            0 => format!("nim({})", random.u8(..5)),
            1 => format!("toads_and_frogs(\"{}\")", letters(&mut random, "tf..", 5)),
            2 => format!(
                "subtraction({{{}}}, {{{}, 3}})({})",
                random.u8(1..3),
                random.u8(1..3),
                random.u8(..7)
            ),
            _ => format!("octal(\"{}\")({})", random_code(&mut random, "01234567"), random.u8(..7)),
        };
        let parts = (0..3).map(part).collect::<Vec<_>>().join(", ");
        let program = format!(
            "compounds = [disjunctive, diminished_disjunctive, conjunctive, \
             continued_conjunctive, selective, shortened_selective]
             for c in [f([{parts}][0..k]) for f in compounds for k in 0..2] do
               for misere, first in [[false, \"L\"], [false, \"R\"], [true, \"L\"], [true, \"R\"]] \
             do
                 assert winner(c, first, misere: misere) == winner(c, first, misere: misere, \
             search: true), c
                 found, searched = winning_move(c, first, misere: misere), winning_moves(c, first, \
             misere: misere, search: true)
                 assert if found == none then searched == [] else found.result in {{m.result for m \
             in searched}} end, c
               end
             end"
        );
        answer(session, &program);
    }
}

#[test]
fn quotients_and_misere_values_agree_with_search() {
    let (session, mut random, mut checked) = (&mut Session::new(), Rng::with_seed(4), 0);
    for _ in 0..60 {
        let program = format!(
            "R = octal(\"{}\"); q = misere_quotient(R, 7); c = coalition_quotient(R, 7)
             assert all(parse(text(misere_value(R(n)))) == misere_value(R(n)) for n in 0..7)
             for p in [sum(R(n) for n in heaps) for heaps in sample(multisets(0..7, 4), 25)] do
               searched = misere_outcome(p, search: true)
               assert misere_outcome(p, quotient: q) == misere_outcome(p) == \
             misere_outcome(misere_value(p), search: true) == searched
               assert misere_outcome(p + nim(misere_grundy(p)), search: true) == \"P\"
               assert genus(p) == genus(misere_value(p))
               assert coalition_outcome(p, quotient: c) == coalition_outcome(p)
             end",
            random_code(&mut random, "01234567")
        );
        match output(session, &program) {
            Err(error) if error.message().contains("last heap verified") => {}
            result => {
                checked += result.map(|_| 1).unwrap_or_else(|error| panic!("{program}\n{error}"))
            }
        }
    }
    assert!(checked > 50);
}
