//! How far a run has come: a bar in a terminal, and a count for an app that embeds costbench.
#![cfg_attr(
    windows,
    allow(
        clippy::missing_const_for_thread_local,
        reason = "they are const, which clippy misses there"
    )
)]

use super::interrupt;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::cell::{Cell, RefCell};

/// Takes the fraction of the run that is done, and returns whether to go on.
pub type Observer = Box<dyn FnMut(f64) -> bool>;

thread_local! {
    /// The steps taken and the steps planned, over all of a run's parts.
    static STEPS: Cell<(u64, u64)> = const { Cell::new((0, 0)) };
    pub static OBSERVER: RefCell<Option<Observer>> = const { RefCell::new(None) };
}

/// Starts a run of so many steps.
pub fn plan(steps: u64) {
    STEPS.set((0, steps));
}

/// Counts steps of the run, and asks the observer whether to go on.
pub fn advance(steps: u64) {
    let (taken, planned) = STEPS.get();
    STEPS.set((taken + steps, planned));
    let fraction =
        if planned == 0 { 0.0 } else { ((taken + steps) as f64 / planned as f64).min(1.0) };
    if OBSERVER.with_borrow_mut(|observer| observer.as_mut().is_some_and(|tell| !tell(fraction))) {
        interrupt::set_requested(true);
    }
}

pub fn bar(label: &str, steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}% {eta}")
        .expect("a valid template");
    ProgressBar::new(steps)
        .with_style(style)
        .with_message(label.to_owned())
        .with_finish(ProgressFinish::AndClear)
}
