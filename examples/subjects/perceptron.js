// A template with no dependencies. Put your own learner in place of `Perceptron`.
//
// regretcheck conform perceptron -- node perceptron.js

const readline = require("node:readline");

class Perceptron {
  constructor(size) {
    this.weights = new Array(size).fill(0);
  }

  score(x) {
    return x.reduce((sum, value, i) => sum + value * this.weights[i], 0);
  }

  learn(x, y) {
    if (y * this.score(x) <= 0) {
      this.weights = this.weights.map((weight, i) => weight + y * x[i]);
    }
  }
}

const reply = (message) => console.log(JSON.stringify(message));
let learner, constant, x;

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "hello") {
    reply({ type: "hello", protocol: 1 });
  } else if (message.type === "start") {
    const isSupported = message.algorithm === "perceptron" && (message.tie ?? "mistake") === "mistake";
    constant = message.intercept ? [1] : [];
    learner = new Perceptron(message.size + constant.length);
    reply({ type: isSupported ? "ready" : "unsupported" });
  } else if (message.type === "predict") {
    x = [...message.x, ...constant];
    reply({ type: "play", prediction: Math.sign(learner.score(x)) });
  } else if (message.type === "update") {
    learner.learn(x, message.y);
  }
});
