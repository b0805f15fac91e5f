//! Notices Ctrl-C and requests to terminate, so that a run can report what it knows.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// Tells which signal has asked the run to stop.
#[derive(Clone, Default)]
pub(crate) struct Interrupt {
    signal: Arc<AtomicUsize>,
    /// Whether a signal ends the process at once, as if nobody handled it. Set when the handlers are.
    is_fatal: Arc<OnceLock<Arc<AtomicBool>>>,
}

impl Interrupt {
    /// Catches the signals while `work` runs, which must look at [`Self::signal`] often.
    pub fn watching<T>(&self, work: impl FnOnce() -> T) -> T {
        let is_fatal = self.is_fatal.get_or_init(|| self.install_handlers());
        is_fatal.store(false, Ordering::SeqCst);
        let result = work();
        // One key press can reach us twice, directly and through a parent such as make.
        is_fatal.store(self.signal().is_none(), Ordering::SeqCst);
        result
    }

    pub fn signal(&self) -> Option<u8> {
        u8::try_from(self.signal.load(Ordering::SeqCst)).ok().filter(|&signal| signal != 0)
    }

    fn install_handlers(&self) -> Arc<AtomicBool> {
        let is_fatal = Arc::default();
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_default(signal, Arc::clone(&is_fatal))
                .and_then(|_| flag::register_usize(signal, Arc::clone(&self.signal), signal as usize))
                .expect("these signals can be caught");
        }
        is_fatal
    }
}
