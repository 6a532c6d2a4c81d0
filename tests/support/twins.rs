//! Four learners of the slides, each as a theorem file of the same name.

pub const TWINS: [(&str, &str); 4] = [
    ("hedge", "param eta in (0, inf) default 1\nplay softmax(-eta * L)"),
    ("polynomial", "param p in (1, inf) default 2\nplay pos(R)^(p - 1)"),
    (
        "perceptron",
        "setting classifier\nstate v = zeros\nplay dot(v, x)\nupdate v = v + mistake * y * x",
    ),
    (
        "exp3",
        "setting bandit\nparam eta in (0, inf) default 1\nstate estimates = zeros\n\
         play softmax(-eta * estimates)\nupdate estimates = estimates + a * h / w",
    ),
];
