//! When two floating-point values count as close.

use lanelab_message::{Message, message};
use lanelab_protocol::gpu::Verdict;
use lanelab_wgsl::Shader;

/// About a thousand units in the last place of a `float`: room for a long sum that is fused or reordered.
const BOUND: f64 = 1e-4;
/// For functions whose error is absolute, or that have lost digits before they start.
const APPROXIMATE_BOUND: f64 = 1e-3;

/// The bound for one launch, and the worst error that it has let pass.
#[derive(Clone, Debug)]
pub struct Tolerance {
    approximates: bool,
    worst: Option<f64>,
}

impl Tolerance {
    pub fn new(shader: &Shader) -> Self {
        Self { approximates: shader.approximates, worst: None }
    }

    fn bound(&self) -> f64 {
        if self.approximates { APPROXIMATE_BOUND } else { BOUND }
    }

    /// Whether two values that are not identical are close. One smaller than `typical` is measured against that,
    /// because a sum that nearly cancels keeps the error of its terms.
    pub fn admits(&mut self, a: f64, b: f64, typical: f64) -> bool {
        let size = a.abs().max(b.abs());
        // A GPU may flush what is too small for a normal `float` to zero.
        let same = a == b || a.is_nan() && b.is_nan() || a * b == 0.0 && size < f32::MIN_POSITIVE.into();
        let error = if same { 0.0 } else { (a - b).abs() / size.max(typical) };
        let admitted = error <= self.bound();
        if admitted {
            self.worst = Some(self.worst.unwrap_or_default().max(error));
        }
        admitted
    }

    /// Whether two printed numbers are close, given the value of their last digit.
    pub fn admits_printed(&mut self, a: f64, b: f64, last_digit: f64) -> bool {
        // Rounding to that digit can part two values however near they are, so it says nothing of their error.
        let only_rounded = (a - b).abs() <= 1.5 * last_digit;
        self.admits(a, if only_rounded { a } else { b }, 0.0)
    }

    pub fn worst(&self) -> Option<f64> {
        self.worst
    }

    /// For a launch in which nothing was further apart than this.
    pub fn verdict(&self) -> (Verdict, Message) {
        let Some(worst) = self.worst else { return (Verdict::Identical, message!("compare-identical")) };
        let (worst, bound) = (format!("{worst:.1e}"), format!("{:e}", self.bound()));
        let reason = if self.approximates {
            message!("compare-close-approximate", worst = worst, bound = bound)
        } else {
            message!("compare-close", worst = worst, bound = bound)
        };
        (Verdict::Close, reason)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_small_errors_are_admitted_and_the_worst_is_kept() {
        let mut tolerance = Tolerance { approximates: false, worst: None };
        for (a, b) in [(1.0, 1.001), (1.0, f64::NAN), (f64::NAN, 0.0), (1e30, f64::INFINITY), (0.0, 1e-9)] {
            assert!(!tolerance.admits(a, b, 0.0), "{a} and {b}");
        }
        assert_eq!(tolerance.verdict().0, Verdict::Identical);
        assert!(tolerance.admits(0.0, 1e-9, 1.0) && tolerance.admits(f64::NAN, -f64::NAN, 0.0));
        assert!(tolerance.admits(65535.0, 65536.0, 1.0));
        assert_eq!(tolerance.worst(), Some(1.0 / 65536.0));
    }
}
