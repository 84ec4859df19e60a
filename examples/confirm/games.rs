//! Canonical forms, straight from the definitions.

use std::rc::Rc;

use hashbrown::HashMap;

/// A place in [`Games`].
pub type Game = u32;
/// 0 is Left, and 1 is Right.
pub type Player = usize;
type Options = [Vec<Game>; 2];

pub const ZERO: Game = 0;

pub struct Games {
    options: Vec<Rc<Options>>,
    places: HashMap<Rc<Options>, Game>,
    order: HashMap<[Game; 2], bool>,
    sums: HashMap<[Game; 2], Game>,
}

impl Games {
    pub fn new() -> Games {
        let (options, places, order, sums) = Default::default();
        let mut games = Games { options, places, order, sums };
        games.place(Options::default());
        games
    }

    pub fn options(&self, game: Game) -> Rc<Options> {
        self.options[game as usize].clone()
    }

    fn place(&mut self, options: Options) -> Game {
        let options = Rc::new(options);
        *self.places.entry(options.clone()).or_insert_with(|| {
            self.options.push(options);
            self.options.len() as Game - 1
        })
    }

    fn leq(&mut self, low: Game, high: Game) -> bool {
        if let Some(&known) = self.order.get(&[low, high]) {
            return known;
        }
        let leq = !self.options(low)[0].iter().any(|&left| self.leq(high, left))
            && !self.options(high)[1].iter().any(|&right| self.leq(right, low));
        self.order.insert([low, high], leq);
        leq
    }

    /// Whether `player` likes `first` at least as much as `second`.
    pub fn is_as_good(&mut self, player: Player, first: Game, second: Game) -> bool {
        if player == 0 { self.leq(second, first) } else { self.leq(first, second) }
    }

    fn undominated(&mut self, options: &[Game], player: Player) -> Vec<Game> {
        let mut best: Vec<Game> = Vec::new();
        for &option in options {
            if !best.iter().any(|&other| self.is_as_good(player, other, option)) {
                best.retain(|&other| !self.is_as_good(player, option, other));
                best.push(option);
            }
        }
        best.sort_unstable();
        best
    }

    /// The canonical form of the game with these options.
    pub fn game(&mut self, options: Options) -> Game {
        let options = [0, 1].map(|player| self.undominated(&options[player], player));
        let game = self.place(options.clone());
        let mut bypassed = Options::default();
        for (player, side) in options.iter().enumerate() {
            for &option in side {
                let replies = &self.options(option)[1 - player];
                match replies.iter().find(|&&reply| self.is_as_good(player, game, reply)) {
                    Some(&reply) => bypassed[player].extend(&self.options(reply)[player]),
                    None => bypassed[player].push(option),
                }
            }
        }
        if bypassed == options { game } else { self.game(bypassed) }
    }

    pub fn add(&mut self, first: Game, second: Game) -> Game {
        let terms = [first.min(second), first.max(second)];
        if terms[0] == ZERO {
            return terms[1];
        }
        if let Some(&sum) = self.sums.get(&terms) {
            return sum;
        }
        let mut options = Options::default();
        for (moved, other) in [(first, second), (second, first)] {
            for (side, moves) in options.iter_mut().zip(&*self.options(moved)) {
                side.extend(moves.iter().map(|&option| self.add(option, other)));
            }
        }
        let sum = self.game(options);
        self.sums.insert(terms, sum);
        sum
    }
}
