//! Runs jobs on worker threads, and hands their results to the calling thread in input order.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use rayon::iter::{ParallelBridge, ParallelIterator};
use refines_check::STACK_BYTES;

use crate::diagnostic::error::{Context, Error, Result};
use crate::system::interrupt::Interrupt;
use refines_solve::meter::machine;

/// How often the calling thread checks for a signal and reports progress.
const TICK: Duration = Duration::from_millis(100);

/// What a run passes to its listener.
pub(crate) enum Event<T> {
    /// The next result in input order.
    Result(T),
    /// The number of jobs finished so far, in any order.
    Progress(usize),
}

/// Whether the listener wants the run to go on.
pub(crate) type Flow = std::ops::ControlFlow<()>;

/// How many times the median size makes a job likely to be slow.
const OUTSIZE: usize = 4;

/// The jobs with their places in the input, the outsize ones first so that none is left to run alone.
pub(crate) fn slowest_first<J>(jobs: Vec<J>, size: impl Fn(&J) -> usize) -> std::vec::IntoIter<(usize, J)> {
    let mut sizes: Vec<usize> = jobs.iter().map(&size).collect();
    sizes.sort_unstable();
    let usual = sizes.get(sizes.len() / 2).map_or(0, |median| OUTSIZE * median);
    let mut placed: Vec<(usize, J)> = jobs.into_iter().enumerate().collect();
    placed.sort_by_cached_key(|(_, job)| Reverse(size(job).max(usual)));
    placed.into_iter()
}

/// Does `work` on each job, which comes with its place in the input, with at most `threads` threads.
///
/// A job is drawn only when a worker is free, so a stream of large jobs takes bounded memory. When the run
/// is interrupted or the listener stops it, running jobs are abandoned rather than awaited.
pub(crate) fn run<J: Send, T: Send + 'static>(
    threads: usize,
    interrupt: &Interrupt,
    jobs: impl Iterator<Item = (usize, J)> + Send + 'static,
    work: impl Fn(J) -> T + Send + Sync + 'static,
    mut listen: impl FnMut(Event<T>) -> Flow,
) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(STACK_BYTES.min(machine::room_for_stacks() / threads))
        .panic_handler(drop)
        .build()
        .cannot("start", "the worker threads")?;
    let (sender, receiver) = mpsc::channel();
    let watched = interrupt.clone();
    pool.spawn(move || {
        jobs.par_bridge().try_for_each(|(index, job)| {
            let result = work(job);
            // The signal may have killed this job's tools too, and then its result means nothing.
            watched.signal().is_none().then(|| sender.send(Some((index, result))).ok())?
        });
        sender.send(None).ok();
    });

    let mut waiting = BTreeMap::new();
    let mut delivered = 0;
    let mut ending = Ok(());
    while interrupt.signal().is_none() {
        match receiver.recv_timeout(TICK) {
            Ok(Some((index, result))) => drop(waiting.insert(index, result)),
            Ok(None) => break,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                ending = Err(Error::new("an internal error cut the run short"));
                break;
            }
        }
        while let Some(result) = waiting.remove(&delivered) {
            delivered += 1;
            if listen(Event::Result(result)).is_break() {
                return Ok(());
            }
        }
        if listen(Event::Progress(delivered + waiting.len())).is_break() {
            return Ok(());
        }
    }
    waiting.extend(receiver.try_iter().flatten());
    let _ = waiting.into_values().try_for_each(|result| listen(Event::Result(result)));
    ending
}

/// Does `work` on each job from inside a job of [`run`], with the help of any idle worker.
pub(crate) fn nested<J: Send, T: Send>(
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(J) -> T + Send + Sync,
) -> impl Iterator<Item = T> {
    let results: BTreeMap<usize, T> =
        jobs.enumerate().par_bridge().map(|(index, job)| (index, work(job))).collect();
    results.into_values()
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;

    fn collect(work: impl Fn(u32) -> u32 + Send + Sync + 'static) -> (Vec<u32>, Result<()>) {
        let mut results = Vec::new();
        let ending = run(2, &Interrupt::default(), (0..4).enumerate(), work, |event| {
            if let Event::Result(result) = event {
                results.push(result);
            }
            Flow::Continue(())
        });
        (results, ending)
    }

    #[test]
    fn results_keep_input_order_when_the_first_job_ends_last() {
        let (last_started, wait) = mpsc::channel();
        let wait = Mutex::new(wait);
        let (results, ending) = collect(move |job| {
            match job {
                0 => wait.lock().unwrap().recv().unwrap(),
                3 => last_started.send(()).unwrap(),
                _ => {}
            }
            job
        });
        assert!(ending.is_ok());
        assert_eq!(results, [0, 1, 2, 3]);
    }

    #[test]
    fn only_outsize_jobs_jump_the_queue() {
        let order: Vec<usize> =
            slowest_first(vec![2, 3, 50, 1, 90], |&size| size).map(|(place, _)| place).collect();
        assert_eq!(order, [4, 2, 0, 1, 3]);
    }

    #[test]
    fn a_panic_is_an_error_and_keeps_earlier_results() {
        let (results, ending) = collect(|job| if job == 3 { panic!("a fault") } else { job });
        assert!(ending.is_err());
        assert_eq!(results, [0, 1, 2]);
    }
}
