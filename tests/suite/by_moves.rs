//! Rulesets by moves, and comprehensions: the fast paths against the plain ones.

use fastrand::Rng;
use upstar::{Algorithm, ErrorKind, Session};

use crate::support::{answer, holds, on_threads, output, pick};

/// An expression in some variables whose value is a natural number.
fn natural(random: &mut Rng, names: &[&str], depth: usize) -> String {
    if depth == 0 {
        return if random.usize(..4) == 0 {
            random.usize(..9).to_string()
        } else {
            pick(random, names).to_owned()
        };
    }
    let [a, b] = [random.usize(..depth), depth - 1].map(|depth| natural(random, names, depth));
    match random.usize(..12) {
        0 => format!("min({a}, {b})"),
        1 => format!("max({a}, {b})"),
        2 => format!("abs({a} - {b})"),
        3 => format!("({a} * {b})"),
        4 => format!("(({a} - 20) % ({b} + 1))"),
        5 => format!("({a} // ({b} + 1))"),
        6 => format!("({a} ⊕ {b})"),
        7 => format!("bit_and({a}, isqrt({b}))"),
        8 => format!("table[{a} % 7 - 3]"),
        9 => format!("gap({a}, {b})"),
        10 => format!("(if {} then {a} else {b} end)", condition(random, names, depth - 1)),
        _ => format!("({a} + {b})"),
    }
}

fn condition(random: &mut Rng, names: &[&str], depth: usize) -> String {
    let [a, b] = [depth, 0].map(|depth| natural(random, names, depth));
    match random.usize(..9) {
        0 => format!("({b} > 0 and {a} % max({b}, 0) == 0)"),
        1 => format!("(not {a} <= {b} / 2 or is_square({b}))"),
        2 => format!("{a} not in table"),
        3 => format!("is_prime({a})"),
        4 => format!("2 <= {a} < {b} * 2"),
        _ => format!("{a} {} {b}", pick(random, &["<", "<=", "!=", ">", ">="])),
    }
}

const HELPERS: &str = "table = [3, 0, 8, 1, 1, 12, 5]; def gap(x, y) = max(x, y) - min(x, y)";

/// A ruleset in which each move lessens the first parameter, so that play ends.
fn ruleset(random: &mut Rng, is_impartial: bool, has_sums: bool) -> String {
    let mut clauses = vec![format!("c = {}", natural(random, &["a", "b"], 1))];
    for _ in 0..random.usize(1..4) {
        let names = ["a", "b", "c", "k", "k"];
        let mut follower = || {
            let (first, second) = (natural(random, &names, 1), natural(random, &names, 2));
            let first =
                if random.bool() { "a - k".to_owned() } else { format!("min({first}, a - 1)") };
            format!("R({first}, {second} % 6)")
        };
        let (one, other) = (follower(), follower());
        let option = match random.usize(..if has_sums { 10 } else { 3 }) {
            0 | 1 => one,
            2 => format!("[{one}, {other}]"),
            3 | 4 => format!("{one} + {other}"),
            5 => format!("{one} + *(k % 3)"),
            6 => format!("(k % 3) * {one} - {other}"),
            7 => "sum(R(j, b) for j in a - k..<a if j % 4 != 1) + nim(b)".to_owned(),
            8 => format!("if k % 2 == 0 then {one} else {} end", pick(random, &["0", "*2", "1"])),
            _ => format!("first([{one}]) + kayles(k)"),
        };
        let source = pick(random, &["1..a", "1..a", "2..<a // 2", "[1, 3, 4]", "divisors(a + 1)"]);
        let movers = if is_impartial { "both" } else { pick(random, &["left", "right", "both"]) };
        let filter = if random.bool() { condition(random, &names, 1) } else { "true".to_owned() };
        clauses.push(format!("{movers} {option} for k in {source} if k <= a if {filter}"));
    }
    format!("ruleset R(a, b); {}; end", clauses.join("; "))
}

/// Naming an algorithm turns the tables off, and leaves the bytecode to list the options.
#[test]
fn tables_agree_with_the_engine() {
    let mut random = Rng::with_seed(14);
    for round in 0..240 {
        let (is_impartial, has_sums) = (round % 3 != 0, round % 2 == 0);
        let rules = ruleset(&mut random, is_impartial, has_sums);
        let is_wild = !is_impartial || rules.contains("else 1 end");
        let largest = if is_wild { 6 } else { 40 };
        let question = match (has_sums, round % 4) {
            (false, 1) => format!("[misere_outcome(R(a, 2)) for a in [{largest} // 2, 1, 7]]"),
            (false, _) => "[outcome(R(a, b)) for a in [30, 4, 31] for b in 0..2]".to_owned(),
            _ => format!("[value(R(a, b)) for a in [{largest}, 3] for b in 0..2]"),
        };
        let program = format!("{HELPERS}; {rules}; {question}");
        let [fast, plain] = [Algorithm::Automatic, Algorithm::ProofSearch].map(|algorithm| {
            let mut session = Session::new();
            session.engine().set_algorithm(algorithm);
            answer(&mut session, &program)
        });
        assert_eq!(fast, plain, "{program}");
    }
}

/// A clause that leads along lines, or by a fixed step. It lessens `a`, or else keeps it and lessens
/// `b`.
fn regular_clause(random: &mut Rng) -> String {
    let (near, far) = (random.usize(1..4), random.usize(25..60));
    let edge = |random: &mut Rng| {
        let relation = pick(random, &["<", "<=", "!=", "==", ">", ">="]);
        let (shifted, constant) = (pick(random, &["a", "b", "a - 3", "b + 2"]), random.usize(..30));
        match random.bool() {
            true => format!("{shifted} {relation} {constant}"),
            false => format!("{constant} {relation} {shifted}"),
        }
    };
    match random.usize(..10) {
        0 => format!("R(a - k, b) for k in {near}..a"),
        1 => format!("R(a, k) for k in 0..<b if k != a - {near}"),
        2 => format!("R(a - k, b - {near} * k) for k in 1..min(a, b // {near})"),
        3 => format!("R(k, min(b, k + {near})) for k in 0..<a"),
        4 => format!("R(a - k, b) for k in 1..min(a, {far})"),
        5 => "R(a - k, k) for k in 1..a if k != b".to_owned(),
        6 => format!("[R(k, b), R(k, max(b - k, 0))] for k in 0..<a if k < {far} or k > b"),
        7 => format!("R(a - {near}, b) if a >= {near} and {}", edge(random)),
        8 => format!("R(a - 1, b - {near}) if a > 0 and {near} <= b if {}", edge(random)),
        _ => "R(a, b - k) for k in [1, 4] if b - k >= 0".to_owned(),
    }
}

#[test]
fn lines_and_fixed_steps_agree_with_the_engine() {
    let mut random = Rng::with_seed(16);
    for round in 0..90 {
        let mut clauses = String::new();
        for _ in 0..random.usize(1..5) {
            let movers =
                if round % 3 == 2 { pick(&mut random, &["left", "right"]) } else { "both" };
            clauses += &format!("{movers} {}; ", regular_clause(&mut random));
        }
        let question = ["value", "misere_outcome", "outcome"][round % 3];
        let program = format!(
            "ruleset R(a, b); {clauses} end
             [{question}(R(a, b)) for a in [41, 70, 12, 69] for b in [50, 0, 31, 49]]"
        );
        let [fast, plain] = [Algorithm::Automatic, Algorithm::Evaluation].map(|algorithm| {
            let mut session = Session::new();
            session.engine().set_algorithm(algorithm);
            answer(&mut session, &program)
        });
        assert_eq!(fast, plain, "{program}");
    }
}

/// Each is long enough to be given helpers, and those with sums to have passes resumed.
#[test]
fn threads_do_not_change_a_table() {
    let mut random = Rng::with_seed(17);
    let mut programs = Vec::from_iter((0..24).map(|round| {
        let rules = ruleset(&mut random, true, round % 2 == 0).replace("else 1 end", "else 0 end");
        format!("{HELPERS}; {rules}; grundy(R(400, 2)); [grundy(R(a, 1)) for a in 0..400]")
    }));
    programs.extend(
        [
            "ruleset K(n); both K(i) + K(n - k - i) for k in 1..2 for i in 0..n - k
             both 2 * K(n - 1) + K(n - 3) if n > 2; end; grundy_values(K, 9000)",
            "ruleset T(n); both T(a) + T(b) + T(a) for a in 0..<n for b in 0..<a if b % 3 > 0
             both T(a) + T(b) for a in 0..<n for b in 0..a; end; grundy_values(T, 400)",
            "ruleset C(m, n); left C(m, k) + C(m, n - k) for k in 1..<n
             right C(k, n) + C(m - k, n) for k in 1..<m; end; [C(m, 150) for m in [150, 3, 40]]",
            "ruleset P(n); left P(n - k) for k in 1..n if k * k % 1009 == 1
             right P(n - k) for k in 1..n if k % 997 == 2; end
             [misere_outcome(P(n)) for n in [9000, 8999, 8998, 8000]]",
            "ruleset C(p, q, r); both C(k, min(q, k), min(r, k)) for k in 1..<p
             both C(p, k, min(r, k)) for k in 0..<q; both C(p, q, k) for k in 0..<r; end
             [grundy(C(70, 70, r)) for r in [70, 69, 30]]",
        ]
        .map(str::to_owned),
    );
    for program in programs {
        let expected = on_threads(1, &program);
        assert!([2, 5].iter().all(|&count| on_threads(count, &program) == expected), "{program}");
    }
}

#[test]
fn threads_do_not_change_what_a_table_prints_or_where_it_fails() {
    let rules = "def noted(n); if n % 700 == 0 then print(n) end; 0; end
        ruleset R(a, b, bad)
          both R(k, b, bad) + R(a - k - 1, b, bad) for k in 0..<a
          both R(a, k + 0 // ((a * b - bad) * (a * b - bad - 1)), bad) for k in 0..<b
        end
        ruleset N(n); both N(k) + N(n - k - 1 + noted(1)) for k in 0..<min(n, 20)
          both N(noted(n)) if n > 0; end";
    let said = |threads| {
        let mut session = Session::new();
        session.engine().set_threads(threads);
        let printed = answer(&mut session, &format!("{rules}; grundy(N(5000))"));
        (printed, output(&mut session, "grundy(R(300, 300, 50400))").unwrap_err().to_string())
    };
    let expected = said(1);
    assert!(expected.0.contains("4900") && expected.1.contains("zero"), "{expected:?}");
    assert_eq!(said(3), expected);
}

#[test]
fn comprehensions_agree_with_loops() {
    let (mut random, mut session) = (Rng::with_seed(15), Session::new());
    answer(&mut session, HELPERS);
    for _ in 0..400 {
        let names = ["i", "k", "k", "n"];
        let (value, filter) = (natural(&mut random, &names, 3), condition(&mut random, &names, 1));
        let items =
            pick(&mut random, &["0..20", "0..700", "46300..46400", "table * 3 + [2 ^ 40, 3]"]);
        answer(
            &mut session,
            &format!(
                "n = 17; items = list({items}); wanted = []
                 for i, k in enumerate(items) do if {filter} then wanted += [{value}] end end"
            ),
        );
        let each = format!("{value} for i, k in enumerate(items) if {filter}");
        holds(
            &mut session,
            &format!(
                "[{each}] == wanted and {{{each}}} == set(wanted) and count({each}) == \
                 len(wanted) and sum({each}) == sum(wanted) and (wanted == [] or max({each}) == \
                 max(wanted))"
            ),
        );
    }
}

#[test]
fn what_a_table_cannot_hold_is_still_exact() {
    let mut session = Session::new();
    // Far apart, past a machine word, fractional, negative, and with a parameter that is no number.
    for (rules, heap, like) in [
        ("R(n // k) for k in [2, 3] if n > 0", "10 ^ 15", "g(n // k) for k in [2, 3] if n > 0"),
        ("R(n // k) for k in [2, 3] if n > 0", "10 ^ 30", "g(n // k) for k in [2, 3] if n > 0"),
        ("R(n * k) for k in 2..3 if n < 2 ^ 70", "1", "g(n * k) for k in 2..3 if n < 2 ^ 70"),
        ("R(n - k / 2) for k in 1..9 if n > 0", "50", "g(n - k / 2) for k in 1..9 if n > 0"),
        ("R(n - k) for k in 1..9 if n > -300", "300", "g(n - k) for k in 1..9 if n > -300"),
        ("R(n + k) for k in 1..5000 - n", "3000", "g(n + k) for k in 1..5000 - n"),
    ] {
        let program = format!("ruleset R(n); both {rules}; end; memo def g(n) = mex({like})");
        holds(&mut session, &format!("{program}; grundy(R({heap})) == g({heap})"));
    }
    holds(
        &mut session,
        "ruleset S(n, set, may_pass)
           both S(n - k, set, may_pass) for k in set if k <= n
           both S(n, set, false) if may_pass and n > 0
         end
         all(grundy(S(n, s, false)) == grundy(subtraction(s)(n)) for s in [{1, 3}, {2, 5}] for n \
         in 0..40)",
    );
}

#[test]
fn a_faulty_ruleset_gets_its_error_and_loses_nothing() {
    let mut session = Session::new();
    answer(&mut session, "kept = 5");
    for (clauses, kind, words) in [
        ("both R(n + 1)", ErrorKind::TooLarge, "does the game end?"),
        ("both R(k) for k in 0..<n; both \"x\" if n == 700", ErrorKind::Evaluation, "R(700)"),
        ("both R(n - 1 + 0 // (n - 300)) if n > 0", ErrorKind::Evaluation, "division by zero"),
        ("assert n >= 5, \"too few\"; both R(n - 1)", ErrorKind::Evaluation, "R(5): too few"),
    ] {
        let program = format!("ruleset R(n); {clauses}; end; grundy(R(900))");
        for _ in 0..2 {
            let error = output(&mut session, &program).unwrap_err();
            assert!(error.kind() == kind && error.message().contains(words), "{program}: {error}");
        }
    }
    holds(&mut session, "kept == 5");
}

/// Kayles on lists has no plan, and so many options on its line that they are dropped and listed
/// again.
#[test]
fn options_that_were_dropped_are_listed_again() {
    holds(
        &mut Session::new(),
        "ruleset K(row); n = row[0]; both K([i]) + K([n - k - i]) for k in 1..2 for i in 0..n - \
         k; end
         grundy(K([700])) == grundy(kayles(700)) and grundy(K([699])) == grundy(kayles(699))",
    );
}
