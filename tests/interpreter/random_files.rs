//! Random files that the product must accept.

use crate::random_formulas::{Dice, Formulas};
use crate::tree::Setting::{self, Advice, Bandit, Classifier, Convex, Experts, Lemma};
use crate::tree::Shape::{self, Scalar, Vector};
use crate::tree::{Expr, File, Line, Name, Set};

/// The scalars and the vectors that a setting provides above `play`, and those that it adds below.
fn provided(setting: Setting) -> [[&'static str; 2]; 2] {
    let totals = ["regret loss Lstar", "L R"];
    match setting {
        Experts => [totals, ["h", "w l r"]],
        Advice => [totals, ["h y prediction", "w l r f"]],
        Bandit => [["", ""], ["h", "w a"]],
        Convex => [["regret loss diameter", "G"], ["", "x g"]],
        Classifier => [["M", "x"], ["s y mistake", ""]],
        Lemma => [["", ""], ["", ""]],
    }
}

fn named([scalars, vectors]: [&'static str; 2]) -> Vec<(Name, Shape)> {
    let scalars = scalars.split_whitespace().map(|name| (name, Scalar));
    scalars.chain(vectors.split_whitespace().map(|name| (name, Vector))).collect()
}

struct Writer<'a> {
    dice: &'a mut Dice,
    setting: Setting,
    size: usize,
    /// The names that the learner may read so far.
    known: Vec<(Name, Shape)>,
    /// Those on which the play may not depend.
    secret: Vec<(Name, Shape)>,
    /// The states that have no `update` yet, and whether each is secret.
    pending: Vec<(Name, Shape, bool)>,
    unused_lets: Vec<Name>,
    lines: Vec<Line>,
}

pub fn file(dice: &mut Dice, setting: Setting) -> File {
    let size = dice.pick(&[1, 2, 2, 2, 3, 3]);
    let mut writer = Writer {
        dice,
        setting,
        size,
        known: named(["N inf", "ones zeros index"]),
        secret: Vec::new(),
        pending: Vec::new(),
        unused_lets: vec!["k1", "k2", "k3", "k4"],
        lines: Vec::new(),
    };
    writer.file()
}

impl Writer<'_> {
    fn file(&mut self) -> File {
        let has_rounds = self.setting != Lemma;
        self.known.push((self.dice.pick(&["e", "pi"]), Scalar));
        // These are the values that the end of a set may take.
        let mut ends = vec![Expr::int(1), Expr::int(2)];
        let mut parameters = Vec::new();
        if has_rounds && self.dice.chance(0.6) {
            self.known.extend([("n", Scalar); 2]);
            if self.dice.chance(0.3) {
                ends.push(Expr::Name("n"));
            }
        }
        if has_rounds && self.dice.chance(0.4) {
            let tuned = Expr::Call("(_ / _)", vec![Expr::int(1), Expr::Name("n")]);
            parameters.push(("eta", self.dice.pick(&[Expr::Number((1, 2)), Expr::int(2), tuned])));
            self.known.extend([("eta", Scalar); 2]);
            ends.push(Expr::Call("(_ + _)", vec![Expr::int(1), Expr::Name("eta")]));
        }
        let domain = (self.setting == Convex).then(|| self.set(Vector, &ends));
        let inputs = (has_rounds && self.dice.chance(0.2)).then(|| {
            let lo = if matches!(self.setting, Convex | Classifier) { -1 } else { 0 };
            Set::Cube(Expr::int(lo), self.dice.pick(&ends))
        });
        let states = if has_rounds { self.states() } else { Vec::new() };
        let mut choices = Vec::new();
        for name in ["u1", "u2"] {
            if !has_rounds || self.dice.chance(0.2) {
                // A lemma without a vector has N = 1.
                let needs_vector = !has_rounds && self.size > 1 && choices.is_empty();
                let shape = if needs_vector { Vector } else { self.dice.shape() };
                choices.push((name, self.set(shape, &ends)));
                self.secret.extend([(name, shape); 4]);
            }
        }
        if has_rounds {
            self.round(domain.is_some());
        } else {
            self.some_lines();
        }
        let shapes = [self.dice.shape(), self.dice.shape()];
        let depth = self.dice.pick(&[1, 1, 2, 2, 3]);
        let claim = self.formulas(true).condition(shapes[0], depth);
        let when = self.dice.chance(0.3).then(|| self.formulas(true).condition(shapes[1], 1));
        let lines = self.lines.clone();
        let Self { setting, size, .. } = *self;
        File { setting, size, parameters, domain, inputs, choices, states, lines, claim, when }
    }

    fn formulas(&mut self, sees_secrets: bool) -> Formulas<'_> {
        let mut names = self.known.clone();
        if sees_secrets {
            names.extend(&self.secret);
        }
        let may_project = names.contains(&("diameter", Scalar));
        Formulas { dice: self.dice, size: self.size, names, may_project }
    }

    fn declare(&mut self, name: Name, shape: Shape, is_secret: bool) {
        let names = if is_secret { &mut self.secret } else { &mut self.known };
        names.extend([(name, shape); 3]);
    }

    fn set(&mut self, shape: Shape, ends: &[Expr]) -> Set {
        let lo = Expr::int(self.dice.pick(&[0, -1]));
        let hi = self.dice.pick(ends);
        // In a lemma, `free` is the set of all numbers.
        let all_vectors = if self.setting == Lemma {
            Set::Cube(Expr::Call("(-_)", vec![Expr::Name("inf")]), Expr::Name("inf"))
        } else {
            Set::Free
        };
        let sets = match shape {
            Scalar => vec![
                Set::Closed(lo.clone(), hi.clone()),
                Set::Open(lo, hi),
                Set::Whole(Expr::int(0), self.dice.pick(&ends[..2])),
                Set::Closed(Expr::int(-1), Expr::int(2)),
            ],
            Vector => vec![Set::Cube(lo, hi.clone()), Set::Ball(hi), Set::Simplex, all_vectors],
        };
        self.dice.pick(&sets)
    }

    fn states(&mut self) -> Vec<(Name, Expr)> {
        let mut states = Vec::new();
        for name in ["v1", "v2"] {
            if self.dice.chance(0.5) {
                let shape = self.dice.shape();
                states.push((name, self.formulas(false).formula(shape, 1)));
                self.pending.push((name, shape, self.dice.chance(0.3)));
            }
        }
        for (name, shape, is_secret) in self.pending.clone() {
            self.declare(name, shape, is_secret);
        }
        states
    }

    fn round(&mut self, has_domain: bool) {
        let [above, below] = provided(self.setting).map(named);
        self.known.extend([("t", Scalar); 2]);
        self.known.extend(above);
        self.some_lines();
        let shape = if self.setting == Classifier { Scalar } else { Vector };
        let mut play = self.formulas(false).formula(shape, 2);
        // Most plays are made legal, or few games would reach a second round.
        if shape == Vector && self.dice.chance(0.85) {
            play = if has_domain {
                Expr::Project(Box::new(play))
            } else {
                Expr::Call(
                    self.dice.pick(&["softmax(_)", "argmin(_)", "abs(_)", "pos(_)"]),
                    vec![play],
                )
            };
        }
        self.lines.push(Line::Play(play));
        self.known.extend(below.repeat(2));
        if self.setting == Bandit {
            self.secret.extend(named(["regret loss Lstar", "l r L R"]));
        }
        self.some_lines();
        while !self.pending.is_empty() {
            self.update();
        }
        self.some_lines();
    }

    fn some_lines(&mut self) {
        let shape = self.dice.shape();
        if self.dice.chance(0.35) {
            let name = self.unused_lets.remove(0);
            let is_secret = self.setting == Lemma || self.dice.chance(0.4);
            let value = self.formulas(is_secret).formula(shape, 2);
            self.lines.push(Line::Let(name, value));
            self.declare(name, shape, is_secret);
        }
        if self.dice.chance(0.15) {
            self.update();
        }
        if self.dice.chance(0.1) {
            let shape = self.dice.shape();
            let condition = self.formulas(true).condition(shape, 1);
            self.lines.push(Line::Assume(condition));
        }
    }

    fn update(&mut self) {
        if let Some((name, shape, is_secret)) = self.pending.pop() {
            let mut value = self.formulas(is_secret).formula(shape, 2);
            if self.dice.chance(0.5) {
                value = Expr::Call("(_ + _)", vec![Expr::Name(name), value]);
            }
            self.lines.push(Line::Update(name, value));
        }
    }
}
