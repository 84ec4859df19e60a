//! What a second thread gains: `cargo bench --bench threads [-- WORD]`.
//!
//! Threads change the order of a search, and so its size, which makes any one position a matter of
//! luck. This adds up the times of seeded random boards, and then those of the fixed programs in
//! `threads.tsv`. It needs two idle cores.

use std::process::Command;
use std::time::Instant;

const BOARDS: usize = 12;
const MOST_BOARDS_TRIED: usize = 2000;

/// Searches of about one length, as short ones gain less.
struct Length {
    name: &'static str,
    /// A board is kept if three threads take this long on it. Choosing by either of the runs that
    /// are compared would keep the boards on which that one was lucky.
    seconds: std::ops::Range<f64>,
}

const LENGTHS: [Length; 2] =
    [Length { name: "short", seconds: 0.1..1.0 }, Length { name: "long", seconds: 1.0..5.0 }];

/// Rows, columns, and letters that each replace the one in a random cell.
type Size = (usize, usize, &'static str);

struct Family {
    name: &'static str,
    /// With `BOARD` for the board.
    program: &'static str,
    /// Its letters repeat along each row and column.
    ground: &'static str,
    /// For each of the lengths.
    sizes: [Size; 2],
}

#[rustfmt::skip]
const FAMILIES: [Family; 16] = {
    const fn family(
        name: &'static str,
        program: &'static str,
        ground: &'static str,
        sizes: [Size; 2],
    ) -> Family {
        Family { name, program, ground, sizes }
    }
    [
        family("winner of Domineering", "winner(domineering(BOARD), \"L\")", ".", [(8, 8, "####"), (8, 8, "##")]),
        family("winner of Clobber", "winner(clobber(BOARD), \"L\")", "xo", [(5, 6, "..."), (5, 6, "..")]),
        family("winner of a Clobber row", "winner(clobber(BOARD), \"L\")", "xo", [(1, 64, "x"), (1, 72, "x")]),
        family("winner of NoGo", "winner(nogo(BOARD), \"L\")", ".", [(3, 7, "x"), (3, 8, "xo")]),
        family("winner of Konane", "winner(konane(BOARD), \"L\")", "xo", [(6, 6, "...."), (6, 6, "...")]),
        family("winner of Amazons", "winner(amazons(BOARD), \"L\")", ".", [(4, 6, "xxxxoooo###"), (4, 6, "xxxxoooo##")]),
        family("winner of misere Cram", "misere_outcome(cram(BOARD))", ".", [(6, 6, "###"), (6, 7, "######")]),
        family("winner of Fox and Geese", "outcome(fox_and_geese(BOARD))", ".", [(8, 8, "oxxx"), (8, 8, "oxxxx")]),
        family("value of Cram", "grundy(cram(BOARD))", ".", [(6, 7, "#####"), (6, 7, "###")]),
        family("value of Domineering", "mean(domineering(BOARD))", ".", [(6, 6, "###"), (6, 7, "#####")]),
        family("value of NoGo", "mean(nogo(BOARD))", ".", [(3, 5, "xox"), (3, 5, "xo")]),
        family("value of Amazons", "mean(amazons(BOARD))", ".", [(4, 4, "xo#"), (4, 5, "xo###")]),
        family("value of Toads and Frogs", "mean(toads_and_frogs(BOARD))", ".", [(1, 24, "tttttttfffffff"), (1, 26, "ttttttttffffffff")]),
        family("genus of Cram", "genus(cram(BOARD))", ".", [(5, 6, "###"), (5, 7, "#####")]),
        family("proof for Domineering", "prove(domineering(BOARD), \"L\").steps", ".", [(6, 6, "##"), (6, 7, "##")]),
        family("proof for Cram", "prove(cram(BOARD)).steps", ".", [(5, 6, "####"), (5, 6, "##")]),
    ]
};

impl Family {
    fn random_program(&self, size: Size, random: &mut fastrand::Rng) -> String {
        let ((rows, columns, scattered), ground) = (size, self.ground.as_bytes());
        let letter = |cell: usize| ground[(cell / columns + cell % columns) % ground.len()];
        let mut letters: Vec<u8> = (0..rows * columns).map(letter).collect();
        let mut cells: Vec<usize> = (0..letters.len()).collect();
        random.shuffle(&mut cells);
        for (cell, letter) in cells.into_iter().zip(scattered.bytes()) {
            letters[cell] = letter;
        }
        let lines: Vec<_> = letters.chunks(columns).map(String::from_utf8_lossy).collect();
        self.program.replace("BOARD", &format!("\"{}\"", lines.join("|")))
    }

    fn measure(&self, title: &str, size: Size, length: &Length) {
        let mut random = fastrand::Rng::with_seed(1);
        let programs = (0..MOST_BOARDS_TRIED).map(|_| self.random_program(size, &mut random));
        let is_kept = |program: &String| {
            run(3, length.seconds.end, program).is_some_and(|run| run.0 > length.seconds.start)
        };
        compare(title, programs.filter(is_kept).take(BOARDS));
    }
}

fn compare(title: &str, programs: impl Iterator<Item = String>) {
    let (mut count, mut alone, mut together) = (0, 0.0, 0.0);
    for program in programs {
        let [one, two] =
            [1, 2].map(|threads| run(threads, 600.0, &program).expect("the limit is far off"));
        assert_eq!(one.1, two.1, "{program}");
        (count, alone, together) = (count + 1, alone + one.0, together + two.0);
    }
    println!(
        "{title:<40} {count:>2} programs {alone:>6.1} s on one thread {together:>6.1} s on two {:>5.2}x",
        alone / together
    );
}

/// The seconds of a whole run and what it printed, unless it met its time limit.
fn run(threads: usize, limit: f64, program: &str) -> Option<(f64, Vec<u8>)> {
    let started = Instant::now();
    let output = Command::new(env!("CARGO_BIN_EXE_upstar"))
        .args(["--threads", &threads.to_string(), "--time-limit", &limit.to_string()])
        .args(["-e", program])
        .output()
        .expect("the program starts");
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() || complaint.contains("time limit"), "{complaint}");
    output.status.success().then(|| (started.elapsed().as_secs_f64(), output.stdout))
}

fn main() {
    let word =
        std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    for family in &FAMILIES {
        for (length, size) in LENGTHS.iter().zip(family.sizes) {
            let title = format!("{}, {}", family.name, length.name);
            if title.contains(&word) {
                family.measure(&title, size, length);
            }
        }
    }
    let rows: Vec<_> =
        include_str!("threads.tsv").lines().filter_map(|line| line.split_once('\t')).collect();
    for group in rows.chunk_by(|first, second| first.0 == second.0) {
        let title = format!("{}, fixed", group[0].0);
        if title.contains(&word) {
            compare(&title, group.iter().map(|row| row.1.to_owned()));
        }
    }
}
