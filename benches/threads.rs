//! What a second thread gains on seeded random boards: `cargo bench --bench threads`, with a word
//! for the names that hold it.
//!
//! The size of one search turns on lucky first moves, so only a total over many boards shows it.

use std::process::Command;
use std::time::Instant;

const BOARDS: usize = 16;
/// A board is kept if three threads take this long on it. Choosing by either of the runs that are
/// compared would keep the boards on which that one was lucky.
const SECONDS_OF_A_KEPT_BOARD: (f64, &str) = (0.15, "1.5");
const MOST_BOARDS_TRIED: usize = 200;

struct Family {
    name: &'static str,
    /// `BOARD` stands for the board.
    program: &'static str,
    size: (usize, usize),
    /// These letters alternate along every row and column.
    ground: &'static str,
    /// Each of these then goes on a random cell.
    scattered: &'static str,
}

#[rustfmt::skip]
const FAMILIES: [Family; 13] = {
    const fn family(
        name: &'static str,
        program: &'static str,
        size: (usize, usize),
        ground: &'static str,
        scattered: &'static str,
    ) -> Family {
        Family { name, program, size, ground, scattered }
    }
    [
        family("winner of Domineering", "winner(domineering(BOARD), \"L\")", (8, 8), ".", "####"),
        family("winner of Clobber", "winner(clobber(BOARD), \"L\")", (5, 6), "xo", ".."),
        family("winner of NoGo", "winner(nogo(BOARD), \"L\")", (3, 7), ".", "x"),
        family("winner of Konane", "winner(konane(BOARD), \"L\")", (6, 6), "xo", "..."),
        family("winner of Amazons", "winner(amazons(BOARD), \"L\")", (4, 6), ".", "xxxxoooo##"),
        family("winner of misere Cram", "misere_outcome(cram(BOARD))", (6, 6), ".", "###"),
        family("winner of Fox and Geese", "outcome(fox_and_geese(BOARD))", (7, 8), ".", "oxxx"),
        family("value of Cram", "grundy(cram(BOARD))", (6, 7), ".", "####"),
        family("value of Domineering", "mean(domineering(BOARD))", (6, 6), ".", "###"),
        family("value of NoGo", "mean(nogo(BOARD))", (3, 5), ".", "xo"),
        family("value of Amazons", "mean(amazons(BOARD))", (4, 4), ".", "xo#"),
        family("value of Toads and Frogs", "mean(toads_and_frogs(BOARD))", (1, 18), ".", "tttttfffff"),
        family("genus of Cram", "genus(cram(BOARD))", (5, 6), ".", "##"),
    ]
};

impl Family {
    fn random_program(&self, random: &mut fastrand::Rng) -> String {
        let ((rows, columns), ground) = (self.size, self.ground.as_bytes());
        let letter = |cell: usize| ground[(cell / columns + cell % columns) % ground.len()];
        let mut letters: Vec<u8> = (0..rows * columns).map(letter).collect();
        let mut cells: Vec<usize> = (0..letters.len()).collect();
        random.shuffle(&mut cells);
        for (cell, letter) in cells.into_iter().zip(self.scattered.bytes()) {
            letters[cell] = letter;
        }
        let lines: Vec<_> = letters.chunks(columns).map(String::from_utf8_lossy).collect();
        self.program.replace("BOARD", &format!("\"{}\"", lines.join("|")))
    }
}

/// The seconds of a whole run and what it printed, unless it met its time limit.
fn run(threads: &str, limit: &str, program: &str) -> Option<(f64, Vec<u8>)> {
    let started = Instant::now();
    let output = Command::new(env!("CARGO_BIN_EXE_upstar"))
        .args(["--threads", threads, "--time-limit", limit, "-e", program])
        .output()
        .expect("the program starts");
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() || complaint.contains("time limit"), "{complaint}");
    output.status.success().then(|| (started.elapsed().as_secs_f64(), output.stdout))
}

fn main() {
    let word =
        std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let (shortest, longest) = SECONDS_OF_A_KEPT_BOARD;
    let is_kept = |program: &String| run("3", longest, program).is_some_and(|run| run.0 > shortest);
    for family in FAMILIES.iter().filter(|family| family.name.contains(&word)) {
        let mut random = fastrand::Rng::with_seed(1);
        let programs = (0..MOST_BOARDS_TRIED).map(|_| family.random_program(&mut random));
        let (mut boards, mut alone, mut together) = (0, 0.0, 0.0);
        for program in programs.filter(is_kept).take(BOARDS) {
            let [one, two] = ["1", "2"]
                .map(|threads| run(threads, "600", &program).expect("it is far from the limit"));
            assert_eq!(one.1, two.1, "{program}");
            (boards, alone, together) = (boards + 1, alone + one.0, together + two.0);
        }
        println!(
            "{:<24} {boards:>2} boards {alone:>6.1} s on one thread {together:>6.1} s on two {:>5.2}x",
            family.name,
            alone / together
        );
    }
}
