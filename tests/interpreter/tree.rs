//! The syntax tree of a theorem file, and a game to play it on.

/// A numerator and a denominator.
pub type Fraction = (i64, i64);
pub type Name = &'static str;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Scalar,
    Vector,
}

#[derive(Clone)]
pub enum Expr {
    Number(Fraction),
    Name(Name),
    /// The form of one of the `WORDS`, and its arguments.
    Call(&'static str, Vec<Expr>),
    List(Vec<Expr>),
    If(Box<(Cond, Expr, Expr)>),
    Project(Box<Expr>),
}

#[derive(Clone)]
pub enum Cond {
    /// Terms, with a relation between each two.
    Chain(Vec<Expr>, Vec<&'static str>),
    And(Box<[Cond; 2]>),
    Or(Box<[Cond; 2]>),
}

#[derive(Clone)]
pub enum Set {
    Closed(Expr, Expr),
    Open(Expr, Expr),
    Whole(Expr, Expr),
    /// `[a, b]^N`
    Cube(Expr, Expr),
    Ball(Expr),
    Simplex,
    Free,
}

/// A line that runs in every round.
#[derive(Clone)]
pub enum Line {
    Let(Name, Expr),
    Update(Name, Expr),
    Assume(Cond),
    Play(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setting {
    Experts,
    /// Experts who give advice, under square loss.
    Advice,
    Convex,
    Classifier,
    Bandit,
    Lemma,
}

#[derive(Clone)]
pub struct File {
    pub setting: Setting,
    /// N, which a list in the file fixes.
    pub size: usize,
    /// Each with its default.
    pub parameters: Vec<(Name, Expr)>,
    pub domain: Option<Set>,
    /// The `for` line of the round's input.
    pub inputs: Option<Set>,
    /// The other `for` lines.
    pub choices: Vec<(Name, Set)>,
    pub states: Vec<(Name, Expr)>,
    pub lines: Vec<Line>,
    pub claim: Cond,
    pub when: Option<Cond>,
}

#[derive(Clone, Debug)]
pub struct Round {
    /// The losses, the advice, the gradient or the instance.
    pub input: Vec<Fraction>,
    /// The outcome or the label.
    pub y: Option<Fraction>,
    /// A bandit's draw, from 0.
    pub action: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Game {
    /// The parameters that are set.
    pub parameters: Vec<(Name, Fraction)>,
    pub chosen: Vec<(Name, Shape, Vec<Fraction>)>,
    /// The n that the learner is told, if the game stops before it.
    pub horizon: Option<usize>,
    pub rounds: Vec<Round>,
}

impl Expr {
    pub fn int(value: i64) -> Self {
        Self::Number((value, 1))
    }

    /// The names that stand in it.
    pub fn names(&self) -> Vec<Name> {
        match self {
            Self::Number(_) => vec![],
            Self::Name(name) => vec![name],
            Self::Call(_, parts) | Self::List(parts) => {
                parts.iter().flat_map(Self::names).collect()
            }
            Self::If(parts) => [parts.0.names(), parts.1.names(), parts.2.names()].concat(),
            Self::Project(point) => point.names(),
        }
    }
}

impl Cond {
    pub fn names(&self) -> Vec<Name> {
        match self {
            Self::Chain(terms, _) => terms.iter().flat_map(Expr::names).collect(),
            Self::And(parts) | Self::Or(parts) => parts.iter().flat_map(Self::names).collect(),
        }
    }
}

impl Set {
    pub fn names(&self) -> Vec<Name> {
        match self {
            Self::Closed(a, b) | Self::Open(a, b) | Self::Whole(a, b) | Self::Cube(a, b) => {
                [a.names(), b.names()].concat()
            }
            Self::Ball(radius) => radius.names(),
            Self::Simplex | Self::Free => vec![],
        }
    }
}

impl Setting {
    /// The name of the round's input in a `for` line.
    pub fn input(self) -> Name {
        match self {
            Self::Convex => "g",
            Self::Classifier => "x",
            _ => "l",
        }
    }
}
