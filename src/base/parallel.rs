//! Work on all cores. Results come in the order of their inputs, so none depends on the number of threads.

#[cfg(feature = "parallel")]
pub use rayon::{current_num_threads as threads, join};

#[cfg(feature = "parallel")]
pub fn map<T: Send, R: Send>(items: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    use rayon::prelude::*;
    Vec::from_iter(items).into_par_iter().with_max_len(1).map(&work).collect()
}

#[cfg(not(feature = "parallel"))]
pub const fn threads() -> usize {
    1
}

#[cfg(not(feature = "parallel"))]
pub fn join<A: Send, B: Send>(first: impl FnOnce() -> A + Send, second: impl FnOnce() -> B + Send) -> (A, B) {
    (first(), second())
}

#[cfg(not(feature = "parallel"))]
pub fn map<T: Send, R: Send>(items: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    items.into_iter().map(work).collect()
}

/// Like [`map`] for a caller that may stop early. It works ahead by `per_thread` items for each thread.
pub fn map_ahead<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    per_thread: usize,
    work: impl Fn(T) -> R + Sync,
) -> impl Iterator<Item = R> {
    let mut items = items.into_iter();
    let at_once = if threads() == 1 { 1 } else { per_thread * threads() };
    let next = move || Some(map(items.by_ref().take(at_once), &work)).filter(|results| !results.is_empty());
    std::iter::from_fn(next).flatten()
}
