mod answers;
mod formulas;
mod links;
mod markdown;
mod marking;
mod progress;
mod support;
