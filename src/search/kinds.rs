//! The ways of playing that a form can name.

/// The games that may be added to two others to tell them apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Universe {
    All,
    /// In every follower both players can move, or neither.
    Dicot,
    /// A player who has no move never gets one again.
    DeadEnding,
}

/// Which components a move is made in, and when play stops. The disjunctive compound is an ordinary
/// sum.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum CompoundKind {
    DiminishedDisjunctive,
    Conjunctive,
    ContinuedConjunctive,
    Selective,
    ShortenedSelective,
}
